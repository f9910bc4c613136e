"""Find a stack's documents, and read their results."""

import json
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from docsluice.aws.client.deployment import Deployment
from docsluice.aws.client.parallel import in_parallel
from docsluice.aws.current import read_current
from docsluice.aws.hints import Hint
from docsluice.aws.record import Published, Record, Status
from docsluice.ids import document_id
from docsluice.model import Chunk
from docsluice.writers.folder import CHUNKS, MANIFEST, ResultFile, load_chunks

NO_RECORD = "The stack has not seen this file yet. If it was there before the stack, run `docsluice backfill`."


class Listed(NamedTuple):
    key: str
    record: Record | None
    """None for a file that the stack has not seen yet."""


def under(stack: Deployment, prefix: str = "") -> Iterator[Listed]:
    """Yield every file under a prefix of keys.

    The buckets are listed, not the index by status, where a record that changes meanwhile would slip past.
    """
    return _listed(stack, (hint for hint, _ in stack.files(prefix)))


def named(stack: Deployment, name: str) -> list[Listed]:
    """Return the documents that an id, a key, a folder of keys or an s3:// address stands for."""
    if name.startswith("s3://"):
        bucket, _, key = name.removeprefix("s3://").partition("/")
        ids = [document_id(key, bucket)]
    else:
        bucket, key = "", name
        ids = [name, *(document_id(key, watched) for watched in stack.watched)]
    records = [Listed(record.source_key, record) for record in map(stack.records.get, ids) if record]
    if any(record and record.status != "deleted" for _, record in records):
        return records
    folder = key.removesuffix("/") + "/" if key else ""
    hints = [hint for hint, _ in stack.files(key) if hint.key == key or hint.key.startswith(folder)]
    return [*_listed(stack, (hint for hint in hints if bucket in ("", hint.bucket)))] or records


def count(stack: Deployment, status: Status) -> int:
    pages = stack.records.client.get_paginator("query").paginate(
        TableName=stack.records.table,
        IndexName="by-status",
        KeyConditionExpression="#status = :status",
        ExpressionAttributeNames={"#status": "status"},
        ExpressionAttributeValues={":status": {"S": status}},
        Select="COUNT",
    )
    return sum(page["Count"] for page in pages)


def read_chunks(stack: Deployment, record: Record) -> tuple[Record, list[Chunk] | None]:
    record, data = read_current(stack.records, record, lambda result: stack.results.read(result.prefix + CHUNKS))
    return record, None if data is None else load_chunks(data)


def read_folder(stack: Deployment, record: Record) -> tuple[Record, dict[str, ResultFile] | None]:
    """Return every file of one result, never a mix of two, with the manifest last."""
    return read_current(stack.records, record, partial(_folder, stack))


def _listed(stack: Deployment, hints: Iterable[Hint]) -> Iterator[Listed]:
    for hint, record in in_parallel(lambda hint: stack.records.get(hint.document_id), hints):
        yield Listed(hint.key, record)


def _folder(stack: Deployment, result: Published) -> dict[str, ResultFile] | None:
    manifest = stack.results.read(result.prefix + MANIFEST)
    if manifest is None:
        return None
    files = {}
    for entry in json.loads(manifest)["files"]:
        data = stack.results.read(result.prefix + entry["path"])
        if data is None:
            return None
        files[entry["path"]] = ResultFile(data, entry["media_type"])
    return {**files, MANIFEST: ResultFile(manifest, "application/json")}
