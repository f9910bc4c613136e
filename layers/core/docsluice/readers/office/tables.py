"""Tables drawn on a slide or in a drawing (DrawingML)."""

from docsluice.model import Block
from docsluice.readers.grid import Cell, build_table, cell_text
from docsluice.readers.office.pictures import picture
from docsluice.readers.office.place import Place
from docsluice.readers.office.text import plain_words, text_blocks
from docsluice.readers.office.xml import A, Element, attribute, integer, is_true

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
    if height == 1 and len(rows) > 1 and _divides_headings(rows[0], rows[1]):
        height = 2
    return height if height < len(rows) else 1


def _divides_headings(first: list[Element], second: list[Element]) -> bool:
    """Whether the second row has text only below cells of the first that span columns."""
    above = [top for top, cell in zip(first, second, strict=False) if plain_words(cell)]
    return len(above) > 1 and all(_span(top, "gridSpan") > 1 or is_true(top.get("hMerge")) for top in above)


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
