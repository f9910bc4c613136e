"""liteparse's view of a page: its blocks in reading order, what is drawn on it, and its tags."""

import re
from collections.abc import Mapping
from typing import Any

from liteparse._liteparse import LiteParse

from docsluice.model import Box, Kind
from docsluice.readers.pdf.page import PdfPage, Region, Shape

Layout = Any
"""A page in liteparse's native types, which have no annotations."""

# Only tables are taken at the layout's word, as hints. The rules tell headings, lists and code from paragraphs.
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("heading", "paragraph", "list_item", "code"), "paragraph"),
    **dict.fromkeys(("table", "grid_fallback"), "table"),
}
_CLEAR, _WHITE = "00000000", "ffffffff"
_HEADING_TAG = re.compile(r"H([1-9]?)|Title")


def lay_out(data: bytes, password: str | None, turns: Mapping[int, int]) -> dict[int, Layout]:
    """Lay out the given pages, each turned clockwise by so many degrees. Pages that fail are left out."""
    if not turns:
        return {}
    # The public class copies every piece of text into Python, which adds a quarter to the time. The version is pinned.
    parser = LiteParse(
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
        return {page.page_num: page for page in parser.parse_bytes(data[max(data.find(b"%PDF-"), 0) :]).pages}
    except RuntimeError:
        return {}


def apply_layout(page: PdfPage, layout: Layout) -> None:
    """Give the page its drawings, its tags, and its regions as yet without words."""
    if drawn := layout.vector_graphics:
        page.rules = [_rule(line) for line in drawn.lines]
        page.shapes = [_shape(shape) for shape in drawn.shapes]
    page.regions = [
        Region(_KINDS[block.kind], _box(box))
        for block in layout.blocks or ()
        if (box := block.bbox) and block.kind in _KINDS
    ]
    if tree := layout.structure_tree:
        _read_tags(page, tree)


def _rule(line: Any) -> Shape:
    left, top, right, bottom = line.x1, line.y1, line.x2, line.y2
    left, right = (left, right) if left < right else (right, left)
    top, bottom = (top, bottom) if top < bottom else (bottom, top)
    colour = line.stroke_color if line.stroke else _CLEAR
    seen = _is_opaque(colour) and (colour != _WHITE or bool(line.stroke_width))
    return Shape((left, top, right, bottom), line.fill_color if line.fill else None, seen, False)


def _shape(shape: Any) -> Shape:
    colour = shape.stroke_color if shape.stroke else _CLEAR
    seen = _is_opaque(colour) and colour != _WHITE
    return Shape(_box(shape.bbox), shape.fill_color if shape.fill else None, seen, shape.has_curve)


def _box(rect: Any) -> Box:
    x, y = rect.x, rect.y
    return x, y, x + rect.width, y + rect.height


def _is_opaque(colour: str | None) -> bool:
    return not (colour and colour.startswith("00"))


def _read_tags(page: PdfPage, tree: Any) -> None:
    pending = [(root, 0, "") for root in tree.roots]
    while pending:
        element, level, alt_text = pending.pop()
        if heading := _HEADING_TAG.fullmatch(element.element_type):
            level = int(heading[1] or 1)
        alt_text = element.alt_text or alt_text
        if level:
            page.heading_levels.update(dict.fromkeys(element.marked_content_ids, level))
        if alt_text:
            page.alt_texts.update(dict.fromkeys(element.marked_content_ids, alt_text.rstrip("\0")))
        pending += [(child, level, alt_text) for child in element.children]
