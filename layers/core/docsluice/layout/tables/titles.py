"""A frame may hold a table's title and notes as well as the table."""

from itertools import pairwise, takewhile

from docsluice.geometry import Box
from docsluice.layout.tables.grid import Grid
from docsluice.layout.tables.lines import TableLine, text_size
from docsluice.layout.tables.prose import is_caption, word_count

_MAX_HEADING_WORDS = 14
_TITLE_SCALE = 1.5


def without_titles(grid: Grid) -> Box:
    """The grid's box, less the rows at its top that are a title and those at its bottom that are notes."""
    rows = grid.filled_rows()
    lone = [len(row) == 1 and row[0].columns == grid.width for row in rows]
    first, last = 0, grid.height
    while first < last - 2 and lone[first] and _is_title(_lines(grid, first), grid):
        first += 1
    for row in range(grid.height - 1, first + 1, -1):
        if not lone[row]:
            break
        if any(map(is_caption, _lines(grid, row))):
            last = row
    top = grid.ys[first]
    lone_lines = sum(1 for _ in takewhile(lambda line: len(line.phrases) == 1, grid.lines))
    for upper, lower in pairwise(grid.lines[: 0 if grid.has_verticals else lone_lines + 1]):
        if lower.top - upper.bottom > 1.5 * lower.size:  # a running header, under a ruling of the page's own
            top = max(top, (upper.bottom + lower.top) / 2)
    return Box(grid.xs[0], top, grid.xs[-1], grid.ys[last])


def _lines(grid: Grid, row: int) -> list[TableLine]:
    return [line for line in grid.lines if grid.ys[row] < line.y < grid.ys[row + 1]]


def _is_title(lines: list[TableLine], grid: Grid) -> bool:
    words = sum(word_count(phrase) for line in lines for phrase in line.phrases)
    is_large = any(line.size > _TITLE_SCALE * text_size(grid.lines) for line in lines)
    return any(map(is_caption, lines)) or words > _MAX_HEADING_WORDS or is_large
