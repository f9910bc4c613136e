"""Chunks as files for an Amazon Bedrock knowledge base that does no chunking of its own."""

from collections.abc import Iterable
from typing import Any

from docsluice.inputs import SIDECAR_SUFFIX
from docsluice.metadata import sidecar_bytes
from docsluice.model import Chunk
from docsluice.writers.citations import beside, flat_place

# Bedrock skips a file whose metadata passes these when the vectors are kept in S3.
_MAX_METADATA_BYTES = 1023
_MAX_ATTRIBUTES = 35
_LONG_VALUE, _SHORTEST_VALUE = 200, 30
_PLACE = ("part", "page", "slide", "chapter", "sheet", "cell_range")
_FIRST_TO_GO = ("recipients", "keywords", "subject", "modified", "created", "language", "author", "title")


def bedrock_files(document_id: str, chunks: Iterable[Chunk], source_uri: str) -> dict[str, bytes]:
    """Return a text file and its metadata file for each chunk, by name."""
    files = {}
    for chunk in chunks:
        place = {name: value for name, value in flat_place(chunk.locators).items() if name in _PLACE}
        if chunk.section_path:
            place["section"] = " > ".join(chunk.section_path)
        ours = {"source": source_uri, "document_id": document_id, **place}
        files[f"{chunk.id}.txt"] = chunk.embed_text.encode()
        files[f"{chunk.id}.txt{SIDECAR_SUFFIX}"] = _fitted(ours, chunk.metadata or {})
    return files


def _fitted(ours: dict[str, Any], metadata: dict[str, Any]) -> bytes:
    """Return the metadata file, within the limits if that can be done without touching a field of the user's.

    Our long values are shortened, and then the fields that files give of themselves are left out. The document id
    is short, so it always leads to the whole source. A user's field may guard access, so it stays whole.
    """
    # Bedrock refuses an empty string or list.
    attributes = beside(ours, {name: value for name, value in metadata.items() if value not in ("", [])})
    spare = [name for name in _FIRST_TO_GO if name in attributes]
    while True:
        data = sidecar_bytes(attributes)
        too_long = len(data) > _MAX_METADATA_BYTES
        name = max(ours.keys() - {"document_id"}, key=lambda name: (len(sidecar_bytes({"": attributes[name]})), name))
        value = str(attributes[name])
        if too_long and len(value) > (_LONG_VALUE if spare else _SHORTEST_VALUE):
            kept = len(value) * 2 // 5
            attributes[name] = f"{value[:kept]}…{value[-kept:]}"
        elif spare and (too_long or len(attributes) > _MAX_ATTRIBUTES):
            del attributes[spare.pop(0)]
        else:
            return data
