"""Cells that span rows and columns, placed into a rectangular table."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import reduce
from operator import attrgetter
from typing import NamedTuple

from docsluice.conventions.lists import NUMBERED
from docsluice.errors import too_large
from docsluice.geometry import Box
from docsluice.markup.inline import code_span, escape
from docsluice.markup.tables import filled_rows
from docsluice.model import Block, Merge, Table
from docsluice.settings import Settings


class Cell(NamedTuple):
    """Inline Markdown, its place (from 0), and how many rows and columns it covers."""

    text: str
    row: int = 0
    column: int = 0
    rows: int = 1
    columns: int = 1
    box: Box | None = None


def flow_cells(rows: Iterable[Iterable[Cell]], settings: Settings) -> Iterator[Cell]:
    """Give each cell its place as HTML does: the next one in its row that no cell from above covers."""
    free_from: dict[int, int] = {}
    for row, cells in enumerate(rows):
        column = 0
        for text, _, _, height, width, box in cells:
            while free_from.get(column, 0) > row:
                column += 1
            yield Cell(text, row, column, height, width, box)
            check_cells((row + 1) * (column + width), settings)
            if height > 1:
                free_from.update(dict.fromkeys(range(column, column + width), row + height))
            column += max(width, 1)


def build_table(
    cells: Iterable[Cell], settings: Settings, *, header_rows: int = 1, caption: str | None = None
) -> Table | None:
    """Return the table, or None if no cell has text.

    Rows and columns in which no cell starts are left out, so a huge span costs nothing. A span stops at the table's
    edge or at another span, and a cell that starts under a span adds its text to that span's.
    """
    placed = sorted(cells, key=attrgetter("row", "column"))
    if not any(cell.text for cell in placed):
        return None
    tops, lefts = sorted({cell.row for cell in placed}), sorted({cell.column for cell in placed})
    check_cells(len(tops) * len(lefts), settings)
    rows = [[""] * len(lefts) for _ in tops]
    boxes: dict[tuple[int, int], Box] = {}
    merges: list[Merge] = []
    owners = [(0, 0, 0)] * len(lefts)  # for each column: where its last cell starts, and the first row below that cell
    for cell in placed:
        top, left = bisect_left(tops, cell.row), bisect_left(lefts, cell.column)
        owner_top, owner_left, free_from = owners[left]
        if free_from > top:
            rows[owner_top][owner_left] = "\n".join(filter(None, (rows[owner_top][owner_left], cell.text)))
            continue
        bottom, right = max(bisect_left(tops, cell.row + cell.rows), top + 1), left + 1
        while right < len(lefts) and lefts[right] < cell.column + cell.columns and owners[right][2] <= top:
            right += 1
        owners[left:right] = [(top, left, bottom)] * (right - left)
        rows[top][left] = cell.text
        if cell.box:
            boxes[top, left] = cell.box
        if bottom - top > 1 or right - left > 1:
            merges.append(Merge(row=top, column=left, rows=bottom - top, columns=right - left))
    # Writers repeat a merged label on each row that it covers.
    if sum(len(rows[merge.row][merge.column]) * (merge.rows - 1) for merge in merges) > settings.max_file_bytes:
        raise too_large("bytes of text repeated by merged cells", settings.max_file_bytes, "max_file_bytes")
    return Table(
        rows=tuple(map(tuple, rows)),
        header_rows=bisect_left(tops, header_rows),
        merges=tuple(merges),
        caption=caption,
        cell_boxes=_box_rows(boxes, len(tops), len(lefts)) if boxes else None,
    )


def check_cells(count: int, settings: Settings) -> None:
    if count > settings.max_cells:
        raise too_large("table cells", settings.max_cells, "max_cells")


def column_letters(number: int) -> str:
    """Count as spreadsheets do: 1 is A, and 27 is AA."""
    before, last = divmod(number - 1, 26)
    return (column_letters(before) if before else "") + chr(ord("A") + last)


def column_number(letters: str) -> int:
    """Return the column that `column_letters` names."""
    return reduce(lambda number, letter: number * 26 + ord(letter) - ord("A") + 1, letters, 0)


def cell_text(blocks: Iterable[Block]) -> str:
    """Flatten blocks into one cell's inline Markdown, with a line for each paragraph, item or row of a table."""
    return "\n".join(line for block in blocks for line in _lines(block) if line.strip())


def _box_rows(boxes: dict[tuple[int, int], Box], height: int, width: int) -> tuple[tuple[Box | None, ...], ...]:
    return tuple(tuple(boxes.get((row, column)) for column in range(width)) for row in range(height))


def _lines(block: Block) -> Iterable[str]:
    if table := block.table:
        rows = ("; ".join(filter(None, row)) for row in filled_rows(table))
        return [table.caption or "", *(map(escape, rows) if table.literal else rows)]
    match block.kind:
        case "code":
            return [code_span(line) for line in block.text.split("\n") if line.strip()]
        case "formula":
            return [f"${' '.join(block.text.split())}$"]
        case "list" if block.text and not NUMBERED.match(block.text):
            return [f"• {block.text}"]
        case _:
            return [block.text]
