"""Compare the inbox, the records and the results, and name every way in which they disagree."""

import json
from collections import Counter
from hashlib import sha256

from docsluice.aws.agendas import STATUSES
from docsluice.aws.sources import Sources
from docsluice.ids import document_id


def audit(records, results, inbox, prefix="", bedrock=False):
    """Return the faults among the keys under `prefix`; none, once the stack is quiet."""
    s3 = results.client
    sources = {key: s3.get_object(Bucket=inbox, Key=key)["Body"].read() for key, _ in Sources(s3).sizes(inbox, prefix)}
    everything = all_records(records)
    stored = {}
    for key in results.etags(""):
        stored.setdefault(key.split("/")[1], set()).add(key)

    faults = [f"lost: {key}" for key in sources if document_id(key, inbox) not in everything]
    faults += [
        f"orphaned: {key}"
        for name in stored.keys() - everything.keys()
        for key in stored[name]
        if not key.startswith("replies/")
    ]
    for name, record in everything.items():
        if record.source_bucket == inbox and record.source_key.startswith(prefix):
            found = _faults(record, sources.get(record.source_key), results, stored.get(name, set()), bedrock)
            faults += (f"{fault}: {record.source_key}" for fault in found)
    return faults + list(_miscounts(records, everything))


def all_records(records):
    """Return every record by its id, from the table itself and not from its index."""
    items = records.client.get_paginator("scan").paginate(TableName=records.table, ProjectionExpression="document_id")
    return records.get_many(items.search("Items[].document_id.S"))


def _miscounts(records, everything):
    counts, statuses = records.counts(), Counter(record.status for record in everything.values())
    for status in STATUSES:
        listed = sum(1 for _ in records.with_status(status))
        if not statuses[status] == counts[status] == listed:
            yield f"miscounted: {statuses[status]} {status}, but {counts[status]} counted and {listed} listed"


def _faults(record, source, results, stored, bedrock):
    if record.status == "processing" or record.run or record.outbox:
        yield "stuck"
        return
    if (source is None) != (record.status == "deleted"):
        yield f"stale ({record.status})"
    elif record.status == "failed":
        if record.version != Sources(results.client).look(record.source_bucket, record.source_key):
            yield "stale (the failure is another version's)"
    elif source is not None and record.result.sha256 != sha256(source).hexdigest():
        yield "stale (the result is another version's)"

    if record.status in ("succeeded", "partial"):
        said = Sources(results.client).describe(record.source_bucket, record.source_key)
        if said and (said.metadata, record.metadata_hash) != (record.metadata, record.result.metadata_hash):
            yield "stale (the metadata is another version's)"

    expected = _result_keys(record, results, bedrock) if record.result else set()
    saved = [record.saved, record.result and record.result.saved]
    paid = tuple(f"work/{record.document_id}/{folder.folder}/" for folder in saved if folder)
    yield from (f"lost ({key})" for key in expected - stored)
    yield from (f"orphaned ({key})" for key in stored - expected if not key.startswith(paid))


def _result_keys(record, results, bedrock):
    prefix = record.result.prefix
    manifest = json.loads(results.read(f"{prefix}manifest.json") or '{"files": []}')
    keys = {f"{prefix}manifest.json", *(prefix + entry["path"] for entry in manifest["files"])}
    for line in (results.read(f"{prefix}chunks.jsonl") or b"").splitlines() if bedrock else ():
        name = f"bedrock/{record.document_id}/{json.loads(line)['id']}.txt"
        keys |= {name, f"{name}.metadata.json"}
    return keys
