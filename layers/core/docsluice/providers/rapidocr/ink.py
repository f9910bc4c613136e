"""What the pixels show and the models miss: a table's rules, narrow gutters, bullets and bold type."""

from collections.abc import Iterator
from itertools import pairwise
from typing import TypeAlias

import cv2
import numpy
from numpy.typing import NDArray

from docsluice.geometry import Box, holds
from docsluice.providers.rapidocr.models import Quad

Grey: TypeAlias = NDArray[numpy.uint8]

_RULE_CONTRAST = 25
_INK_CONTRAST = 60
_COLUMN_LINES = 5


def find_rules(grey: Grey, line_height: float) -> list[Box]:
    """Return the thin, dark, level or upright strokes that are longer than a letter."""
    thickest, shortest = max(round(line_height / 4), 3), max(round(line_height * 1.2), 8)
    thin = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, numpy.ones((thickest, thickest), "uint8")) > _RULE_CONTRAST
    rules = []
    for wobble, run in (((2, 1), (1, 2 * shortest)), ((1, 2), (shortest, 1))):
        widened = cv2.dilate(thin.astype("uint8"), numpy.ones(wobble, "uint8"))
        strokes = cv2.morphologyEx(widened, cv2.MORPH_OPEN, numpy.ones(run, "uint8"))
        _, *found = cv2.connectedComponentsWithStats(strokes)[2].tolist()  # the first is the paper
        rules += [Box(left, top, left + width, top + height) for left, top, width, height, _ in found]
    return rules


def split_at_gutters(quads: list[Quad], grey: Grey, line_height: float) -> list[Quad]:
    """The detector runs on into the next column where two lines are level and the gutter is narrow."""
    ink = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, numpy.ones((2, 2), "uint8")) > _INK_CONTRAST
    pieces = []
    for quad in quads:
        left, top, right, bottom = quad.box
        cuts = [x for x in _gutters(quad.box, ink, round(line_height)) if right - x > line_height]
        if cuts and cuts[0] - left < 3 * line_height:
            # Either a list's marker, which stays, or the end of the line before, which has it already.
            first = cuts.pop(0)
            if sum(holds(other.box, (left + first) / 2, (top + bottom) / 2) for other in quads) > 1:
                left = first
        edges = pairwise([left, *cuts, right])
        is_whole = not cuts and left == quad.box[0]
        pieces += [quad] if is_whole else [Quad((a, top), (b, top), (b, bottom), (a, bottom)) for a, b in edges]
    return pieces


def stroke_width(box: Box, grey: Grey) -> float:
    """How thick a line's letters are drawn, in pixels: a stroke's area is its width times half its outline."""
    contrast = _contrast(box, grey)
    if min(contrast.shape) < 2:
        return 0
    ink = numpy.minimum(contrast, numpy.percentile(contrast, 98))
    ink = numpy.maximum(ink - 0.15 * ink.max(), 0)  # the paper's grain is no ink
    outline = numpy.hypot(*numpy.gradient(ink)).sum()
    return float(2 * ink.sum() / outline) if outline else 0


def has_bullet(quad: Quad, quads: list[Quad], grey: Grey) -> bool:
    """The detector skips a dot that stands apart from its line. It is solid, alone, and halfway up."""
    (left, top, _, bottom), height = quad.box, quad.thickness
    start = max(left - 3 * height, 0)
    ink = _contrast(Box(start, top + height / 8, left + height / 8, bottom - height / 8), grey) > _INK_CONTRAST
    if quad.is_tall or not ink.any():
        return False
    _, *marks = cv2.connectedComponentsWithStats(ink.astype("uint8"))[2].tolist()
    *others, (x, y, across, down, area) = sorted(mark for mark in marks if start + mark[0] < left) or [[0] * 5]
    is_dot = 0.14 * height < min(across, down) and max(across, down) < min(0.55 * height, 1.4 * min(across, down))
    return (
        is_dot
        and area > 0.65 * across * down
        and abs(y + down / 2 - len(ink) / 2) < 0.18 * height
        and all(x - other[0] - other[2] > height for other in others)
        and not any(holds(other.box, start + x + across / 2, (top + bottom) / 2) for other in quads)
    )


def _contrast(box: Box, grey: Grey) -> NDArray[numpy.float32]:
    """How far each pixel is from the paper's shade, which may be the darker one."""
    left, top, right, bottom = map(round, box)
    shades = grey[top:bottom, left:right].astype("float32")
    return abs(shades - numpy.median(shades)) if shades.size else shades


def _gutters(box: Box, ink: NDArray[numpy.bool_], line_height: int) -> Iterator[int]:
    """Yield a place in each gap of a line that runs on up or down the page, with line after line starting beside it."""
    left, top, right, bottom = map(round, box)
    narrowest, reach = max(line_height // 2, 2), _COLUMN_LINES * line_height
    inked = left + numpy.flatnonzero(ink[top:bottom, left:right].any(axis=0))
    windows = [slice(max(start, 0), start + reach) for start in (top, top - reach // 2, bottom - reach)]
    for end in inked[1:][numpy.diff(inked) > narrowest].tolist():
        gap, beside = slice(end - narrowest, end - narrowest // 3), slice(end, end + line_height)
        if any(not ink[rows, gap].any() and ink[rows, beside].any(axis=1).sum() > 0.3 * reach for rows in windows):
            yield end - narrowest // 2
