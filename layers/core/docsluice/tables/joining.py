"""Make one table of its pieces on consecutive pages, mending the rows and merged cells that a page break cut."""

from typing import NamedTuple

from docsluice.conventions.amounts import is_value
from docsluice.conventions.sentences import ends_sentence
from docsluice.geometry import Box
from docsluice.markup.scripts import gap_between
from docsluice.model import Block, Merge, Table

SAMPLE_ROWS = 20
"""How many rows on each side of a page break are compared."""


class TablePiece(NamedTuple):
    block: Block
    table: Table
    page: int
    repeated_rows: int = 0
    """How many rows at its top only repeat the header."""


def joined_table(pieces: list[TablePiece]) -> Table:
    """Return the first piece's table with the rows of all, each with its page."""
    rows: list[tuple[str, ...]] = []
    boxes: list[tuple[Box | None, ...]] = []
    pages: list[int] = []
    merges: list[Merge] = []
    for _, table, page, start in pieces:
        if rows and start < len(table.rows) and _is_rest_of_row(rows, table, start):
            rows[-1] = tuple(map(_rejoined, rows[-1], table.rows[start]))
            start += 1
        shift = len(rows) - start
        merges += [merge.model_copy(update={"row": merge.row + shift}) for merge in table.merges if merge.row >= start]
        rows += table.rows[start:]
        if shift + start > pieces[0].table.header_rows and start < len(table.rows):
            _merge_across_break(rows, merges, shift + start)
        boxes += (table.cell_boxes or [(None,) * len(row) for row in table.rows])[start:]
        pages += (table.row_pages or [page] * len(table.rows))[start:]
    has_boxes = any(piece.table.cell_boxes for piece in pieces)
    return pieces[0].table.model_copy(
        update={
            "rows": tuple(rows),
            "merges": tuple(sorted(merges, key=lambda merge: (merge.row, merge.column))),
            "cell_boxes": tuple(boxes) if has_boxes else None,
            "row_pages": tuple(pages),
        }
    )


def _merge_across_break(rows: list[tuple[str, ...]], merges: list[Merge], seam: int) -> None:
    """Make one cell of each merged cell that the page break above row `seam` cut. Only one of its parts has text."""
    ending = {merge.column: merge for merge in merges if merge.row + merge.rows == seam}
    starting = {merge.column: merge for merge in merges if merge.row == seam}
    for column in sorted(ending.keys() | starting.keys()):
        upper = ending.get(column) or Merge(row=seam - 1, column=column)
        lower = starting.get(column) or Merge(row=seam, column=column)
        above, below = rows[upper.row][column], rows[seam][column]
        is_covered = any(m.column < column < m.column + m.columns for m in (*ending.values(), *starting.values()))
        if (
            upper.rows + lower.rows > 2
            and upper.columns == lower.columns
            and bool(above) != bool(below)
            and not is_covered
        ):
            merges[:] = [merge for merge in merges if merge is not upper and merge is not lower]
            merges.append(upper.model_copy(update={"rows": upper.rows + lower.rows}))
            for row, text in ((upper.row, above or below), (seam, "")):
                rows[row] = (*rows[row][:column], text, *rows[row][column + 1 :])


def _is_rest_of_row(rows: list[tuple[str, ...]], table: Table, start: int) -> bool:
    """Whether the page break cut a row: only texts go on, and a column that every other row fills is blank."""
    upper, lower = rows[-1], table.rows[start]
    others = [*rows[-SAMPLE_ROWS:], *table.rows[start + 1 : start + SAMPLE_ROWS]]
    if any(merge.row <= start < merge.row + merge.rows for merge in table.merges):
        return False
    lacks_a_cell = any(not cell and all(row[column] for row in others) for column, cell in enumerate(lower))
    texts = [(above, below) for above, below in zip(upper, lower, strict=True) if below]
    if not lacks_a_cell or not texts or not all(above and not is_value(below) for above, below in texts):
        return False
    # A blank label may be that of a merged cell, and a label alone may be the title of a group of rows.
    return (not lower[0] and len(texts) < len(lower) - 1) or any(_reads_on(*pair) for pair in texts)


def _reads_on(above: str, below: str) -> bool:
    is_sentence = above[0].isupper() and " " in above and not ends_sentence(above)
    is_chinese_sentence = not above.isascii() and not ends_sentence(above) and below[-1] == "。"
    return (is_sentence and below[0].islower()) or is_chinese_sentence


def _rejoined(above: str, below: str) -> str:
    return above + gap_between(above, below) + below
