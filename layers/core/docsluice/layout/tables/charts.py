"""Charts and diagrams have crossing lines and aligned labels too. These are the signs that give them away."""

import re
from collections import defaultdict
from itertools import pairwise

from docsluice.geometry import Box
from docsluice.layout.page import Page, Shape, Word
from docsluice.layout.tables.grid import Grid, GridCell
from docsluice.layout.tables.lines import text_size, words_in
from docsluice.layout.tables.prose import maths_share
from docsluice.layout.tables.rulings import SNAP, Rulings, between, is_coloured

_TICK = re.compile(r"[$€£¥]?(-?\d{1,12}(?:\.\d{1,6})?)[%kKM]?")
_MIN_TICKS = 4
_MAX_LABELS = 25


def is_chart(grid: Grid, page: Page, rulings: Rulings) -> bool:
    """A table may show one sign, such as bars behind its figures, but then its cells are well filled."""
    size = text_size(grid.lines)
    left, top, right, bottom = grid.box
    shapes = [shape for shape in page.shapes if _is_on(shape.box, grid.box) and (shape.stroked or is_coloured(shape))]
    curves = [shape for shape in shapes if _is_curve(shape, rulings, size)]
    around = words_in(page.words, Box(left - 5 * size, top - size, right + 5 * size, bottom + 2.5 * size))
    cells = [cell for cell in grid.cells if cell.words]
    density = len(cells) / (grid.height * grid.width)
    has_axis, has_bars = _has_axis(around), _has_bars(shapes, size)
    is_labelled = len(cells) > 0.25 * sum(len(cell.words) for cell in cells)
    is_pie = sum(shape.curved and _shorter_side(shape.box) > 3 * size for shape in curves) > 1 and density < 0.9
    is_geometry = len(cells) <= _MAX_LABELS and maths_share([word for cell in cells for word in cell.words]) > 0.4
    signs = has_axis + has_bars + is_geometry + (bool(curves) and (is_labelled or has_axis))
    return signs > 1 or is_pie or _are_on_gridlines(cells, rulings) or (signs == 1 and density < 0.75)


def is_diagram(grid: Grid, rulings: Rulings) -> bool:
    """Boxes joined by lines. Most of a table's level rules reach one of its sides, and most of a diagram's do not."""
    across = rulings.within(grid.box).horizontal
    left = min((rule.start for rule in across), default=0) + 2 * SNAP
    right = max((rule.end for rule in across), default=0) - 2 * SNAP
    reaching = {rule.at for rule in across if rule.start < left or rule.end > right}
    return len(reaching) < 0.6 * len({rule.at for rule in across})


def _are_on_gridlines(cells: list[GridCell], rulings: Rulings) -> bool:
    """A chart sets its numbers wherever they fall, even across a line."""
    if len(cells) > _MAX_LABELS:
        return False
    struck = 0
    for word in (cell.words[0] for cell in cells if cell.is_value):
        size = word.font.size
        through = between(rulings.horizontal, word.y - 0.25 * size, word.y + 0.25 * size)
        struck += any(rule.start < word.left - size and rule.end > word.right + size for rule in through)
    return struck > 0.2 * len(cells)


def _is_on(box: Box, area: Box) -> bool:
    """Whether a shape lies on the area without being its frame or background."""
    left, top, right, bottom = area
    if box[2] <= left or box[0] >= right or box[3] <= top or box[1] >= bottom:
        return False
    return box[0] > left + SNAP or box[2] < right - SNAP


def _shorter_side(box: Box) -> float:
    return min(box[2] - box[0], box[3] - box[1])


def _is_curve(shape: Shape, rulings: Rulings, size: float) -> bool:
    """Anything sizeable that is no rectangle."""
    left, top, right, bottom = shape.box
    if _shorter_side(shape.box) < size or max(right - left, bottom - top) < 3 * size:
        return False
    edges = [rule for y in (top, bottom) for rule in between(rulings.horizontal, y - SNAP, y + SNAP)]
    has_edge = any(rule.start < left + size and rule.end > right - size for rule in edges)
    return (shape.curved or not shape.fill) and not has_edge


def _has_bars(shapes: list[Shape], size: float) -> bool:
    """Fills of one colour and thickness, side by side, no two at one place and most of different lengths."""
    series: dict[tuple[str, bool, int], list[tuple[int, int]]] = defaultdict(list)
    for (left, top, right, bottom), fill, _, _ in shapes:
        if fill and right - left > SNAP:
            series[fill, True, round((right - left) / 2)].append((round(left), round((bottom - top) / 2)))
        if fill and bottom - top > SNAP:
            series[fill, False, round((bottom - top) / 2)].append((round(top), round((right - left) / 2)))
    for bars in series.values():
        places, lengths = {place for place, _ in bars}, {length for _, length in bars if 2 * length > SNAP}
        if len(places) == len(set(bars)) and len(lengths) >= max(3, len(places) / 2) and max(lengths) > size:
            return True
    return False


def _has_axis(words: list[Word]) -> bool:
    """Evenly spaced numbers that step through zero or its multiples, rising to the right or up the page."""
    upright, level = defaultdict(list), defaultdict(list)
    for word in words:
        if tick := _TICK.fullmatch(word.text.replace(",", "").replace("−", "-")):
            upright[round(word.right / 4)].append((-word.y, float(tick[1])))
            level[round(word.y / 2)].append((word.x, float(tick[1])))
    return any(_is_scale(sorted(ticks), from_zero=False) for ticks in upright.values()) or any(
        _is_scale(sorted(ticks), from_zero=True) for ticks in level.values()
    )


def _is_scale(ticks: list[tuple[float, float]], from_zero: bool) -> bool:
    """A table's columns may be headed 10, 20, 30, and its rows may count the years down."""
    if len(ticks) < _MIN_TICKS or (from_zero and all(value for _, value in ticks)) or 1900 < ticks[0][1] < 2100:
        return False
    steps = [(far - near, high - low) for (near, low), (far, high) in pairwise(ticks)]
    space, step = sorted(steps)[len(steps) // 2]
    even = sum(abs(its_space - space) < 2 and abs(its_step - step) < 1e-6 for its_space, its_step in steps)
    return step > 0 and even >= max(_MIN_TICKS - 1, 0.7 * len(steps))
