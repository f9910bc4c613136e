"""Lay a grid over the words in an area, from its rules where it has them and from white space where not."""

from bisect import bisect_left
from collections import Counter
from itertools import pairwise
from operator import attrgetter

from docsluice.geometry import Box
from docsluice.layout.page import Word
from docsluice.layout.tables.cells import cells_of_row, compact, merge_down
from docsluice.layout.tables.columns import find_gutters, place
from docsluice.layout.tables.grid import Grid, Row
from docsluice.layout.tables.header import count_header_lines, count_header_rows
from docsluice.layout.tables.lines import TableLine, lines_of, words_in
from docsluice.layout.tables.rows import holds_records, rejoined_as_drawn, split_rows
from docsluice.layout.tables.rulings import SNAP, Ruling, Rulings, between
from docsluice.layout.tables.spans import spread_headings
from docsluice.layout.tables.wrapping import Widths, column_widths

# Graph paper with a few words on it is no table, and would cost far more than its words do.
_MAX_SLOTS_PER_WORD = 40
_MAX_WRAPPED_LINES = 3


def build_grid(box: Box, words: list[Word], rulings: Rulings) -> Grid | None:
    """Return None if the words in the box do not make two columns."""
    left, top, right, bottom = box
    words = words_in(words, box)
    if len(words) < 2:
        return None
    rulings = _with_open_floors(rulings.within(box))
    verticals = sorted({rule.at for rule in between(rulings.vertical, left + SNAP, right - SNAP)})
    floors = _floors(box, words, rulings)
    if (len(verticals) + 1) * len(floors) > _MAX_SLOTS_PER_WORD * len(words):
        return None
    bands = _bands(floors, words, rulings)
    gutters = find_gutters([line for band in bands for line in band.lines], verticals)
    if not gutters:
        return None
    for band in bands:
        band.lines = place(band.lines, gutters)
    lines = [line for band in bands for line in band.lines]
    xs = [left, *(gutter.x for gutter in gutters), right]
    has_verticals = 2 * len(verticals) > len(gutters)
    header = [] if has_verticals else lines[: count_header_lines(lines, xs, rulings.horizontal)]
    spread_headings(header, gutters, lines[len(header) :], rulings.horizontal)
    header_end = header[-1].y if header else top
    rows = _rows(bands, header_end, column_widths(lines, gutters[0].right - gutters[0].left), has_verticals, words)
    ys = [top, *(row.top for row in rows[1:]), bottom]
    cells = [cells_of_row(number, row, gutters, rulings, has_verticals) for number, row in enumerate(rows)]
    grid = Grid(xs, ys, merge_down(cells, xs, ys, rulings, bisect_left(ys, header_end)), lines, gutters, has_verticals)
    compact(grid)
    grid.header_rows = min(bisect_left(grid.ys, header_end), grid.height) or count_header_rows(grid)
    return grid


def _with_open_floors(rulings: Rulings) -> Rulings:
    """Upright rules that start together part two rows, even with no line across. Add a rule of no length there."""
    ends = Counter(
        round(y)
        for vertical in rulings.vertical
        if vertical.end - vertical.start > 4 * SNAP
        for y in (vertical.start, vertical.end)
    )
    open_floors = [
        y for y, count in ends.items() if count > 1 and not between(rulings.horizontal, y - 2 * SNAP, y + 2 * SNAP)
    ]
    return Rulings(sorted([*rulings.horizontal, *(Ruling(y, 0, 0) for y in open_floors)]), rulings.vertical)


def _floors(box: Box, words: list[Word], rulings: Rulings) -> list[float]:
    """The heights at which rules part rows, with the top and bottom of the area."""
    left, top, right, bottom = box
    by_foot = sorted(words, key=attrgetter("bottom"))
    floors = set()
    for rule in between(rulings.horizontal, top + SNAP, bottom - SNAP):
        if rule.at not in floors and (
            rule.end - rule.start > 0.8 * (right - left) or not _is_underline(rule, by_foot, rulings)
        ):
            floors.add(rule.at)
    return [top, *sorted(floors), bottom]


def _is_underline(rule: Ruling, by_foot: list[Word], rulings: Rulings) -> bool:
    at, start, end = rule
    ends = [between(rulings.vertical, x - SNAP, x + SNAP) for x in (start, end)]
    if all(any(vertical.start - SNAP <= at <= vertical.end + SNAP for vertical in verticals) for verticals in ends):
        return False
    first, last = (bisect_left(by_foot, y, key=attrgetter("bottom")) for y in (at - 1, at + 2 * SNAP))
    over = [word for word in by_foot[first:last] if word.top < at and word.right > start and word.left < end]
    return sum(word.right - word.left for word in over) > 0.7 * (end - start)


def _bands(floors: list[float], words: list[Word], rulings: Rulings) -> list[Row]:
    held: list[list[Word]] = [[] for _ in floors[1:]]
    inner = floors[1:-1]
    for word in words:
        held[bisect_left(inner, word.y)].append(word)
    return [Row(*edges, lines_of(band, rulings.vertical)) for edges, band in zip(pairwise(floors), held, strict=True)]


def _rows(bands: list[Row], header_end: float, widths: Widths, has_verticals: bool, words: list[Word]) -> list[Row]:
    """Part the bands between rules where they hold more than one row. Each line of the header is a row for now."""
    body = [len(band.lines) for band in bands if band.lines and band.lines[-1].y > header_end]
    lacks_rules = not has_verticals and (len(body) < 2 or (len(body) == 2 and max(body) > _MAX_WRAPPED_LINES))
    order = {id(word): index for index, word in enumerate(words)}
    rows = []
    for band in bands:
        groups = [[line] for line in band.lines if line.y <= header_end]
        lines = band.lines[len(groups) :]
        if len(lines) > 1 and (lacks_rules or holds_records(lines, widths)):
            groups += rejoined_as_drawn(split_rows(lines, widths), order)
        elif len(lines) > max(2, 0.6 * sum(body)) and _are_records(parts := split_rows(lines, widths)):
            groups += rejoined_as_drawn(parts, order)
        elif lines:
            groups.append(lines)
        cuts = [(upper[-1].y + lower[0].y) / 2 for upper, lower in pairwise(groups)]
        edges = pairwise([band.top, *cuts, band.bottom])
        rows += [Row(top, bottom, group) for (top, bottom), group in zip(edges, groups or [[]], strict=True)]
    return rows


def _are_records(rows: list[list[TableLine]]) -> bool:
    """Whether most of the rows have a label and something beside it."""
    filled = [{phrase.first for line in row for phrase in line.phrases} for row in rows]
    return sum(0 in columns and len(columns) > 1 for columns in filled) >= max(3, 0.6 * len(rows))
