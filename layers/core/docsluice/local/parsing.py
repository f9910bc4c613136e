"""Many files parsed side by side, each in a worker process and with its own outcome."""

import errno
import os
import signal
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import closing, nullcontext, suppress
from dataclasses import replace
from functools import partial
from hashlib import sha256
from pathlib import Path

from docsluice.chunking import chunk
from docsluice.chunking.changes import Changes, chunk_changes
from docsluice.collector import collecting_seldom
from docsluice.errors import ParseError
from docsluice.formats import Format
from docsluice.ids import document_id
from docsluice.inputs import Input
from docsluice.local.jobs import Failure, Job, Notice, Options, Parsed, Value
from docsluice.local.pages import pages_on_cores
from docsluice.local.results import is_whole, read_manifest
from docsluice.local.workers import Lost, MoreTime, Progress, Tell, run_isolated
from docsluice.metadata import custom_metadata, read_sidecar, with_custom
from docsluice.model import Chunk
from docsluice.pipeline import convert_file, open_path, renamed
from docsluice.reading import Reading, printable_name
from docsluice.result import Result
from docsluice.settings import MB, Settings
from docsluice.stages import STAGES
from docsluice.writers.citations import describe_place
from docsluice.writers.folder import CHUNKS, ResultFile, load_chunks, load_result, result_files

_BASE_SECONDS = 300
_SECONDS_PER_MB = 10
_SECONDS_PER_TASK = 300
_LESS_AT_ONCE = "Split the file, or parse fewer at a time with --jobs 1."
_OUT_OF_MEMORY = Failure("too_large", f"The memory ran out while the file was read. {_LESS_AT_ONCE}")
_NO_ANSWER = Failure("internal_error", f"The parser ended early, perhaps for lack of memory. {_LESS_AT_ONCE}")


def parse_files(
    jobs: Sequence[Job],
    finish: Callable[[Input, Result], Value],
    options: Options,
    on_pages: Callable[[int, int], None] = lambda done, total: None,
) -> Generator[tuple[Job, Parsed[Value] | Failure], None, None]:
    """Yield each job's outcome as it ends. `finish` runs in the worker, and makes of a result what is sent back.

    `on_pages` is told how many of a PDF's pages are done, and how many it has.
    """
    cores = options.jobs or _cores()
    cores_each = cores // len(jobs) if jobs and options.shares_pages else 1
    work = partial(_work, finish=finish, options=options, cores=cores_each)
    seconds_for = partial(_seconds_for, options=options)
    with closing(run_isolated(work, jobs, cores, seconds_for, on_pages)) as answers:
        for job, answer in answers:
            yield job, _why_lost(answer) if isinstance(answer, Lost) else answer


def folder_files(file: Input, result: Result, output: Path, settings: Settings) -> dict[str, ResultFile]:
    """Return the files of the result folder that is to replace the one in `output`."""
    chunks = chunk(result.document, settings.chunk_max_tokens, settings.chunk_overlap)
    return result_files(result, chunks, _changes(output / file.name, chunks))


def _changes(folder: Path, chunks: list[Chunk]) -> Changes | None:
    """Return what changed since the folder's result, which is named by the SHA-256 of its chunks file."""
    try:
        data = (folder / CHUNKS).read_bytes()
        return chunk_changes(load_chunks(data), chunks, sha256(data).hexdigest())
    except (OSError, ValueError):
        return None


def _work(
    job: Job, tell: Tell, finish: Callable[[Input, Result], Value], options: Options, cores: int
) -> Parsed[Value] | Failure:
    try:
        with collecting_seldom():
            custom = custom_metadata(options.metadata, read_sidecar(job.file.path))
            result = _stored(job) or _parsed(job.file, options, tell, cores)
            document = with_custom(result.document, custom)
            value = finish(job.file, replace(result, document=document))
    except Exception as error:  # noqa: BLE001 (whatever goes wrong with one file, the others go on)
        return _why_failed(error)
    notices = [
        Notice(warning.code, warning.message, describe_place([warning.locator] if warning.locator else []))
        for warning in document.warnings
    ]
    if options.settings.pages and not document.pages:
        notices.append(Notice("page_range", "This format has no fixed pages, so all of the file was read.", ""))
    return Parsed(value, notices, document.is_partial)


def _stored(job: Job) -> Result | None:
    folder = job.stored
    if not (folder and (manifest := read_manifest(folder)) and is_whole(folder, manifest)):
        return None
    result = load_result({name: (folder / name).read_bytes() for name in manifest.files})
    return replace(result, document=renamed(result.document, printable_name(job.file.name)))


def _parsed(file: Input, options: Options, tell: Tell, cores: int) -> Result:
    opened = open_path(file.path, file.name, options.settings, options.password)

    def allow_for_stages(reading: Reading) -> None:
        """Ask for more time, since a file's size says little of how long OCR will take."""
        if not options.timeout:
            needed = (stage for stage in STAGES if stage.needed(reading, options.settings))
            tell(MoreTime(_SECONDS_PER_TASK * sum(len(stage.work(opened, reading).tasks()) for stage in needed)))

    is_pdf = opened.format is Format.PDF
    with pages_on_cores(cores, lambda done, total: tell(Progress(done, total))) if is_pdf else nullcontext():
        return convert_file(opened, document_id(opened.name), before_stages=allow_for_stages)


def _why_failed(error: Exception) -> Failure:
    cause: BaseException | None = error
    while cause:  # a reader may have taken the lack of memory for damage
        if isinstance(cause, MemoryError) or (isinstance(cause, OSError) and cause.errno == errno.ENOMEM):
            return _OUT_OF_MEMORY
        if isinstance(cause, BrokenExecutor):
            return _NO_ANSWER
        cause = cause.__context__
    if isinstance(error, ParseError):
        return Failure.of(error)
    if isinstance(error, OSError):
        return Failure.to_write(error)
    # The error's own words may quote the document.
    fault = f"docsluice itself failed on this file ({type(error).__name__})."
    return Failure("internal_error", f"{fault} `docsluice.parse` in Python shows where.")


def _why_lost(lost: Lost) -> Failure:
    if lost.timed_out:
        return Failure("too_large", "Parsing took too long and was stopped. Allow more with --timeout.")
    if lost.signal == getattr(signal, "SIGKILL", 0):
        return Failure("too_large", f"The system killed the parser, as it does when memory runs out. {_LESS_AT_ONCE}")
    if lost.signal == signal.SIGSEGV:
        return Failure("corrupt", "The file crashed its reader. Export it again.")
    return _NO_ANSWER


def _seconds_for(job: Job, options: Options) -> float:
    settings, megabytes = options.settings, 0.0
    with suppress(OSError):
        megabytes = job.file.path.stat().st_size / MB
    patience = _BASE_SECONDS + megabytes * _SECONDS_PER_MB + settings.docmind_deadline_seconds * settings.has_docmind
    return options.timeout or patience


def _cores() -> int:
    # A container may be allowed fewer cores than its host has.
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
