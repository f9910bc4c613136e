"""The lines that a reader sees on a page: strokes, thin bars and the edges of shading."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, product
from math import inf
from operator import itemgetter
from typing import NamedTuple

from docsluice.geometry import Box, holds
from docsluice.layout.page import Page, Shape

SNAP = 3.0
"""Lines this close are one line, and a line that stops this short of another meets it."""
_WHITE = "ffffffff"
_CLEAR = "00"
_MAX_PADDING = 8
_MAX_BREAK = 13
_TILES = 24  # shades are looked up by tiles, this many to the side of the page

_Piece = tuple[float, float, float]  # a rule, as a plain tuple: a page may have tens of thousands


class Ruling(NamedTuple):
    """A level line at height `at`, or an upright one `at` from the left."""

    at: float
    start: float
    end: float


class Rulings(NamedTuple):
    """Both lists are sorted, and rules in line with each other have the very same `at`."""

    horizontal: list[Ruling]
    vertical: list[Ruling]
    drawn: Sequence[Ruling] = ()
    """The verticals that are strokes or bars, and not just the edges of shading."""

    def within(self, box: Box) -> "Rulings":
        left, top, right, bottom = box
        return Rulings(
            _clipped(self.horizontal, top, bottom, left, right), _clipped(self.vertical, left, right, top, bottom)
        )


def rulings_of(page: Page) -> Rulings:
    fills = [shape for shape in page.shapes if shape.fill and not shape.curved and not shape.fill.startswith(_CLEAR)]
    shades = [
        shape for shape in fills if is_coloured(shape) and not (_is_thin(shape.box) or _is_backdrop(shape.box, page))
    ]
    tints = {shade.fill for shade in shades if shade.fill and min(shade.fill[2::2]) > "9"}
    if len(tints) == len({shade.fill for shade in shades}):
        tints.add(_WHITE)  # which shows only on a dark shade
    bars = [shape for shape in fills if _is_thin(shape.box)]
    lines = [
        *(rule.box for rule in page.rulings if rule.stroked),
        *(bar.box for bar in bars if bar.fill not in tints),
        *_bars_in_one_path([rule for rule in page.rulings if is_coloured(rule) and rule.fill not in tints]),
    ]
    drawn = _upright(lines)
    lines += [bar.box for bar in bars if bar.fill in tints]
    lines += _edges_of_shading(shades, _upright(lines), page) if shades else ()
    return Rulings(_level(lines), _upright(lines), drawn)


def is_coloured(shape: Shape) -> bool:
    return bool(shape.fill and not shape.fill.startswith(_CLEAR) and shape.fill != _WHITE)


def _joined(pieces: Iterable[_Piece]) -> list[Ruling]:
    """Make one rule of the pieces, dashes and doubled strokes that draw it."""
    lines: list[list[_Piece]] = []
    first = last = -inf
    for piece in sorted(set(pieces)):
        at = piece[0]
        if at - first > (2 * SNAP if at - last < 1 else SNAP):
            lines.append([])
            first = at
        lines[-1].append(piece)
        last = at
    rules: list[Ruling] = []
    for line in lines:
        at = max(line, key=lambda piece: piece[2] - piece[1])[0]
        runs: list[list[float]] = []
        for _, start, end in sorted(line, key=itemgetter(1)):
            if not runs or start > runs[-1][1] + SNAP:
                runs.append([start, end])
            elif end > runs[-1][1]:
                runs[-1][1] = end
        rules += [Ruling(at, start, end) for start, end in runs if end - start > 2 * SNAP]
    return rules


def bridged(horizontals: list[Ruling]) -> list[Ruling]:
    """Accounts break each rule between their columns. Return the rules that such pieces make together."""
    lines: list[list[Ruling]] = []
    for rule in horizontals:
        if not lines or rule.at != lines[-1][-1].at or rule.start - lines[-1][-1].end > _MAX_BREAK:
            lines.append([])
        lines[-1].append(rule)
    return [Ruling(line[0].at, line[0].start, line[-1].end) for line in lines]


def between(rules: Sequence[Ruling], low: float, high: float) -> Sequence[Ruling]:
    return rules[bisect_left(rules, (low,)) : bisect_right(rules, (high, inf))]


def passes(rules: list[Ruling], at: float, point: float) -> bool:
    """Whether a rule on the line `at` runs through the point."""
    index = bisect_right(rules, (at, point)) - 1
    return index >= 0 and rules[index].at == at and point <= rules[index].end


def _level(boxes: list[Box]) -> list[Ruling]:
    return _joined(((y0 + y1) / 2, x0, x1) for x0, y0, x1, y1 in boxes if x1 - x0 > y1 - y0)


def _upright(boxes: list[Box]) -> list[Ruling]:
    return _joined(((x0 + x1) / 2, y0, y1) for x0, y0, x1, y1 in boxes if x1 - x0 < y1 - y0)


def _clipped(rules: list[Ruling], low: float, high: float, start: float, end: float) -> list[Ruling]:
    near = between(rules, low - SNAP, high + SNAP)
    return [rule for rule in near if min(rule.end, end) - max(rule.start, start) > SNAP]


def _is_thin(box: Box) -> bool:
    left, top, right, bottom = box
    return min(right - left, bottom - top) <= SNAP


def _is_backdrop(box: Box, page: Page) -> bool:
    """Whether a shade runs from one edge of the page to the other, as its design does and no cell."""
    return (box.top < 1 and box.bottom > page.height - 1) or (box.left < 1 and box.right > page.width - 1)


def _bars_in_one_path(edges: list[Shape]) -> Iterator[Box]:
    """A whole grid may be one filled path. Its bars show only as two long edges close together."""
    alike = defaultdict(list)
    for (left, top, right, bottom), fill, _, _ in edges:
        level = right - left > bottom - top
        at, start, end = (top, left, right) if level else (left, top, bottom)
        alike[fill, level, round(start), round(end)].append(at)
    for (_, level, start, end), places in alike.items():
        for near, far in pairwise(sorted(places)):
            if 0.2 < far - near < 2 and end - start > 2 * SNAP:
                yield Box(start, near, end, far) if level else Box(near, start, far, end)


def _edges_of_shading(shades: list[Shape], verticals: list[Ruling], page: Page) -> Iterator[Box]:
    """Word shades a cell and then each line in it, so an edge counts only where the colour changes."""
    side = max(page.width, page.height) / _TILES
    tiles = defaultdict(list)
    for box, fill, _, _ in shades:
        first_x, first_y, last_x, last_y = (int(min(max(edge / side, 0), _TILES)) for edge in box)
        for column, row in product(range(first_x, last_x + 1), range(first_y, last_y + 1)):
            tiles[fill, column, row].append(box)
    for box, fill, _, _ in shades:
        if not _is_inset(box, verticals):
            for edge, x, y in _edges(box):
                if not any(holds(other, x, y) for other in tiles.get((fill, int(x / side), int(y / side)), ())):
                    yield edge


def _edges(box: Box) -> Iterator[tuple[Box, float, float]]:
    """Each edge, with a point just outside it."""
    left, top, right, bottom = box
    yield Box(left, top, right, top), (left + right) / 2, top - 0.3
    yield Box(left, bottom, right, bottom), (left + right) / 2, bottom + 0.3
    yield Box(left, top, left, bottom), left - 0.3, (top + bottom) / 2
    yield Box(right, top, right, bottom), right + 0.3, (top + bottom) / 2


def _is_inset(box: Box, verticals: list[Ruling]) -> bool:
    """A shaded paragraph inside a ruled cell."""
    left, top, right, bottom = box
    sides = between(verticals, left - _MAX_PADDING, left - SNAP), between(verticals, right + SNAP, right + _MAX_PADDING)
    return all(any(vertical.start < (top + bottom) / 2 < vertical.end for vertical in side) for side in sides)
