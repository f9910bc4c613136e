"""A block of a PDF as a picture, to show beside a citation."""

import json
from functools import partial
from io import BytesIO
from math import ceil, floor

from PIL.Image import Image

from docsluice.aws.api.documents import find, from_result
from docsluice.aws.api.problems import Refusal
from docsluice.aws.api.requests import CropQuery
from docsluice.aws.record import Published, Record
from docsluice.aws.sources import SourceChanged
from docsluice.aws.stack import Stack
from docsluice.errors import ParseError
from docsluice.formats import Format
from docsluice.geometry import Box
from docsluice.model import Block, Page
from docsluice.readers.pdf.render import render_page
from docsluice.writers.citations import block_boxes
from docsluice.writers.folder import DOCUMENT

_MARGIN_INCHES = 0.05


def crop_block(stack: Stack, document_id: str, block_id: str, query: CropQuery) -> bytes:
    record = find(stack, document_id)
    return from_result(stack, record, partial(_crop, stack, record, block_id, query))


def _crop(stack: Stack, record: Record, block_id: str, query: CropQuery, result: Published) -> bytes | None:
    if result.format != Format.PDF:
        raise ParseError("unsupported_format", f"Only a PDF's blocks can be cropped; this is {result.format.upper()}.")
    data = stack.results.read(result.prefix + DOCUMENT)
    if data is None:
        return None
    document = json.loads(data)  # only one of its blocks is worth building
    block = next((Block(**block) for block in document["blocks"] if block["id"] == block_id), None)
    if block is None:
        raise Refusal("not_found", "The document's current result has no block with this id.")
    number, box = _place(block, query.page)
    try:
        file = stack.sources.open(record.source_bucket, record.source_key, result.version, stack.settings)
    except SourceChanged:
        raise Refusal(
            "source_changed", "The file has changed since this result was made. Ask again when it has a new result."
        ) from None
    picture = render_page(file, number, query.dpi)
    page = next((Page(**page) for page in document["pages"] if page["number"] == number), None)
    if page and box:
        picture = _cut_out(picture, page, box, margin=_MARGIN_INCHES * query.dpi)
    picture.save(png := BytesIO(), "PNG")
    return png.getvalue()


def _place(block: Block, wanted: int | None) -> tuple[int, Box | None]:
    """A provider may give a block's page but no box; then the whole page is the citation."""
    pages = (block.table and block.table.row_pages) or (block.locator.page,)
    number = wanted or pages[0]
    if number is None:
        raise ParseError("invalid_request", "The block has no page, so there is nothing to crop.")
    if number not in pages:
        raise ParseError("invalid_request", f"The block is not on page {number}. Leave the page out.")
    return number, block_boxes(block).get(number)


def _cut_out(picture: Image, page: Page, box: Box, margin: float) -> Image:
    across, down = picture.width / page.width, picture.height / page.height
    left, top = max(floor(box[0] * across - margin), 0), max(floor(box[1] * down - margin), 0)
    right = min(ceil(box[2] * across + margin), picture.width)
    bottom = min(ceil(box[3] * down + margin), picture.height)
    if left >= right or top >= bottom:
        raise ParseError("invalid_request", "The block lies outside the page's visible area.")
    return picture.crop((left, top, right, bottom))
