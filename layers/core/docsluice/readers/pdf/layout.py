"""liteparse's view of a page: its blocks in reading order, and what is drawn on it."""

from collections.abc import Mapping

import liteparse

from docsluice.model import Box, Kind, Table
from docsluice.readers.pdf.page import PdfPage, Region, Shape

_KINDS: dict[str, Kind] = {
    "heading": "heading",
    "paragraph": "paragraph",
    "list_item": "list",
    "code": "code",
    "grid_fallback": "paragraph",
    "table": "table",
    "figure": "figure",
}


def lay_out(data: bytes, password: str | None, turns: Mapping[int, int]) -> dict[int, liteparse.ParsedPage]:
    """Lay out the given pages, each turned clockwise by so many degrees."""
    parser = liteparse.LiteParse(
        ocr_enabled=False,
        quiet=True,
        password=password,
        target_pages=",".join(map(str, turns)),
        max_pages=max(turns),
        page_orientation_corrections=[(number, 360 - turn) for number, turn in turns.items() if turn],
        continue_on_page_error=True,
        keep_headers_footers=True,
        preserve_very_small_text=True,
        extract_links=False,
        extract_blocks=True,
        extract_vector_graphics=True,
    )
    return {page.page_num: page for page in parser.parse(data).pages}


def apply_layout(page: PdfPage, layout: liteparse.ParsedPage) -> None:
    """Give the page its drawings, and its regions as yet without words."""
    if drawn := layout.vector_graphics:
        page.rules = [(min(r.x1, r.x2), min(r.y1, r.y2), max(r.x1, r.x2), max(r.y1, r.y2)) for r in drawn.lines]
        page.shapes = [
            Shape(
                (x, y, x + width, y + height), shape.fill_color if shape.fill else None, shape.stroke, shape.has_curve
            )
            for shape in drawn.shapes
            for x, y, width, height in [shape.bbox]
        ]
    page.regions = [
        Region(_KINDS[block.kind], _box(block.bbox), level=block.level, table=_table(block))
        for block in layout.blocks or ()
        if block.bbox and block.kind in _KINDS
    ]


def _table(block: liteparse.LayoutBlock) -> Table | None:
    from docsluice.markup.inline import escape

    rows = [row for row in [block.header, *(block.rows or ())] if row]
    if not rows:
        return None
    width = max(map(len, rows))
    rows = [row + [liteparse.LayoutCell("")] * (width - len(row)) for row in rows]
    return Table(
        rows=tuple(tuple(escape(cell.text) for cell in row) for row in rows),
        header_rows=int(bool(block.header)),
        cell_boxes=tuple(tuple(_box(cell.bbox) if cell.bbox else None for cell in row) for row in rows),
    )


def _box(rect: liteparse.AnnotationRect) -> Box:
    return rect.x, rect.y, rect.x + rect.width, rect.y + rect.height
