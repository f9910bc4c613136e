"""Write a result under the run's own prefix, then make it the current one with a single conditional write."""

from docsluice.aws.claim import Claim
from docsluice.aws.record import ChangeCounts, Counts, Notice, Published
from docsluice.aws.results import result_prefix
from docsluice.chunking import chunk
from docsluice.chunking.changes import Changes, chunk_changes
from docsluice.model import Chunk
from docsluice.result import Result
from docsluice.writers.folder import CHANGES, CHUNKS, load_chunks, result_files

_WARNINGS_IN_RECORD = 5
_WARNING_LENGTH = 300


def publish(claim: Claim, result: Result) -> None:
    stack, record, document = claim.stack, claim.record, result.document
    assert record.version is not None
    chunks = chunk(document, max_tokens=stack.settings.chunk_max_tokens, overlap=stack.settings.chunk_overlap)
    changes = _changes(claim, chunks)
    prefix = result_prefix(record.document_id, claim.run.id)
    stack.results.write_folder(prefix, result_files(result, chunks, changes))
    published = Published(
        prefix=prefix,
        version=record.version,
        sha256=document.source.sha256,
        recipe=stack.recipe,
        format=document.source.format,
        reader=document.parser.name,
        counts=Counts(
            pages=len(document.pages),
            unread_pages=len(document.unread_pages),
            blocks=len(document.blocks),
            chunks=len(chunks),
            assets=len(document.assets),
            warnings=len(document.warnings),
        ),
        changes=ChangeCounts(
            key=prefix + CHANGES,
            previous=changes["previous"],
            added=len(changes["added"]),
            removed=len(changes["removed"]),
            moved=len(changes["moved"]),
        ),
        warnings=tuple(
            Notice(code=warning.code, message=warning.message[:_WARNING_LENGTH])
            for warning in document.warnings[:_WARNINGS_IN_RECORD]
        ),
        saved=record.saved_for(document.source.sha256),
    )
    claim.change(lambda record: record.published(published))


def keep_if_unchanged(claim: Claim, sha256: str) -> bool:
    """End the run with the result that it has, if only the ETag is new: multipart uploads and KMS do that."""
    result = claim.record.result
    if claim.run.forced or result is None or (result.sha256, result.recipe) != (sha256, claim.stack.recipe):
        return False
    claim.change(lambda record: record.published(result.model_copy(update={"version": record.version})))
    return True


def _changes(claim: Claim, chunks: list[Chunk]) -> Changes:
    previous = claim.record.result
    data = claim.stack.results.read(previous.prefix + CHUNKS) if previous else None
    if previous is None or data is None:
        return chunk_changes([], chunks, None)
    return chunk_changes(load_chunks(data), chunks, previous.prefix)
