"""What the table holds for each source object, and the changes that it can go through."""

import secrets
import time
from datetime import UTC, datetime
from typing import Literal, Self

from docsluice.errors import ErrorCode, ParseError
from docsluice.model import Frozen, WarningCode

Status = Literal["processing", "succeeded", "partial", "failed", "deleted"]

LEASE_SECONDS = 1_200
"""Longer than a function can run, so that a claim this old has no live worker."""

_MAX_MESSAGE = 1_000


class Version(Frozen):
    """A source object at one moment."""

    etag: str
    size: int
    modified_at: str


class Run(Frozen):
    """A claim on the work. Only the run that a record names may publish to it."""

    id: str
    place: Literal["router", "waiting", "workflow"]
    stage: str
    started_at: int
    expires_at: int
    attempt: int = 1
    forced: bool = False
    """Derive the result again even if the bytes and settings are those of the last one."""

    @property
    def expired(self) -> bool:
        return self.place != "waiting" and self.expires_at <= time.time()


class Saved(Frozen):
    """The folder of what providers were paid for, and the bytes that it belongs to."""

    folder: str
    sha256: str


class Counts(Frozen):
    pages: int
    unread_pages: int
    blocks: int
    chunks: int
    assets: int
    warnings: int


class ChangeCounts(Frozen):
    """The sizes of the lists in `changes.json`, whose key in the results bucket is `key`."""

    key: str
    previous: str | None = None
    added: int
    removed: int
    moved: int


class Notice(Frozen):
    code: WarningCode
    message: str


class Published(Frozen):
    """A whole result folder, and the version of the source that it was made from."""

    prefix: str
    version: Version
    sha256: str
    recipe: str
    format: str
    reader: str
    counts: Counts
    changes: ChangeCounts
    warnings: tuple[Notice, ...] = ()
    saved: Saved | None = None


class Failure(Frozen):
    code: ErrorCode | Literal["internal_error"]
    status: int
    message: str
    stage: str

    @classmethod
    def of(cls, error: ParseError, stage: str) -> Self:
        return cls(code=error.code, status=error.status, message=error.message[:_MAX_MESSAGE], stage=stage)

    @classmethod
    def internal(cls, cause: str, stage: str) -> Self:
        """A failure of the stack rather than of the file or a provider."""
        return cls(code="internal_error", status=500, message=f"{cause} Retry the document.", stage=stage)


class Outcome(Frozen):
    """The detail of an event for subscribers. Of two for one document, the higher `revision` is the later."""

    document_id: str
    revision: int
    status: Status
    source_bucket: str
    source_key: str
    result_prefix: str | None = None
    counts: Counts | None = None
    changes: ChangeCounts | None = None
    error: Failure | None = None


class Record(Frozen):
    """`version` and `status` are about the newest source seen; `result` stays until a newer one replaces it."""

    document_id: str
    source_bucket: str
    source_key: str
    status: Status = "processing"
    revision: int = 0
    updated_at: str = ""
    version: Version | None = None
    result: Published | None = None
    error: Failure | None = None
    provider_job: str | None = None

    recipe: str | None = None
    run: Run | None = None
    saved: Saved | None = None
    outbox: tuple[Outcome, ...] = ()
    """Outcomes not yet announced. They are written with the change itself, so a crash cannot lose one."""
    tidy_at: int | None = None
    """When a displaced worker is surely gone, and whatever it still wrote can be cleared away."""

    def is_held_by(self, run_id: str) -> bool:
        return self.run is not None and self.run.id == run_id

    def saved_for(self, sha256: str) -> Saved | None:
        """Return the paid work that the last run or the current result left for these bytes."""
        folders = (self.saved, self.result.saved if self.result else None)
        return next((saved for saved in folders if saved and saved.sha256 == sha256), None)

    def claimed(self, run: Run, version: Version, recipe: str) -> Self:
        return self._without_run().but(
            status="processing", run=run, version=version, recipe=recipe, error=None, provider_job=None
        )

    def published(self, result: Published) -> Self:
        status = "partial" if result.counts.unread_pages else "succeeded"
        return self.but(run=None)._ended(status=status, result=result, recipe=result.recipe, saved=None)

    def failed(self, failure: Failure) -> Self:
        return self._ended(status="failed", error=failure)

    def deleted(self) -> Self:
        return self._ended(status="deleted", version=None, result=None, error=None, saved=None, provider_job=None)

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)

    def _without_run(self) -> Self:
        # With outcomes in the outbox, someone may still be exporting the result that is about to be replaced.
        if self.outbox or (self.run and self.run.place != "waiting"):
            return self.but(run=None, tidy_at=int(time.time()) + LEASE_SECONDS)
        return self.but(run=None)

    def _ended(self, **changes: object) -> Self:
        ended = self._without_run().but(**changes)
        result = ended.result
        outcome = Outcome(
            document_id=self.document_id,
            revision=self.revision + 1,
            status=ended.status,
            source_bucket=self.source_bucket,
            source_key=self.source_key,
            result_prefix=result.prefix if result else None,
            counts=result.counts if result else None,
            changes=result.changes if result and not ended.error else None,
            error=ended.error,
        )
        return ended.but(outbox=(*self.outbox, outcome))


def new_run_id() -> str:
    """Never used twice, and short enough to name an execution together with a document id."""
    return f"{int(time.time()):08x}{secrets.token_hex(5)}"


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")
