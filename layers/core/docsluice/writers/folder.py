"""The files of a result folder, the same on disk and in the results bucket."""

import json
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:  # `search` needs the names below, and does not wait for pydantic
    from docsluice.model import Chunk, Document
    from docsluice.result import Result

DOCUMENT = "document.json"
MARKDOWN = "document.md"
CHUNKS = "chunks.jsonl"
TRACE = "trace.json"
CHANGES = "changes.json"
MANIFEST = "manifest.json"

_JSON = "application/json"


class ResultFile(NamedTuple):
    data: bytes
    media_type: str


def document_json(document: "Document") -> str:
    return document.model_dump_json(exclude_none=True) + "\n"


def chunks_jsonl(chunks: Iterable["Chunk"]) -> str:
    return "".join(chunk.model_dump_json(exclude_none=True) + "\n" for chunk in chunks)


def load_chunks(data: bytes) -> list["Chunk"]:
    """Read a `chunks.jsonl` back."""
    from docsluice.model import Chunk

    return [Chunk.model_validate_json(line) for line in data.splitlines()]


def load_result(files: Mapping[str, bytes]) -> "Result":
    """Return the result that these files of a result folder were made from."""
    from docsluice.model import Document
    from docsluice.result import Result

    document = Document.model_validate_json(files[DOCUMENT])
    assets = {asset.id: files[asset.path] for asset in document.assets}
    made = {DOCUMENT, MARKDOWN, CHUNKS, TRACE, CHANGES, MANIFEST, *(asset.path for asset in document.assets)}
    attachments = {name: data for name, data in files.items() if name not in made}
    return Result(document, assets, attachments, json.loads(files[TRACE]))


def result_files(
    result: "Result", chunks: Sequence["Chunk"], changes: Mapping[str, object] | None = None
) -> dict[str, ResultFile]:
    """Return each file by its path. The manifest comes last: write it last, and it marks a whole folder."""
    from pydantic_core import to_json

    from docsluice.writers.markdown import to_markdown

    document = result.document
    files = {
        # Straight to bytes: as one string, a large document takes up to four times the memory.
        DOCUMENT: ResultFile(to_json(document, exclude_none=True) + b"\n", _JSON),
        MARKDOWN: ResultFile(to_markdown(document).encode(), "text/markdown; charset=utf-8"),
        CHUNKS: ResultFile(b"".join(chunks_jsonl([chunk]).encode() for chunk in chunks), "application/x-ndjson"),
        TRACE: _json_file(result.trace),
        **({CHANGES: _json_file(changes)} if changes is not None else {}),
        **{name: ResultFile(data, _JSON) for name, data in result.attachments.items()},
        **{asset.path: ResultFile(result.assets[asset.id], asset.media_type) for asset in document.assets},
    }
    entries = [
        {
            "path": path,
            "media_type": media_type,
            "size": len(data),
            "sha256": sha256(data).hexdigest(),
            "parser": document.parser.name,
        }
        for path, (data, media_type) in files.items()
    ]
    manifest = {
        "schema_version": document.schema_version,
        "document_id": document.id,
        "source": document.source.model_dump(),
        "parser": document.parser.model_dump(),
        "files": entries,
    }
    return {**files, MANIFEST: _json_file(manifest)}


def _json_file(value: object) -> ResultFile:
    return ResultFile(json.dumps(value, ensure_ascii=False, indent=2).encode() + b"\n", _JSON)
