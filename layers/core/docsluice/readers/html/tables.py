"""Tables of data become tables; tables that only lay a page out give up their content."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from typing import NamedTuple

from docsluice.markup.inline import escape
from docsluice.model import Block, Span
from docsluice.readers.html.numbering import integer
from docsluice.readers.html.outline import Outline
from docsluice.readers.html.page import Element, Page
from docsluice.tables.grid import Cell, build_table, cell_text, check_cells, flow_cells

ReadElement = Callable[[Element], list[Block]]

_MAX_COLSPAN = 1000  # as in browsers
_PARTS = ("tr", "td", "th")
_PAGE_OF_TEXT = 500
_MIN_RECORDS = 3
_MARKER = re.compile(r"(?P<bullet>[•·●▪◦—–-])|\((?:\d{1,3}|[a-z]{1,2}|[ivx]+)\)|(?:\d{1,3}|[a-z])[.)]")
_ALL_BOLD = re.compile(r"\A\*\*([^*]+)\*\*\Z")


class _Content(NamedTuple):
    element: Element
    blocks: list[Block] | str
    """A cell with no markup in it, as most are, is only its text."""

    @property
    def text(self) -> str:
        return self.blocks if isinstance(self.blocks, str) else cell_text(self.blocks)


_Row = list[_Content]


@dataclass
class _Parts:
    groups: list[tuple[object, list[_Row]]] = field(default_factory=list)
    """Each run of rows, with the tag of its <thead>, <tbody> or <tfoot>."""
    caption: list[Block] = field(default_factory=list)
    strays: list[Block] = field(default_factory=list)
    """What stands in no cell. Browsers show it above the table."""

    def add_cell(self, content: _Content) -> None:
        rows = self.groups[-1][1]
        if not rows:
            rows.append([])
        rows[-1].append(content)


def table_blocks(table: Element, page: Page, read: ReadElement) -> list[Block]:
    parts = _Parts([(None, [])])
    _collect(table, parts, page, read)
    groups = sorted(parts.groups, key=lambda group: (group[0] != "thead", group[0] == "tfoot"))
    rows = [row for _, group in groups for row in group]
    caption = cell_text(parts.caption)
    blocks = parts.strays
    if caption:
        blocks.append(Block(kind="caption", text=caption, locator=parts.caption[0].locator))
    if len(rows) == 1 and (item := _as_list_item(rows[0], page)):
        return blocks + item
    if table.get("role") in ("presentation", "none") or (not caption and _is_layout(rows)):
        return blocks + [block for row in rows for content in row for block in _unwrapped(content, page)]
    spanning = (_cells(row, len(group) - index) for _, group in groups for index, row in enumerate(group))
    cells = [cell for cell in flow_cells(spanning, page.settings) if cell.text]
    in_head = sum(len(group) for tag, group in groups if tag == "thead")
    header_rows = in_head or _with_lower_tiers(_header_rows(rows, cells[0].row if cells else 0), cells, len(rows))
    cells = [_unbolded(cell) if cell.row < header_rows and cell.text[0] == "*" else cell for cell in cells]
    if built := build_table(cells, page.settings, header_rows=header_rows, caption=caption or None):
        page.cells += len(built.rows) * len(built.rows[0])
        check_cells(page.cells, page.settings)
        built = built.model_copy(update={"row_spans": _row_spans(rows, cells, page)})
        blocks.append(Block(kind="table", table=built, locator=page.places.locator(table)))
    return blocks


def _unbolded(cell: Cell) -> Cell:
    return cell._replace(text=_ALL_BOLD.sub(r"\1", cell.text))


def _as_list_item(row: _Row, page: Page) -> list[Block]:
    """Laws and filings set each item as a table of one row: its marker, then its text."""
    filled = [content for content in row if content.blocks]
    if len(filled) != 2 or not (marker := _MARKER.fullmatch(filled[0].text)):
        return []
    outline = Outline()
    with outline.item("" if marker["bullet"] else marker[0]):
        for block in _unwrapped(filled[1], page):
            outline.add(block)
    return outline.blocks


def _with_lower_tiers(header_rows: int, cells: list[Cell], height: int) -> int:
    """A header of one row goes on below a title that spans the table, and as far down as its own cells reach."""
    top = list(takewhile(lambda cell: cell.row < header_rows, cells))
    if not top or top[0].row != header_rows - 1 or all(cell.columns == 1 for cell in top):
        return header_rows
    below = [cell.text for cell in cells if cell.row == header_rows]
    is_title = len(top) == 1 and len(below) > 2 and not any(text[0].isdigit() for text in below)
    bottom = max(header_rows + is_title, *(cell.row + cell.rows for cell in top))
    return bottom if bottom < height else header_rows


def _row_spans(rows: list[_Row], cells: list[Cell], page: Page) -> tuple[Span, ...] | None:
    """None also if the rows are shown in another order than typed, as a <tfoot> may be."""
    kept = dict.fromkeys(cell.row for cell in cells)
    spans = tuple(span for row in kept if (span := page.places.span(rows[row][0].element)))
    return spans if spans and all(above.end <= below.start for above, below in pairwise(spans)) else None


def _collect(parent: Element, parts: _Parts, page: Page, read: ReadElement) -> None:
    _keep_stray(parent.text, parent, parts, page)
    for child in parent:
        tag = child.tag
        look = page.styles.look(child)
        if look.hidden:
            if look.keeps_place and tag in ("td", "th"):
                parts.add_cell(_Content(child, ""))
        elif tag in ("td", "th"):
            plain = len(child) == 0 and not look.changes
            parts.add_cell(_Content(child, _words(child.text) if plain else read(child)))
        elif tag == "tr":
            parts.groups[-1][1].append([])
            _collect(child, parts, page, read)
        elif tag in ("thead", "tbody", "tfoot"):
            parts.groups.append((tag, []))
            _collect(child, parts, page, read)
            parts.groups.append((None, []))
        elif tag == "caption":
            parts.caption += read(child)
        elif tag != "table" and next(child.iter(*_PARTS), None) is not None:  # such as a <form> around rows
            _collect(child, parts, page, read)
        else:
            parts.strays += read(child)
        _keep_stray(child.tail, parent, parts, page)


def _keep_stray(text: str | None, parent: Element, parts: _Parts, page: Page) -> None:
    if text and not text.isspace():
        parts.strays.append(Block(kind="paragraph", text=_words(text), locator=page.places.locator(parent)))


def _words(text: str | None) -> str:
    return escape(" ".join(text.split())) if text else ""


def _unwrapped(content: _Content, page: Page) -> list[Block]:
    if isinstance(content.blocks, str):
        return [Block(kind="paragraph", text=content.blocks, locator=page.places.locator(content.element))]
    return content.blocks


def _cells(row: _Row, rows_left: int) -> list[Cell]:
    cells = []
    for content in row:
        if not content.element.keys():
            cells.append(Cell(content.text))
        else:
            rows = min(integer(content.element, "rowspan", 1) or rows_left, rows_left)  # 0 means "to the end"
            columns = min(integer(content.element, "colspan", 1), _MAX_COLSPAN)
            cells.append(Cell(content.text, 0, 0, max(rows, 1), max(columns, 1)))
    return cells


def _header_rows(rows: list[_Row], first_filled: int) -> int:
    """Rows of <th> are the header. With no <th> in it the first row is, unless it would be the only row."""
    marked = sum(1 for _ in takewhile(lambda row: all(c.element.tag == "th" or not c.blocks for c in row), rows))
    if marked > first_filled:
        return marked if marked < len(rows) else first_filled + 1
    has_row_label = any(content.element.tag == "th" for row in rows[first_filled : first_filled + 1] for content in row)
    top = rows[first_filled : first_filled + 2]
    return 0 if has_row_label or len(top) < 2 or all(map(_is_label_and_value, top)) else first_filled + 1


def _is_label_and_value(row: _Row) -> bool:
    if len(row) != 2:
        return False
    label, value = (bool(_ALL_BOLD.match(text)) or text.endswith((":", "：")) for text in (row[0].text, row[1].text))
    return label and not value


def _is_layout(rows: list[_Row]) -> bool:
    if headers := [content for row in rows for content in row if content.element.tag == "th"]:
        return any(_has_sections(content.blocks) for content in headers if not isinstance(content.blocks, str))
    records = sum(sum(bool(content.blocks) for content in row) > 1 for row in rows)
    rich = [content.blocks for row in rows for content in row if not isinstance(content.blocks, str)]
    if records >= _MIN_RECORDS:  # a product's name may be a heading over a line about it
        rich = list(filter(_is_long, rich))
    return not records or any(map(_has_sections, rich)) or (records == 1 and any(map(_is_column, rich)))


def _has_sections(blocks: list[Block]) -> bool:
    return len(blocks) > 1 and any(block.kind == "heading" for block in blocks)


def _is_long(blocks: list[Block]) -> bool:
    return len(blocks) > 1 and (
        any(block.table for block in blocks) or sum(len(block.text) for block in blocks) > _PAGE_OF_TEXT
    )


def _is_column(blocks: list[Block]) -> bool:
    """Whether a cell of a table's only full row holds more than a value."""
    return _is_long(blocks) or any(block.kind in ("heading", "table", "code", "list") for block in blocks)
