"""Put files in the inbox, and wait for what comes of them."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from time import monotonic, sleep

from docsluice.aws.client.deployment import Deployment
from docsluice.aws.client.keys import check_key
from docsluice.aws.client.parallel import in_parallel
from docsluice.aws.record import Record
from docsluice.errors import ParseError
from docsluice.ids import document_id
from docsluice.pipeline import check_size

_POLL_SECONDS = 1
_POLLED_AT_ONCE = 200


@dataclass(frozen=True)
class Sent:
    key: str
    document_id: str
    etag: str
    before: Record | None
    """The key's record before the upload."""

    @property
    def replaces_a_file(self) -> bool:
        return bool(self.before and self.before.version and self.before.version.etag != self.etag)


def send(stack: Deployment, path: Path, key: str) -> Sent:
    """Raises `ParseError` for a file that the stack could do nothing with."""
    check_key(key)
    its_id = document_id(key, stack.inbox)
    try:
        file = path.open("rb")
    except OSError as error:
        raise ParseError("invalid_request", f"Cannot read {path}: {error.strerror}.") from None
    with file:
        check_size(path.stat().st_size, stack.settings)
        before = stack.records.get(its_id)
        return Sent(
            key, its_id, stack.sources.client.put_object(Bucket=stack.inbox, Key=key, Body=file)["ETag"], before
        )


def wait_for(stack: Deployment, uploads: Iterable[Sent], patience: float) -> Iterator[tuple[Sent, Record | str]]:
    """Yield each upload as it ends, with its record or with why there is none.

    Gives up when `patience` seconds pass in which none ends.
    """
    waiting = deque(uploads)
    deadline = monotonic() + patience
    while waiting and monotonic() < deadline:
        polled = [waiting.popleft() for _ in range(min(len(waiting), _POLLED_AT_ONCE))]
        pause = _POLL_SECONDS
        for sent, outcome in in_parallel(partial(_outcome, stack), polled):
            if outcome is None:
                waiting.append(sent)
            else:
                deadline, pause = monotonic() + patience, 0
                yield sent, outcome
        sleep(pause)
    for sent in waiting:
        yield sent, "The stack has not finished with it yet. Follow it with `docsluice status`, or raise --timeout."


def _outcome(stack: Deployment, sent: Sent) -> Record | str | None:
    record = stack.records.get(sent.document_id)
    if record and record.status == "processing":
        return None
    if record and record.status != "failed" and record.version and record.version.etag == sent.etag:
        return record
    now = stack.sources.look(stack.inbox, sent.key)
    if now is None or now.etag != sent.etag:
        return "Someone replaced or deleted it in the inbox before it was parsed."
    if record is None or record.status != "failed" or (record.version and record.version.etag != sent.etag):
        return None
    # The same bytes are tried again when they are uploaded again, so an earlier failure is not this upload's.
    is_new = record.version == now or sent.before is None or record.revision > sent.before.revision
    return record if is_new else None
