"""ReadLocal, and ReadLayouts: follow the library's own route, with Document Mind's saved reply in its place."""

from math import ceil

from docsluice.aws.claim import Claim
from docsluice.aws.publish import keep_if_unchanged
from docsluice.aws.workflow.job import SavedJob, job_shelf, load_job, save_job
from docsluice.aws.workflow.shelves import Draft, inherit_paid_work, scratch
from docsluice.aws.workflow.state import State
from docsluice.errors import ParseError
from docsluice.pipeline import read_file
from docsluice.reading import File, Reader, Reading
from docsluice.routes import DOCMIND, route_for
from docsluice.settings import Settings

# Each turn of the Map adds events to a history that holds 25,000.
MAX_MAP_TURNS = 500


class _NeedsJob(Exception):
    """The route has reached Document Mind, and no reply is saved."""


def read(claim: Claim, state: State) -> State:
    file = claim.open_source()
    source, settings = file.source, file.settings
    if keep_if_unchanged(claim, source.sha256):
        return state.then("Done")
    if settings.has_docmind or settings.has_vision:
        inherit_paid_work(claim, source.sha256)
    route = [_saved_reply(claim, state) if reader == DOCMIND else reader for reader in route_for(file.format, settings)]
    try:
        reading = read_file(file, route)
    except _NeedsJob:
        return state.then("Submit")
    scratch(claim).put("draft", Draft(source=source, reading=reading))
    return _after_reading(state, reading, settings)


def _saved_reply(claim: Claim, state: State) -> Reader:
    def docmind(file: File) -> Reading:
        from docsluice.readers.docmind import read_batches
        from docsluice.readers.docmind.reply import Batch, Status

        if state.declined:
            raise ParseError(state.declined.code, state.declined.message)
        job, shelf = load_job(claim), job_shelf(claim)
        if job.batches is None:
            raise _NeedsJob
        batches = [shelf.take(f"batch-{number}", Batch) for number in range(job.batches)]
        try:
            reading = read_batches(shelf.take("status", Status), batches, file.settings)
        except ParseError as error:
            if error.code == "provider_failed":
                save_job(claim, SavedJob())  # so that a retry asks again
            raise
        reading.trace |= {**job.trace, "reply_reused": job.run_id != claim.run.id}
        return reading

    return docmind


def _after_reading(state: State, reading: Reading, settings: Settings) -> State:
    if reading.unread_pages and settings.ocr_engine:
        from docsluice.ocr.scans import check_page_limit

        check_page_limit(reading, settings)
        pages = reading.unread_pages
        size = ceil(len(pages) / MAX_MAP_TURNS)
        groups = tuple(tuple(pages[start : start + size]) for start in range(0, len(pages), size))
        return state.then("ReadScans", scans=groups, scan_concurrency=settings.vision_concurrency)
    if reading.assets and settings.describes_pictures:
        return state.then("DescribeFigures")
    return state.then("Normalize")
