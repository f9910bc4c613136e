"""Lay a grid over the words in an area, from its rules where it has them and from white space where not."""

from bisect import bisect_left
from collections import Counter
from itertools import pairwise

from docsluice.model import Box
from docsluice.readers.pdf.page import Word
from docsluice.readers.pdf.tables.cells import cells_of_row, compact, merge_down
from docsluice.readers.pdf.tables.columns import find_gutters, place
from docsluice.readers.pdf.tables.grid import Grid, Row
from docsluice.readers.pdf.tables.header import count_header_lines, count_header_rows, spread_headings
from docsluice.readers.pdf.tables.lines import Line, lines_of, words_in
from docsluice.readers.pdf.tables.rows import holds_records, split_rows
from docsluice.readers.pdf.tables.ruling import SNAP, Rule, Ruling, between
from docsluice.readers.pdf.tables.wrapping import Widths, column_widths

# Graph paper with a few words on it is no table, and would cost far more than its words do.
_MAX_SLOTS_PER_WORD = 40


def build_grid(box: Box, words: list[Word], ruling: Ruling) -> Grid | None:
    """Return None if the words in the box do not make two columns."""
    left, top, right, bottom = box
    words = words_in(words, box)
    if len(words) < 2:
        return None
    ruling = _with_open_floors(ruling.within(box))
    walls = sorted({rule.at for rule in ruling.down if left + SNAP < rule.at < right - SNAP})
    floors = _floors(box, words, ruling)
    if (len(walls) + 1) * len(floors) > _MAX_SLOTS_PER_WORD * len(words):
        return None
    bands = _bands(floors, words, ruling)
    lines = [line for band in bands for line in band.lines]
    gutters = find_gutters(lines, walls) if lines else []
    if not gutters:
        return None
    for band in bands:
        band.lines = place(band.lines, gutters)
    lines = [line for band in bands for line in band.lines]
    xs = [left, *(gutter.x for gutter in gutters), right]
    walled = 2 * len(walls) > len(gutters)
    header = 0
    if not walled:
        dividers = [rule.at for rule in ruling.across if rule.start < xs[1] - SNAP and rule.end > xs[-2] + SNAP]
        header = count_header_lines(lines, dividers)
        spread_headings(lines[:header], xs, ruling.across)
    rows = _rows(bands, lines[:header], column_widths(lines), walled)
    ys = [top, *(row.top for row in rows[1:]), bottom]
    header_rows = sum(row.top < lines[header - 1].y for row in rows) if header else -1
    cells = [
        cells_of_row(number, row, gutters, ruling, heading=bool(walls) and not number)
        for number, row in enumerate(rows)
    ]
    grid = Grid(xs, ys, merge_down(cells, xs, ys, ruling, header_rows), lines, gutters, walled)
    compact(grid)
    grid.header_rows = sum(y < lines[header - 1].y for y in grid.ys) if header else count_header_rows(grid)
    return grid


def _with_open_floors(ruling: Ruling) -> Ruling:
    """Upright rules that start together part two rows, even with no line across. Add a rule of no length there."""
    ends = Counter(round(y) for wall in ruling.down if wall.end - wall.start > 4 * SNAP for y in (wall.start, wall.end))
    open_floors = [
        y for y, count in ends.items() if count > 1 and not between(ruling.across, y - 2 * SNAP, y + 2 * SNAP)
    ]
    return Ruling(sorted([*ruling.across, *(Rule(y, 0, 0) for y in open_floors)]), ruling.down)


def _floors(box: Box, words: list[Word], ruling: Ruling) -> list[float]:
    """The heights at which rules part rows, with the top and bottom of the area."""
    left, top, right, bottom = box
    inner = between(ruling.across, top + SNAP, bottom - SNAP)
    floors = {at for at, start, end in inner if end - start > 0.8 * (right - left)}
    floors |= {rule.at for rule in inner if rule.at not in floors and not _is_underline(rule, words, ruling)}
    return [top, *sorted(floors), bottom]


def _is_underline(rule: Rule, words: list[Word], ruling: Ruling) -> bool:
    ends = [between(ruling.down, x - SNAP, x + SNAP) for x in (rule.start, rule.end)]
    if all(any(wall.start - SNAP <= rule.at <= wall.end + SNAP for wall in walls) for walls in ends):
        return False
    at, start, end = rule
    over = [word for word in words if word.top < at < word.bottom + 1 and word.right > start and word.left < end]
    return sum(word.right - word.left for word in over) > 0.7 * (end - start)


def _bands(floors: list[float], words: list[Word], ruling: Ruling) -> list[Row]:
    held: list[list[Word]] = [[] for _ in floors[1:]]
    inner = floors[1:-1]
    for word in words:
        held[bisect_left(inner, word.y)].append(word)
    return [Row(*edges, lines_of(band, ruling.down)) for edges, band in zip(pairwise(floors), held, strict=True)]


def _rows(bands: list[Row], header: list[Line], widths: Widths, walled: bool) -> list[Row]:
    """Part the bands between rules where they hold more than one row. Each line of the header is a row for now."""
    header_end = header[-1].y if header else float("-inf")
    body = [len(band.lines) for band in bands if band.lines and band.lines[-1].y > header_end]
    rows = []
    for band in bands:
        groups = [[line] for line in band.lines if line.y <= header_end]
        lines = band.lines[len(groups) :]
        if len(lines) > 1 and ((len(body) < 3 and not walled) or holds_records(lines, widths)):
            groups += split_rows(lines, widths)
        elif len(lines) > max(2, 0.6 * sum(body)) and _are_records(parts := split_rows(lines, widths)):
            groups += parts
        elif lines:
            groups.append(lines)
        cuts = [(upper[-1].y + lower[0].y) / 2 for upper, lower in pairwise(groups)]
        edges = pairwise([band.top, *cuts, band.bottom])
        rows += [Row(top, bottom, group) for (top, bottom), group in zip(edges, groups or [[]], strict=True)]
    return rows


def _are_records(rows: list[list[Line]]) -> bool:
    """Whether most of the rows have a label and something beside it."""
    filled = [{phrase.first for line in row for phrase in line.phrases} for row in rows]
    return sum(0 in columns and len(columns) > 1 for columns in filled) >= max(3, 0.6 * len(rows))
