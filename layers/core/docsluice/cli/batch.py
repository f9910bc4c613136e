"""Many files parsed side by side, each with its own outcome."""

import os
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from docsluice.cli.console import ExitCode, progress_bar, say, tally, worst
from docsluice.cli.workers import Lost, run_isolated
from docsluice.errors import ParseError
from docsluice.inputs import Input
from docsluice.pipeline import convert
from docsluice.result import Result
from docsluice.settings import MB, Settings

_SHOWN_WARNINGS = 5
_BASE_SECONDS = 300
_SECONDS_PER_MB = 10
_OCR_SECONDS_PER_MB = 300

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
    work = partial(_parse_one, write=write, settings=settings, password=password)
    counts: Counter[ExitCode] = Counter()
    with progress_bar("Parsing", len(inputs)) as advance:
        outcomes = run_isolated(work, inputs, jobs or _cores(), lambda file: timeout or _patience(file.path, settings))
        for file, answer in outcomes:
            outcome = _lost(answer) if isinstance(answer, Lost) else answer
            counts[outcome.code] += 1
            sys.stdout.buffer.write(outcome.output.encode(errors="replace"))
            for message in outcome.messages:
                say(f"{file.name}: {message}")
            advance()
    if len(inputs) > 1:
        say(tally(counts, "parsed"))
    return worst(counts)


def _parse_one(file: Input, write: Writer, settings: Settings, password: str | None) -> _Outcome:
    try:
        result = convert(file.path, name=file.name, password=password, settings=settings)
        output = write(file, result)
    except ParseError as error:
        return _failed(error)
    except OSError as error:
        return _Outcome(ExitCode.FAILED, [f"error: Cannot write {error.filename}: {error.strerror}."])
    warnings = result.document.warnings
    messages = [f"warning ({warning.code}): {warning.message}" for warning in warnings[:_SHOWN_WARNINGS]]
    if len(warnings) > _SHOWN_WARNINGS:
        messages.append(f"{len(warnings) - _SHOWN_WARNINGS} more warnings are in the document's JSON.")
    return _Outcome(ExitCode.PARTIAL if result.document.unread_pages else ExitCode.OK, messages, output)


def _failed(error: ParseError) -> _Outcome:
    return _Outcome(ExitCode.FAILED, [f"error ({error.code}): {error.message}"])


def _lost(lost: Lost) -> _Outcome:
    if lost.timed_out:
        return _failed(ParseError("too_large", "Parsing took too long and was stopped. Allow more with --timeout."))
    return _failed(ParseError("corrupt", "The file crashed its reader or used up the memory. Export it again."))


def _patience(path: Path, settings: Settings) -> float:
    """Far more seconds than a sound file of this size needs."""
    megabytes = path.stat().st_size / MB if path.is_file() else 0
    local = _BASE_SECONDS + megabytes * (_OCR_SECONDS_PER_MB if settings.ocr_engine else _SECONDS_PER_MB)
    return local + settings.docmind_deadline_seconds * settings.has_docmind


def _cores() -> int:
    # A container may be allowed fewer cores than its host has.
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
