"""A grid as the model's table."""

import re

from docsluice.markup.inline import escape
from docsluice.model import Box, Merge, Table
from docsluice.readers.pdf.markers import BULLET
from docsluice.readers.pdf.page import Word
from docsluice.readers.pdf.scripts import RIGHT_TO_LEFT
from docsluice.readers.pdf.tables.grid import Grid
from docsluice.readers.pdf.text import rows_of, text_of

_BULLET = re.compile(BULLET)


def table_of(grid: Grid) -> Table:
    """Columns are in reading order: in Arabic or Hebrew the rightmost comes first."""
    rows = [[""] * grid.width for _ in range(grid.height)]
    boxes: list[list[Box | None]] = [[None] * grid.width for _ in range(grid.height)]
    merges = []
    leftward = _reads_leftward(grid)
    for cell in grid.cells:
        row, end = cell.row, cell.column + cell.columns
        column = grid.width - end if leftward else cell.column
        boxes[row][column] = (grid.xs[cell.column], grid.ys[row], grid.xs[end], grid.ys[row + cell.rows])
        if cell.words:
            rows[row][column] = _text(cell.words)
        if cell.rows > 1 or cell.columns > 1:
            merges.append(Merge(row=row, column=column, rows=cell.rows, columns=cell.columns))
    return Table(
        rows=tuple(map(tuple, rows)),
        header_rows=grid.header_rows,
        merges=tuple(sorted(merges, key=lambda merge: (merge.row, merge.column))),
        cell_boxes=tuple(map(tuple, boxes)),
    )


def _reads_leftward(grid: Grid) -> bool:
    texts = [word.text for cell in grid.cells for word in cell.words if word.text[0].isalpha()]
    return 2 * sum(not text.isascii() and bool(RIGHT_TO_LEFT.search(text)) for text in texts) > len(texts)


def _text(words: list[Word]) -> str:
    """Wrapped lines are joined, but each item of a list keeps a line of its own."""
    first = words[0]
    if len(words) == 1 and first.text.isascii() and not (first.link or first.note):
        return escape(first.text)  # most cells are one number
    if not any(_BULLET.match(word.text) for word in words[1:]):
        return text_of(words, emphasis=False)
    items: list[list[Word]] = []
    for row in rows_of(words):
        if not items or _BULLET.match(row[0].text):
            items.append([])
        items[-1] += row
    return "\n".join(text_of(item, emphasis=False) for item in items)
