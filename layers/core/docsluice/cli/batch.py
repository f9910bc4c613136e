"""Many files parsed side by side, each with its own outcome."""

import os
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from docsluice.cli.console import ExitCode, progress_bar, say, stop, tally, worst
from docsluice.cli.workers import AskForTime, Lost, run_isolated
from docsluice.errors import ParseError
from docsluice.ids import document_id
from docsluice.inputs import Input
from docsluice.model import ParseWarning
from docsluice.pipeline import convert_file, open_path
from docsluice.reading import Reading
from docsluice.result import Result
from docsluice.settings import MB, Settings
from docsluice.writers.citations import describe_place

_SHOWN_WARNINGS = 5
_BASE_SECONDS = 300
_SECONDS_PER_MB = 10
_SECONDS_PER_PICTURE = 300

Writer = Callable[[Input, Result], str]
"""Saves a result, and returns what to print."""


@dataclass(frozen=True)
class _Outcome:
    code: ExitCode
    messages: list[str]
    output: str = ""


def run_batch(
    inputs: list[Input],
    write: Writer,
    settings: Settings,
    password: str | None,
    jobs: int | None = None,
    timeout: float | None = None,
) -> ExitCode:
    work = partial(_parse_one, write=write, settings=settings, password=password, may_extend=not timeout)
    counts: Counter[ExitCode] = Counter()
    with progress_bar("Parsing", len(inputs)) as advance:
        outcomes = run_isolated(work, inputs, jobs or _cores(), lambda file: timeout or _patience(file.path, settings))
        for file, answer in outcomes:
            outcome = _lost(answer) if isinstance(answer, Lost) else answer
            counts[outcome.code] += 1
            _print(outcome.output)
            for message in outcome.messages:
                say(f"{file.name}: {message}")
            advance()
    if len(inputs) > 1:
        say(tally(counts, "parsed"))
    return worst(counts)


def _parse_one(
    file: Input, ask_for_time: AskForTime, write: Writer, settings: Settings, password: str | None, may_extend: bool
) -> _Outcome:
    def before_ocr(reading: Reading) -> None:
        """A file's size says little of how long OCR will take."""
        figures = min(len(reading.assets), settings.max_described_figures) if settings.describes_pictures else 0
        if may_extend:
            ask_for_time(_SECONDS_PER_PICTURE * (len(reading.unread_pages) + figures))

    try:
        opened = open_path(file.path, file.name, settings, password)
        result = convert_file(opened, document_id(opened.name), before_stages=before_ocr)
        output = write(file, result)
    except ParseError as error:
        return _failed(error)
    except OSError as error:
        return _Outcome(ExitCode.FAILED, [f"error: Cannot write {error.filename}: {error.strerror}."])
    warnings = result.document.warnings
    messages = [_warned(warning) for warning in warnings[:_SHOWN_WARNINGS]]
    if len(warnings) > _SHOWN_WARNINGS:
        messages.append(f"{len(warnings) - _SHOWN_WARNINGS} more warnings are in the document's JSON.")
    return _Outcome(ExitCode.PARTIAL if result.document.unread_pages else ExitCode.OK, messages, output)


def _print(text: str) -> None:
    try:
        sys.stdout.buffer.write(text.encode(errors="replace"))
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise  # Typer ends quietly
    except OSError as error:
        stop(f"Cannot write the output: {error.strerror}.", ExitCode.FAILED)


def _warned(warning: ParseWarning) -> str:
    place = describe_place([warning.locator] if warning.locator else [])
    return f"warning ({warning.code}): {warning.message}" + (f" [{place}]" if place else "")


def _failed(error: ParseError) -> _Outcome:
    return _Outcome(ExitCode.FAILED, [f"error ({error.code}): {error.message}"])


def _lost(lost: Lost) -> _Outcome:
    if lost.timed_out:
        return _failed(ParseError("too_large", "Parsing took too long and was stopped. Allow more with --timeout."))
    return _failed(ParseError("corrupt", "The file crashed its reader or used up the memory. Export it again."))


def _patience(path: Path, settings: Settings) -> float:
    """Far more seconds than a sound file of this size needs."""
    megabytes = path.stat().st_size / MB if path.is_file() else 0
    return _BASE_SECONDS + megabytes * _SECONDS_PER_MB + settings.docmind_deadline_seconds * settings.has_docmind


def _cores() -> int:
    # A container may be allowed fewer cores than its host has.
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
