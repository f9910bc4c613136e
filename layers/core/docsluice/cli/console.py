"""What commands tell the user, on standard error, and their exit codes."""

import json
import os
import re
import signal
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from enum import IntEnum
from pathlib import Path
from threading import current_thread, main_thread
from typing import NoReturn

from docsluice.errors import ParseError

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


class ExitCode(IntEnum):
    OK = 0
    FAILED = 1
    USAGE = 2
    PARTIAL = 3


def printable(text: str) -> str:
    """Return one line that is safe for a terminal. A file's name may hold escapes, and bytes that are no text."""
    return _UNPRINTABLE.sub("\ufffd", text)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def write_output(text: str) -> None:
    """Write to standard output in UTF-8, at once."""
    try:
        sys.stdout.buffer.write(text.encode(errors="replace"))
        sys.stdout.buffer.flush()
    except OSError as error:
        with suppress(OSError):  # or Python would try again as it exits
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            raise SystemExit(ExitCode.FAILED) from None
        stop(f"Cannot write the output: {error.strerror}.", ExitCode.FAILED)


def json_line(value: object) -> str:
    """Return JSON on one line. The bytes of a file's name that are no text become escapes that Python reads back."""
    return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace").decode() + "\n"


def may_replace(path: Path, start: bytes) -> bool:
    """Whether a file is new, empty, or one that starts as the command's own do."""
    try:
        with path.open("rb") as existing:
            return existing.read(len(start)) in (b"", start)
    except OSError:
        return not os.path.lexists(path)


def worst(codes: Counter[ExitCode]) -> ExitCode:
    return next((code for code in (ExitCode.FAILED, ExitCode.PARTIAL) if codes[code]), ExitCode.OK)


def tally(codes: Counter[ExitCode], done: str) -> str:
    return f"{codes[ExitCode.OK]:,} {done}, {codes[ExitCode.PARTIAL]:,} partial, {codes[ExitCode.FAILED]:,} failed"


def stop(message: str, code: ExitCode = ExitCode.USAGE) -> NoReturn:
    say(f"error: {message}")
    raise SystemExit(code)


def show_indexing(done: int, total: int) -> None:
    """Show a count on a terminal. `search` does not wait for the library that draws bars."""
    if sys.stderr.isatty():
        print(f"\rIndexing {done:,} of {total:,}" if done < total else "\r\x1b[K", end="", file=sys.stderr, flush=True)


class _Terminated(KeyboardInterrupt):
    pass


@contextmanager
def plain_endings(after_a_stop: str = "") -> Iterator[None]:
    """End with a message and no traceback on a refusal, a fault of the disk, a lack of memory, Ctrl-C or SIGTERM."""

    def terminate(number: int, frame: object) -> None:
        raise _Terminated

    usual = signal.signal(signal.SIGTERM, terminate) if current_thread() is main_thread() else None
    try:
        yield
    except KeyboardInterrupt as error:
        say(f"Stopped. {after_a_stop}".strip())
        raise SystemExit(128 + (signal.SIGTERM if isinstance(error, _Terminated) else signal.SIGINT)) from None
    except ParseError as error:
        stop(error.message, ExitCode.FAILED)
    except MemoryError:
        stop(f"The memory ran out. {after_a_stop}".strip(), ExitCode.FAILED)
    except OSError as error:
        fault = f"Cannot write {error.filename}: {error.strerror}" if error.filename else error.strerror
        stop(f"{fault}. {after_a_stop}".strip(), ExitCode.FAILED)
    finally:
        if usual is not None:
            signal.signal(signal.SIGTERM, usual)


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
