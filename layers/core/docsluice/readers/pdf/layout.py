"""liteparse's view of a page: its blocks in reading order."""

from collections.abc import Mapping
from typing import NamedTuple

from docsluice.geometry import Box

_TEXT_KINDS = frozenset({"heading", "paragraph", "list_item", "code", "table", "grid_fallback"})


class Layout(NamedTuple):
    blocks: list[Box]
    text: str


def lay_out(data: bytes, password: str | None, turns: Mapping[int, int]) -> dict[int, Layout]:
    """Lay out the given pages, each turned clockwise by so many degrees. Pages that fail are left out."""
    if not turns:
        return {}
    from liteparse._liteparse import LiteParse  # most files never need it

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
    )
    try:
        # It takes bytes that do not start as a PDF does for another format, and would run a converter on them.
        pages = parser.parse_bytes(data[max(data.find(b"%PDF-"), 0) :]).pages
    except RuntimeError:
        return {}
    layouts = {}
    for page in pages:
        rects = [block.bbox for block in page.blocks or () if block.bbox and block.kind in _TEXT_KINDS]
        layouts[page.page_num] = Layout([Box(r.x, r.y, r.x + r.width, r.y + r.height) for r in rects], page.text)
    return layouts
