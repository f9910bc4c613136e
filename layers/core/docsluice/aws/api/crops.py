"""A block as a picture, to show beside a citation."""

import json
from functools import partial

from docsluice.aws.api.documents import find, from_result
from docsluice.aws.api.problems import Refusal
from docsluice.aws.api.requests import CropQuery
from docsluice.aws.record import Published, Record
from docsluice.aws.sources import SourceChanged
from docsluice.aws.stack import Stack
from docsluice.crops import crop_png
from docsluice.model import Document
from docsluice.writers.folder import DOCUMENT


def crop_block(stack: Stack, document_id: str, block_id: str, query: CropQuery) -> bytes:
    """Return a PNG of a block of the current result, drawn from the source file that the result was made from."""
    record = find(stack, document_id)
    return from_result(stack, record, partial(_crop, stack, record, block_id, query))


def _crop(stack: Stack, record: Record, block_id: str, query: CropQuery, result: Published) -> bytes | None:
    data = stack.results.read(result.prefix + DOCUMENT)
    if data is None:
        return None
    stored = json.loads(data)  # only one of its blocks is worth building
    document = Document(**stored | {"blocks": [block for block in stored["blocks"] if block["id"] == block_id]})
    if not document.blocks:
        raise Refusal("not_found", "The document's current result has no block with this id.")
    try:
        file = stack.sources.open(record.source_bucket, record.source_key, result.version, stack.settings)
    except SourceChanged:
        raise Refusal(
            "source_changed", "The file has changed since this result was made. Ask again when it has a new result."
        ) from None
    [block] = document.blocks
    return crop_png(file, block, document.pages_of(block.locator.part), query.dpi, query.page)
