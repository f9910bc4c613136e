"""From the lines that OCR found on an upright page to blocks in reading order."""

from docsluice.geometry import Box
from docsluice.model import Block
from docsluice.ocr.layout.kinds import text_blocks
from docsluice.ocr.layout.lines import TextLine, body_size
from docsluice.ocr.layout.order import columns, in_reading_order
from docsluice.ocr.layout.paragraphs import paragraphs
from docsluice.ocr.layout.tables import take_tables


def lay_out(lines: list[TextLine], rules: list[Box]) -> list[Block]:
    size = body_size(lines)
    tables, free = take_tables(in_reading_order(lines, size), rules, size)
    # A line with no text holds each table's place in the order.
    places = {TextLine("", box, 1): table for box, table in tables.items()}
    ordered = [paragraph for column in columns([*free, *places], size) for paragraph in paragraphs(column)]
    blocks = text_blocks(ordered, size)
    return [places.get(paragraph[0], block) for paragraph, block in zip(ordered, blocks, strict=True)]
