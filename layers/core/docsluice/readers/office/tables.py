"""Tables drawn on a slide or in a drawing (DrawingML)."""

import re

from docsluice.model import Block
from docsluice.readers.office.pictures import picture
from docsluice.readers.office.place import Place
from docsluice.readers.office.text import plain_words, text_blocks
from docsluice.readers.office.xml import A, Element, attribute, integer, is_true
from docsluice.tables.grid import Cell, build_table, cell_text

_FIGURE = re.compile(r"[-+(¥￥$€£]*\d")
_BODY, _FILL = f"{A}txBody", f"{A}blipFill/{A}blip"


def table_blocks(place: Place, table: Element) -> list[Block]:
    rows = [row.findall(f"{A}tc") for row in table.iterchildren(f"{A}tr")]
    header_rows = _header_rows(table, rows)
    cells = [
        Cell(_text(place, cell, row < header_rows), row, column, _span(cell, "rowSpan"), _span(cell, "gridSpan"))
        for row, elements in enumerate(rows)
        for column, cell in enumerate(elements)
        if not (is_true(cell.get("hMerge")) or is_true(cell.get("vMerge")))
    ]
    built = build_table(cells, place.part.package.settings, header_rows=header_rows)
    return [place.table(built)] if built else []


def _header_rows(table: Element, rows: list[list[Element]]) -> int:
    """Few authors tick "Header Row", so only a table that is headed down its side instead has none."""
    top, side = (is_true(attribute(table, f"{A}tblPr", flag)) for flag in ("firstRow", "firstCol"))
    if not rows or (side and not top):
        return 0
    height = max((_span(cell, "rowSpan") for cell in rows[0]), default=1)
    if height == 1 and len(rows) > 2 and _divides_headings(*rows[:3]):
        height = 2
    return height if height < len(rows) else 1


def _divides_headings(first: list[Element], second: list[Element], third: list[Element]) -> bool:
    """Whether the second row's words divide wide cells of the first: they head figures, or have no other cell above."""
    is_wide = [_span(top, "gridSpan") > 1 or is_true(top.get("hMerge")) for top in first]
    if not any(is_wide):
        return False
    words = list(map(plain_words, second))
    if heads_figures("" if is_wide[0] else plain_words(first[0]), words, list(map(plain_words, third))):
        return True
    under_wide = [wide for wide, text in zip(is_wide, words, strict=False) if text]
    is_over_labels = is_wide[0] and not is_wide[-1]
    return len(under_wide) > 1 and all(under_wide) and not is_over_labels


def heads_figures(heading: str, row: list[str], below: list[str]) -> bool:
    """Whether a full row of words stands over figures. A label under the first column's `heading` makes it data."""
    is_full = len(row) == len(below) and all(row[1:]) and not (heading and any(row[:1]))
    return is_full and any(map(_FIGURE.match, below)) and not any(map(_FIGURE.match, row))


def _span(cell: Element, name: str) -> int:
    return max(integer(cell.get(name)), 1)


def _text(place: Place, cell: Element, is_header: bool) -> str:
    blocks = []
    for part in cell:
        if part.tag == _BODY:
            blocks += text_blocks(place, part, heading=is_header)
        elif len(part):  # a cell cannot hold a picture, so authors fill it with one
            blocks += filter(None, (picture(place, image, "") for image in part.iterfind(_FILL)))
    return cell_text(blocks)
