"""Extend an area to the rows and columns of its table that lie outside it."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from statistics import median

from docsluice.conventions.amounts import is_value
from docsluice.geometry import Box, enclosing_box
from docsluice.layout.page import Font, Word, bounds
from docsluice.layout.tables.columns import place
from docsluice.layout.tables.grid import Grid
from docsluice.layout.tables.lines import (
    Phrase,
    TableLine,
    is_flush,
    line_of,
    text_size,
    word_rows,
    words_in,
)
from docsluice.layout.tables.prose import interrupts
from docsluice.layout.tables.rulings import Rulings, between
from docsluice.markup.scripts import UNSPACED

_MAX_LINES_PAST_A_RULE = 4


def widened(box: Box, tabbed: list[Box], words: list[Word]) -> Box:
    """Rules may cover only the figures, and leave out the labels that are written on the same lines."""
    left, top, right, bottom = box
    level = [line for line in tabbed if top < (line[1] + line[3]) / 2 < bottom and line[0] < right and line[2] > left]
    longer = [line for line in level if line[0] < left - 10 or line[2] > right + 10]
    if 2 * len(longer) <= len(level):
        return box
    # One line is enough if it is a total, with a rule above and below its figures.
    if len(longer) < 2 and not _are_figures(words_in(words, box)):
        return box
    far_left, _, far_right, _ = enclosing_box([box, *longer])
    beside = [w for w in words if top < w.y < bottom and (far_left <= w.x < left or right < w.x <= far_right)]
    is_prose = sum(word.text[0].islower() for word in beside) > 3.5 * len(longer)
    return Box(far_left, top, far_right, bottom) if len(beside) >= len(longer) and not is_prose else box


def _are_figures(words: list[Word]) -> bool:
    return sum(is_value(word.text) for word in words) >= max(len(words) / 2, 2)


def lengthened(grid: Grid, words: list[Word], rulings: Rulings) -> Box:
    """Take in the lines above and below for as long as they keep to the grid's columns."""
    left, top, right, bottom = grid.box
    size = text_size(grid.lines)
    start, end = left - 8 * size, right + 8 * size
    near = [(word, word.y) for word in words if word.right > start and word.left < end]
    taken: list[TableLine] = []
    for edge, upward in ((top, True), (bottom, False)):
        outside = [(word, y) for word, y in near if (y < top if upward else y > bottom)]
        ruled = any(
            rule.end - rule.start > 0.8 * (right - left) for rule in between(rulings.horizontal, edge - 4, edge + 4)
        )
        reach = (1.8 if ruled and (grid.has_verticals or not upward) else 4) * size
        if any(abs(y - edge) < reach for _, y in outside):
            lines = _fitting(_unbroken([word for word, _ in outside], grid, upward), grid, upward, ruled)
            if not ruled or _outweigh_a_rule(lines, grid, upward):
                taken += lines
    return enclosing_box([grid.box, *(bounds(line.words) for line in taken)])


def _title_looks(grid: Grid) -> set[tuple[Font, int]]:
    return {_look(line) for line in grid.lines if len(line.phrases) == 1 and line.phrases[0].last == 0}


def _look(line: TableLine) -> tuple[Font, int]:
    word = line.phrases[0].words[0]
    return word.font, round(word.left)


def _unbroken(words: list[Word], grid: Grid, upward: bool) -> Iterator[TableLine]:
    """The lines going away from the grid, placed in its columns, as far as the first prose or caption."""
    left, _, right, _ = grid.box
    rows = word_rows(words)
    for line in filter(None, map(line_of, reversed(rows) if upward else rows)):
        line.phrases = [p for p in line.phrases if p.right > left - line.size and p.left < right + line.size]
        if line.phrases and interrupts(line, left, right):
            return
        if line.phrases:
            yield from place([line], grid.gutters)


def _fitting(lines: Iterator[TableLine], grid: Grid, upward: bool, ruled: bool) -> list[TableLine]:
    """A line with one phrase counts only if a fuller one follows soon, or if it hangs on the line before."""
    left, top, right, bottom = grid.box
    size = text_size(grid.lines)
    reach = max([1.8 * size, *(lower.top - upper.bottom + 1 for upper, lower in pairwise(grid.lines))])
    before = grid.lines[0 if upward else -1]
    if ruled:
        before = replace(before, top=top, bottom=bottom)
    titles = _title_looks(grid)
    taken: list[TableLine] = []
    doubtful: list[TableLine] = []
    for line in lines:
        gap = before.top - line.bottom if upward else line.top - before.bottom
        first = line.phrases[0]
        is_full = len(line.phrases) + (upward and first.first == 1) == grid.width > 2
        strays = first.left < left - 6 * size or line.phrases[-1].right > right + 6 * size
        spans = first.first == 0 < first.last if upward else any(phrase.first < phrase.last for phrase in line.phrases)
        if (
            gap > reach + (is_full or _look(line) in titles) * size
            or (strays and not is_full)
            or spans
            or len(doubtful) > 2
            or line.size > 1.4 * size
        ):
            break
        doubtful.append(line)
        is_close = len(doubtful) == 1 and gap < 0.6 * size
        is_wrapped = is_close and first.last == 0 and gap < _padding(grid) - 0.4 * size and (taken or not ruled)
        hangs_on = is_wrapped or (is_close and _hangs_on(first, before, grid, upward))
        if len(line.phrases) > 1 or hangs_on or is_flush(first, grid.lines):
            taken += doubtful
            doubtful = []
        before = line
    return taken


def _padding(grid: Grid) -> float:
    """The usual space between the text of one row and that of the next."""
    gaps = [
        lower.top - upper.bottom
        for upper, lower in pairwise(grid.lines)
        if bisect_left(grid.ys, upper.y) != bisect_left(grid.ys, lower.y)
    ]
    return median(gaps or [0])


def _outweigh_a_rule(lines: list[TableLine], grid: Grid, upward: bool) -> bool:
    """A rule usually ends its table. What lies past it must look like a header, a total, a row or the rest of one."""
    if lines and not grid.has_verticals and all(is_flush(line.phrases[-1], grid.lines) for line in lines[:2]):
        return True
    if not any(len(line.phrases) > 1 for line in lines[:3]):
        return False
    if len(lines) > _MAX_LINES_PAST_A_RULE and grid.has_verticals and (upward or grid.height > 2):
        return False
    filled = len({phrase.first for line in lines[:3] for phrase in line.phrases})
    is_whole = filled >= grid.width - upward and (grid.width > 2 or not grid.has_verticals)
    is_total = not upward and lines[0].phrases[-1].is_value and lines[0].phrases[-1].last == len(grid.gutters)
    has_label = any(line.phrases[0].first == 0 for line in lines[:2])
    is_wanted = not grid.header_rows if upward else has_label and not grid.has_verticals
    return is_whole or is_total or (is_wanted and 2 * filled > grid.width)


def _hangs_on(phrase: Phrase, before: TableLine, grid: Grid, upward: bool) -> bool:
    """Whether a lone phrase is the top of a heading, not a centred title, or the end of a wrapped cell."""
    left, _, right, _ = grid.box
    if upward:
        is_centred = abs(phrase.x - (left + right) / 2) < 0.04 * (right - left)
        is_stacked = phrase.first == phrase.last and before.top - phrase.words[0].bottom < 0.3 * before.size
        return phrase.first > 0 and (is_stacked or not is_centred) and not phrase.text[0].islower()
    label = before.phrases[0]
    is_rest_of_label = label.first == 0 and label.right >= phrase.right and bool(UNSPACED.match(phrase.text))
    return phrase.first > 0 or phrase.text[0].islower() or is_rest_of_label
