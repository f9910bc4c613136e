"""Chunks as files for an Amazon Bedrock knowledge base that does no chunking of its own."""

import json
from collections.abc import Iterable

from docsluice.model import Chunk
from docsluice.writers.citations import flat_place

# Bedrock skips a file whose metadata passes this when the vectors are kept in S3.
_MAX_METADATA_BYTES = 1023
_PLACE = ("page", "slide", "sheet", "cell_range")


def bedrock_files(document_id: str, chunks: Iterable[Chunk], source_uri: str) -> dict[str, bytes]:
    """Return a text file and its metadata file for each chunk, by name."""
    files = {}
    for chunk in chunks:
        place = {name: value for name, value in flat_place(chunk.locators).items() if name in _PLACE}
        if chunk.section_path:
            place["section"] = " > ".join(chunk.section_path)
        files[f"{chunk.id}.txt"] = chunk.embed_text.encode()
        files[f"{chunk.id}.txt.metadata.json"] = _metadata({"source": source_uri, "document_id": document_id, **place})
    return files


def _metadata(attributes: dict[str, str | int]) -> bytes:
    """Shorten the longest value until all fit. The document id is short, so it always leads to the whole source."""
    while True:
        data = json.dumps({"metadataAttributes": attributes}, ensure_ascii=False, separators=(",", ":")).encode()
        if len(data) <= _MAX_METADATA_BYTES:
            return data
        name = max(attributes, key=lambda name: len(json.dumps(attributes[name], ensure_ascii=False).encode()))
        value = str(attributes[name])
        kept = len(value) * 2 // 5
        attributes[name] = f"{value[:kept]}…{value[-kept:]}"
