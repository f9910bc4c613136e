"""Areas between level rules of one length, as books and reports rule their tables."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import pairwise

from docsluice.geometry import Box
from docsluice.layout.page import Word
from docsluice.layout.tables.header import is_figure
from docsluice.layout.tables.lines import TableLine, lines_of
from docsluice.layout.tables.prose import interrupts, is_caption
from docsluice.layout.tables.rulings import SNAP, Ruling, bridged

_MIN_LENGTH = 60
_MAX_EMPTY_BAND = 12


def stacks(horizontals: list[Ruling]) -> list[list[Ruling]]:
    """Group rules that start and end alike, each group from the top down, the widest first."""
    long = [rule for rule in sorted({*horizontals, *bridged(horizontals)}) if rule.end - rule.start > _MIN_LENGTH]
    groups = [
        sorted(group)
        for flush_left in _clusters(long, lambda rule: rule.start)
        for group in _clusters(flush_left, lambda rule: rule.end)
        if len(group) > 1
    ]
    return sorted(groups, key=lambda group: group[0].start - group[0].end)


def _clusters(rules: list[Ruling], place: Callable[[Ruling], float]) -> list[list[Ruling]]:
    clusters: list[list[Ruling]] = []
    for rule in sorted(rules, key=place):
        if not clusters or place(rule) - place(clusters[-1][-1]) > SNAP:
            clusters.append([])
        clusters[-1].append(rule)
    return clusters


def areas_between(stack: list[Ruling], words: list[Word]) -> Iterator[Box]:
    """Yield each run of bands that hold columns of text, not prose or a caption."""
    left, right = min(rule.start for rule in stack), max(rule.end for rule in stack)
    bands = _lines_between(stack, [word for word in words if word.right > left and word.left < right])
    top = bottom = None
    for (upper, lower), (lines, following) in zip(pairwise(stack), pairwise([*bands, []]), strict=True):
        if not _belongs(lines, Box(left, upper.at, right, lower.at), following):
            if top and bottom:
                yield Box(left, top.at, right, bottom.at)
            top = bottom = None
        elif any(len(line.phrases) > 1 for line in lines):
            top, bottom = top or upper, lower
        elif bottom and len(lines) > 1 and all(line.phrases[0].right < (left + right) / 2 for line in lines):
            bottom = lower  # labels with nothing beside them
        elif lines and not top and lines[0].top - upper.at < lines[0].size and len(lines) == 1:
            top = upper
    if top and bottom:
        yield Box(left, top.at, right, bottom.at)


def _lines_between(stack: list[Ruling], words: list[Word]) -> list[list[TableLine]]:
    heights = [rule.at for rule in stack]
    bands: list[list[Word]] = [[] for _ in range(len(stack) + 1)]
    for word in words:
        bands[bisect_right(heights, word.y)].append(word)
    return [lines_of(band) for band in bands[1:-1]]


def _belongs(lines: list[TableLine], band: Box, following: list[TableLine]) -> bool:
    """A title with room around it heads a new table, unless figures follow it at once."""
    left, top, right, bottom = band
    if not lines:
        return bottom - top < _MAX_EMPTY_BAND
    size = lines[0].size
    edges = [top, *(edge for line in lines for edge in (line.top, line.bottom)), bottom]
    has_void = any(below - above > 7 * size for above, below in pairwise(edges))
    overhangs = any(line.phrases[0].left < left - size or line.phrases[-1].right > right + size for line in lines)
    is_title = (
        len(lines) < 3
        and all(len(line.phrases) == 1 for line in lines)
        and bottom - top > (1.5 + 1.3 * len(lines)) * size
        and not any(is_figure(phrase) for line in following[:1] for phrase in line.phrases[1:])
    )
    is_prose = 6 * sum(interrupts(line, left, right) for line in lines) >= len(lines)
    return not (
        has_void
        or overhangs
        or is_title
        or is_prose
        or any(is_caption(line) and (line in (lines[0], lines[-1]) or len(line.phrases) == 1) for line in lines)
    )
