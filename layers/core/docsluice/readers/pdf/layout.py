"""liteparse's view of a page: its blocks in reading order, what is drawn on it, and its tags."""

import re
from collections.abc import Mapping

import liteparse

from docsluice.model import Box, Kind
from docsluice.readers.pdf.page import PdfPage, Region, Shape

Layout = liteparse.ParsedPage

# Only tables are taken at the layout's word, as hints. The rules tell headings, lists and code from paragraphs.
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("heading", "paragraph", "list_item", "code"), "paragraph"),
    **dict.fromkeys(("table", "grid_fallback"), "table"),
}
_HEADING_TAG = re.compile(r"H([1-9]?)|Title")


def lay_out(data: bytes, password: str | None, turns: Mapping[int, int]) -> dict[int, Layout]:
    """Lay out the given pages, each turned clockwise by so many degrees. Pages that fail are left out."""
    if not turns:
        return {}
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
        extract_structure_tree=True,
    )
    try:
        # It takes bytes that do not start as a PDF does for another format, and would run a converter on them.
        return {page.page_num: page for page in parser.parse(data[max(data.find(b"%PDF-"), 0) :]).pages}
    except liteparse.ParseError:
        return {}


def apply_layout(page: PdfPage, layout: Layout) -> None:
    """Give the page its drawings, its tags, and its regions as yet without words."""
    if drawn := layout.vector_graphics:
        page.rules = [_rule(line) for line in drawn.lines]
        page.shapes = [_shape(shape) for shape in drawn.shapes]
    page.regions = [
        Region(_KINDS[block.kind], (box.x, box.y, box.x + box.width, box.y + box.height))
        for block in layout.blocks or ()
        if (box := block.bbox) and block.kind in _KINDS
    ]
    if layout.structure_tree:
        _read_tags(page, layout.structure_tree)


def _rule(line: liteparse.VectorLine) -> Shape:
    box: Box = (min(line.x1, line.x2), min(line.y1, line.y2), max(line.x1, line.x2), max(line.y1, line.y2))
    hairline_on_paper = line.stroke_color == "ffffffff" and not line.stroke_width
    seen = line.stroke and not _is_clear(line.stroke_color) and not hairline_on_paper
    return Shape(box, line.fill_color if line.fill else None, seen, curved=False)


def _shape(shape: liteparse.VectorShape) -> Shape:
    x, y, width, height = shape.bbox
    seen = shape.stroke and not _is_clear(shape.stroke_color) and shape.stroke_color != "ffffffff"
    return Shape((x, y, x + width, y + height), shape.fill_color if shape.fill else None, seen, shape.has_curve)


def _is_clear(colour: str | None) -> bool:
    return bool(colour and colour.startswith("00"))


def _read_tags(page: PdfPage, tree: liteparse.StructureTree) -> None:
    pending = [(root, 0, "") for root in tree.roots]
    while pending:
        element, level, alt_text = pending.pop()
        if heading := _HEADING_TAG.fullmatch(element.type):
            level = int(heading[1] or 1)
        alt_text = element.alt_text or alt_text
        if level:
            page.heading_levels.update(dict.fromkeys(element.marked_content_ids, level))
        if alt_text:
            page.alt_texts.update(dict.fromkeys(element.marked_content_ids, alt_text.rstrip("\0")))
        pending += [(child, level, alt_text) for child in element.children]
