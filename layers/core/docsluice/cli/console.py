"""What commands tell the user, on standard error, and their exit codes."""

import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import NoReturn

import typer

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


class ExitCode(IntEnum):
    OK = 0
    FAILED = 1
    USAGE = 2
    PARTIAL = 3


def printable(text: str) -> str:
    """A file's name may hold terminal escapes, and bytes that are no text."""
    return _UNPRINTABLE.sub("\ufffd", text)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def worst(codes: Counter[ExitCode]) -> ExitCode:
    return next((code for code in (ExitCode.FAILED, ExitCode.PARTIAL) if codes[code]), ExitCode.OK)


def tally(codes: Counter[ExitCode], done: str) -> str:
    return f"{codes[ExitCode.OK]:,} {done}, {codes[ExitCode.PARTIAL]:,} partial, {codes[ExitCode.FAILED]:,} failed"


def stop(message: str, code: ExitCode = ExitCode.USAGE) -> NoReturn:
    say(f"error: {message}")
    raise typer.Exit(code)


@contextmanager
def progress_bar(label: str, total: int) -> Iterator[Callable[..., None]]:
    """Show progress on a terminal, and yield the function that advances it, by one unless told more."""
    if total < 2 or not sys.stderr.isatty():
        yield lambda steps=1: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = (label, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    # No refresh thread: worker processes are forked while the bar is up.
    # What is printed meanwhile goes above the bar, unless it is meant for a file or a pipe.
    with Progress(
        *columns, console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=sys.stdout.isatty()
    ) as progress:
        task = progress.add_task(label, total=total)
        yield lambda steps=1: progress.update(task, advance=steps, refresh=True)
