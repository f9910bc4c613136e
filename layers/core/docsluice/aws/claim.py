"""A run's hold on a record. Each change that a run makes goes through here, and fails once it has lost the record."""

from collections.abc import Callable
from dataclasses import dataclass
from time import time

from docsluice.aws.record import LEASE_SECONDS, Failure, Record, Run
from docsluice.aws.stack import Stack
from docsluice.reading import File
from docsluice.settings import Settings

_RENEW_AFTER_SECONDS = 60


class Superseded(Exception):
    """The record belongs to another run now, or to none."""


@dataclass
class Claim:
    stack: Stack
    record: Record
    run: Run

    @classmethod
    def resume(cls, stack: Stack, document_id: str, run_id: str) -> "Claim":
        record = stack.records.get(document_id)
        if record is None or record.run is None or record.run.id != run_id:
            raise Superseded
        return cls(stack, record, record.run)

    def change(self, edit: Callable[[Record], Record]) -> None:
        def edit_if_held(record: Record | None) -> Record:
            if record is None or not record.is_held_by(self.run.id):
                raise Superseded
            return edit(record)

        self.record = self.stack.records.update(self.record.document_id, edit_if_held) or self.record
        self.run = self.record.run or self.run

    def change_run(self, **changes: object) -> None:
        run = self.run.model_copy(update=changes)
        self.change(lambda record: record.but(run=run))

    def renew(self, stage: str) -> None:
        expires_at = int(time()) + LEASE_SECONDS
        if stage != self.run.stage or expires_at - self.run.expires_at > _RENEW_AFTER_SECONDS:
            self.change_run(stage=stage, expires_at=expires_at)

    def fail(self, failure: Failure) -> None:
        self.change(lambda record: record.failed(failure))

    def open_source(self, settings: Settings | None = None) -> File:
        """Download the version that was claimed. Raises `SourceChanged` if it is no longer there."""
        record = self.record
        assert record.version is not None
        return self.stack.sources.open(
            record.source_bucket, record.source_key, record.version, settings or self.stack.settings
        )
