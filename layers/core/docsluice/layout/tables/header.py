"""Where a table's header ends, and which columns a heading in it covers."""

import re
from itertools import groupby

from docsluice.geometry import holds
from docsluice.layout.page import Page
from docsluice.layout.tables.grid import Grid, GridCell
from docsluice.layout.tables.lines import Phrase, TableLine, is_flush
from docsluice.layout.tables.rulings import SNAP, Ruling, is_coloured

_MAX_LINES = 8
_MAX_ROWS = 4
_MARGIN = 0.075  # the share of a page where its running header stands
_PERIOD = re.compile(r"(?:19|20)\d\d(?:[-–/]\d\d(?:\d\d)?)?(?: ?[\d*a-zA-Z])?|\(\d\d?\)")


def count_header_lines(lines: list[TableLine], xs: list[float], horizontals: list[Ruling]) -> int:
    """For a table without upright rules: the lines above its first full rule, or else above its first figures."""
    first, *beside = lines[0].phrases
    if not beside and not first.is_bold and is_flush(first, [line for line in lines[1:] if len(line.phrases) > 1]):
        return 0  # the rest of a row from the page before
    records = [index for index, line in enumerate(lines[: _MAX_LINES + 2]) if _is_record(line)]
    count = count_above_divider(lines, xs, horizontals)
    # Headings may be figures, but only on the first line that has a label.
    takes_in_data = any(index in records for index in _labelled(lines[:count])[1:])
    if 0 < count <= min(_MAX_LINES, 2 * (len(lines) - count)) and not takes_in_data:
        return count
    count = start_of_row(lines, records[0]) if records else 0
    while count and [phrase.first for phrase in lines[count - 1].phrases] == [0]:
        count -= 1  # the title of the first group of rows
    later_labels = [lines[index].phrases[0] for index in _labelled(lines[:count])[1:]]
    return (
        count if all(label.is_bold or label.text[0] == "(" or label.text[0].islower() for label in later_labels) else 0
    )


def start_of_row(lines: list[TableLine], record: int) -> int:
    """A cell of text may begin above the line that has the row's figures. It is then nearer to that line."""
    figures = [phrase.first for phrase in lines[record].phrases if phrase.first and phrase.is_value]
    for index in range(record - 1, 0, -1):
        above, line, below = lines[index - 1 : index + 2]
        if any(phrase.first <= column <= phrase.last for phrase in line.phrases for column in figures):
            break
        if line.top - above.bottom > below.top - line.bottom + 0.1 * line.size and not line.phrases[0].is_bold:
            record = index
    return record


def _labelled(lines: list[TableLine]) -> list[int]:
    return [index for index, line in enumerate(lines) if line.phrases[0].first == 0 and len(line.phrases) > 1]


def count_above_divider(lines: list[TableLine], xs: list[float], horizontals: list[Ruling]) -> int:
    for at, group in groupby(horizontals, key=lambda rule: rule.at):
        pieces = list(group)  # it may be broken between the columns
        is_long = sum(rule.end - rule.start for rule in pieces) > (xs[-1] - xs[0]) / 2
        if is_long and pieces[0].start < (xs[0] + xs[1]) / 2 and pieces[-1].end > xs[-2] + SNAP:
            above = [line for line in lines if line.y < at]
            if any(len(line.phrases) > 1 for line in above):
                return len(above)
    return 0


def count_header_rows(grid: Grid) -> int:
    """The first row, and the rows under its merged cells; none if the table starts with data."""
    rows = grid.filled_rows()
    if len(rows) < 2 or _is_data(rows[0], rows[1]):
        return 0
    count, row = 1, 0
    while row < min(count, len(rows) - 1):
        count = max([count, *(row + cell.rows for cell in rows[row])])
        if row + 1 == count and _has_subheadings(rows[row], rows[row + 1]):
            count += 1
        row += 1
    return count if count <= _MAX_ROWS + 1 and count < len(rows) else 1


def opens_page(grid: Grid, page: Page) -> bool:
    """Whether a table from the page before could go on here."""
    return page.number > 1 and not any(_MARGIN * page.height < word.y < grid.ys[0] for word in page.words)


def is_continuation(grid: Grid, page: Page) -> bool:
    """Whether the grid opens a page with a row that looks like any other, and so has no header there."""
    if grid.header_rows != 1 or not opens_page(grid, page):
        return False
    rows = [row for row in grid.filled_rows() if row]
    has_title = len(rows) > 1 and [cell.column for cell in rows[0]] == [0]
    if _has_amounts(rows[has_title]):
        return True  # a total, or the title of a group of rows
    first, *others = [{(cell.words[0].font, cell.is_value, _shade(cell, page)) for cell in row} for row in rows[:3]]
    has_blanks = sum(cell.columns for cell in rows[0]) < grid.width - 1
    return first in others or (has_blanks and any(first < other for other in others))


def _has_amounts(row: list[GridCell]) -> bool:
    return any(is_figure(cell) and re.search(r"\d(?:,\d{3}|\.\d\d\)?$)", cell.text) for cell in row[1:])


def _shade(cell: GridCell, page: Page) -> str | None:
    x, y = cell.words[0].x, cell.words[0].y
    return next((shape.fill for shape in reversed(page.shapes) if is_coloured(shape) and holds(shape.box, x, y)), None)


def is_figure(item: Phrase | GridCell) -> bool:
    return item.is_value and not _PERIOD.fullmatch(item.text)


def _is_record(line: TableLine) -> bool:
    return len(line.phrases) > 1 and any(is_figure(phrase) and phrase.first for phrase in line.phrases)


def _is_data(row: list[GridCell], below: list[GridCell]) -> bool:
    bold = [cell.words[0].font.bold for cell in row]
    if all(bold) and not all(cell.words[0].font.bold for cell in below):
        return False
    if len(row) == 2 and bold == [True, False]:
        return True  # a label and its value
    figures_below = {cell.column for cell in below if is_figure(cell)}
    return bool(row) and row[0].column == 0 and any(is_figure(cell) and cell.column in figures_below for cell in row)


def _has_subheadings(row: list[GridCell], below: list[GridCell]) -> bool:
    if any(is_figure(cell) for cell in below):
        return False
    if len(row) == 1 and row[0].columns > 1:
        return bool(below)
    return any(
        sum(wide.column <= cell.column < wide.column + wide.columns for cell in below) > 1
        for wide in row
        if wide.columns > 1
    )
