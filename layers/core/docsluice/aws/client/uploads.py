"""Put files in the inbox, and wait for what comes of them."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from hashlib import file_digest, md5
from io import BufferedReader
from pathlib import Path
from time import monotonic, sleep
from typing import Any

from docsluice.aws.client.deployment import Deployment
from docsluice.aws.client.keys import check_key
from docsluice.aws.client.parallel import in_parallel
from docsluice.aws.record import Record
from docsluice.errors import ParseError
from docsluice.ids import document_id
from docsluice.reading import check_size

_POLL_SECONDS = 1
_POLLED_AT_ONCE = 200
_LOST_A_RACE = {"PreconditionFailed", "ConditionalRequestConflict", "NoSuchKey"}


@dataclass(frozen=True)
class Sent:
    key: str
    document_id: str
    etag: str
    before: Record | None
    """The key's record before the upload."""


def send(stack: Deployment, path: Path, key: str, overwrite: bool = False) -> Sent:
    """Raises `ParseError` for a file that the stack could do nothing with, or that would replace another."""
    check_key(key)
    its_id = document_id(key, stack.inbox)
    try:
        file = path.open("rb")
    except OSError as error:
        raise ParseError("invalid_request", f"Cannot read {path}: {error.strerror}.") from None
    with file:
        check_size(path.stat().st_size, stack.settings)
        before = stack.records.get(its_id)
        condition = {} if overwrite else _unless_replacing(stack, key, file, before)
        s3 = stack.sources.client
        try:
            reply = s3.put_object(Bucket=stack.inbox, Key=key, Body=file, **condition)
        except s3.exceptions.ClientError as error:
            if error.response["Error"]["Code"] in _LOST_A_RACE:
                raise _taken() from None
            raise
    return Sent(key, its_id, reply["ETag"], before)


def _unless_replacing(stack: Deployment, key: str, file: BufferedReader, record: Record | None) -> dict[str, Any]:
    """Return the condition under which a write loses nothing: the key is free, or holds these very bytes."""
    there = stack.sources.look(stack.inbox, key)
    if there is None:
        return {"IfNoneMatch": "*"}
    result = record.result if record else None
    # An ETag is the MD5 of the bytes unless they were uploaded in parts.
    if result and result.version.etag == there.etag:
        same = file_digest(file, "sha256").hexdigest() == result.sha256
    else:
        same = file_digest(file, partial(md5, usedforsecurity=False)).hexdigest() == there.etag.strip('"')
    if not same:
        raise _taken()
    file.seek(0)
    return {"IfMatch": there.etag}


def _taken() -> ParseError:
    return ParseError(
        "invalid_request",
        "The inbox holds other bytes at this key. Add --overwrite to replace them, or --prefix to keep both.",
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
