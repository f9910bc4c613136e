"""What commands tell the user, on standard error, and their exit codes."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import NoReturn

import typer

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class ExitCode(IntEnum):
    OK = 0
    FAILED = 1
    USAGE = 2
    PARTIAL = 3


def say(message: str) -> None:
    # A file's name may hold terminal escapes.
    print(_CONTROL.sub("\ufffd", message), file=sys.stderr)


def stop(message: str, code: ExitCode = ExitCode.USAGE) -> NoReturn:
    say(f"error: {message}")
    raise typer.Exit(code)


@contextmanager
def progress_bar(label: str, total: int) -> Iterator[Callable[[], None]]:
    """Show progress on a terminal, and yield the function that advances it by one."""
    if total < 2 or not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = (label, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    # No refresh thread: worker processes are forked while the bar is up.
    with Progress(*columns, console=Console(stderr=True), auto_refresh=False, transient=True) as progress:
        task = progress.add_task(label, total=total)
        yield lambda: progress.update(task, advance=1, refresh=True)
