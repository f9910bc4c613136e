"""Cut rows into cells, and merge the cells that no rule parts."""

from bisect import bisect_left
from collections import Counter
from itertools import pairwise

from docsluice.layout.tables.columns import Gutter
from docsluice.layout.tables.grid import Grid, GridCell, Row
from docsluice.layout.tables.rulings import Rulings, passes


def cells_of_row(number: int, row: Row, gutters: list[Gutter], rulings: Rulings, has_verticals: bool) -> list[GridCell]:
    """A cell runs on where text crosses a gutter, and where a rule is missing and one text has the room to itself."""
    phrases = [phrase for line in row.lines for phrase in line.phrases]
    crossed = {column for phrase in phrases for column in range(phrase.first, phrase.last)}
    verticals = [
        gutter.ruled and passes(rulings.vertical, gutter.left, (row.top + row.bottom) / 2) for gutter in gutters
    ]
    heads_groups = number == 0 and any(verticals)
    rooms = [[GridCell(number, 0, 1, 1, [])]]
    owners = [rooms[0][0]]
    for column, (gutter, vertical) in enumerate(zip(gutters, verticals, strict=True)):
        if column in crossed and not vertical:
            rooms[-1][-1].columns += 1
        elif ((has_verticals and gutter.ruled) or heads_groups) and not vertical:
            rooms[-1].append(GridCell(number, column + 1, 1, 1, []))
        else:
            rooms.append([GridCell(number, column + 1, 1, 1, [])])
        owners.append(rooms[-1][-1])
    middles = [gutter.x for gutter in gutters]
    for phrase in phrases:
        column = min(max(bisect_left(middles, phrase.x), phrase.first), phrase.last) if crossed else phrase.first
        owners[column].words += phrase.words
    return [cell for room in rooms for cell in (_as_one(room) if len(room) > 1 else room)]


def merge_down(
    rows: list[list[GridCell]], xs: list[float], ys: list[float], rulings: Rulings, header: int
) -> list[GridCell]:
    """Merge down through the gaps in a rule, and through the first `header` rows, which are single lines of text."""
    ruled = {rule.at for rule in rulings.horizontal}

    def is_closed(edge: int, cell: GridCell) -> bool:
        middle = (xs[cell.column] + xs[cell.column + cell.columns]) / 2
        return edge in (0, len(rows)) or passes(rulings.horizontal, ys[edge], middle)

    stacks: list[list[GridCell]] = []
    above: dict[tuple[int, int], list[GridCell]] = {}
    for number, row in enumerate(rows):
        may_open = number < header or (number != header and ys[number] in ruled)
        here = {}
        for cell in row:
            stack = above.get((cell.column, cell.columns))
            if not stack or not may_open or is_closed(number, cell):
                stacks.append(stack := [])
            stack.append(cell)
            here[cell.column, cell.columns] = stack
        above = here
    cells = [stack[0] for stack in stacks if len(stack) == 1]
    for stack in stacks:
        if len(stack) > 1:
            top, end = stack[0], stack[-1].row + 1
            cells += _merged(stack, ys, boxed=is_closed(top.row, top) and is_closed(end, top), heading=end <= header)
    return sorted(cells, key=lambda cell: (cell.row, cell.column))


def compact(grid: Grid) -> None:
    """Drop the rows and columns in which no text starts, except the blank ones of a form."""
    size = grid.lines[0].size
    filled = [cell for cell in grid.cells if cell.words]
    covered = {row for cell in filled for row in range(cell.row, cell.row + cell.rows)}
    blank = {
        row for row, (top, bottom) in enumerate(pairwise(grid.ys)) if grid.has_verticals and bottom - top > 1.1 * size
    }
    rows = sorted({cell.row for cell in filled} | {row for row in blank - covered if row > filled[0].row})
    singles = Counter(cell.column for cell in grid.cells if grid.has_verticals and cell.columns == 1)
    wide = {column for column, (left, right) in enumerate(pairwise(grid.xs)) if right - left > 2 * size}
    columns = sorted(
        {cell.column for cell in filled} | {column for column in wide if singles[column] > 0.7 * grid.height}
    )
    cells = []
    for cell in grid.cells:
        row, column = bisect_left(rows, cell.row), bisect_left(columns, cell.column)
        height = bisect_left(rows, cell.row + cell.rows) - row
        width = bisect_left(columns, cell.column + cell.columns) - column
        if height and width:
            cells.append(GridCell(row, column, height, width, cell.words))
    grid.cells = sorted(cells, key=lambda cell: (cell.row, cell.column))
    grid.xs = [grid.xs[0], *(grid.xs[column] for column in columns[1:]), grid.xs[-1]]
    grid.ys = [grid.ys[0], *(grid.ys[row] for row in rows[1:]), grid.ys[-1]]


def _as_one(room: list[GridCell]) -> list[GridCell]:
    filled = [cell for cell in room if cell.words]
    if len(filled) > 1:
        return room
    return [
        GridCell(room[0].row, room[0].column, 1, sum(cell.columns for cell in room), filled[0].words if filled else [])
    ]


def _merged(stack: list[GridCell], ys: list[float], boxed: bool, heading: bool) -> list[GridCell]:
    texts: list[GridCell] = []
    for cell in stack:
        if cell.words and texts and _is_one_text(texts[-1], cell, ys[cell.row], heading or (boxed and len(stack) < 4)):
            texts[-1].words = texts[-1].words + cell.words
            texts[-1].rows = cell.row + 1 - texts[-1].row
        elif cell.words:
            texts.append(cell)
    if len(texts) <= 1 and (boxed or heading):
        return [GridCell(stack[0].row, stack[0].column, len(stack), stack[0].columns, texts[0].words if texts else [])]
    covered = {row for cell in texts for row in range(cell.row, cell.row + cell.rows)}
    return texts + [cell for cell in stack if cell.row not in covered]


def _is_one_text(upper: GridCell, lower: GridCell, edge: float, likely: bool) -> bool:
    last, first = upper.words[-1], lower.words[0]
    size = first.font.size
    if first.top - last.bottom > 0.8 * size or (upper.is_value and lower.is_value and not likely):
        return False
    astride = last.bottom > edge + 0.2 * size or first.top < edge - 0.2 * size
    return likely or astride or first.text[0].islower()
