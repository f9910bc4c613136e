"""Tables as Markdown."""

from collections.abc import Sequence

from docsluice.markup.inline import escape
from docsluice.model import Table

_CELL_BREAK = "\0"


def filled_rows(table: Table) -> Sequence[Sequence[str]]:
    """Return the rows with each merged label repeated on every row it covers, so that a row can stand alone."""
    tall = [merge for merge in table.merges if merge.rows > 1]
    if not tall:
        return table.rows
    rows = [list(row) for row in table.rows]
    for merge in tall:
        for row in rows[merge.row + 1 : merge.row + merge.rows]:
            row[merge.column] = rows[merge.row][merge.column]
    return rows


def table_lines(table: Table) -> tuple[list[str], list[str]]:
    """Return a pipe table's head (header rows and the rule), and a line for each body row."""
    lines = [_line(row, table.literal) for row in filled_rows(table)]
    width = len(table.rows[0])
    first, *others = lines[: table.header_rows] or ["|" + "  |" * width]
    return [first, "|" + " --- |" * width, *others], lines[table.header_rows :]


def table_markdown(table: Table) -> str:
    head, body = table_lines(table)
    return "\n".join(head + body)


def _line(row: Sequence[str], literal: bool) -> str:
    # A whole row at once: a call for each of a million cells is what makes sheets slow.
    line = _CELL_BREAK.join(row)
    if line.count(_CELL_BREAK) >= len(row):
        line = _CELL_BREAK.join(cell.replace(_CELL_BREAK, "\ufffd") for cell in row)
    if literal:
        line = escape(line)
    line = line.replace("|", "\\|").replace("\r\n", "\n").replace("\r", "\n").replace("\n", "<br>")
    return f"| {line.replace(_CELL_BREAK, ' | ')} |"
