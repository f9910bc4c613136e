"""What the pixels show and the models miss: a table's rules, and narrow gutters between columns."""

from collections.abc import Iterator
from itertools import pairwise

import cv2
import numpy
from numpy.typing import NDArray
from PIL import Image

from docsluice.model import Box
from docsluice.providers.rapidocr.models import Quad
from docsluice.readers.pdf.boxes import holds

_RULE_CONTRAST = 25
_INK_CONTRAST = 60
_COLUMN_LINES = 5


def find_rules(picture: Image.Image, line_height: float) -> list[Box]:
    """Return the thin, dark, level or upright strokes that are longer than a letter."""
    grey = numpy.asarray(picture.convert("L"))
    thickest, shortest = max(round(line_height / 4), 3), max(round(line_height * 1.2), 8)
    thin = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, numpy.ones((thickest, thickest), "uint8")) > _RULE_CONTRAST
    rules = []
    for wobble, run in (((2, 1), (1, 2 * shortest)), ((1, 2), (shortest, 1))):
        widened = cv2.dilate(thin.astype("uint8"), numpy.ones(wobble, "uint8"))
        strokes = cv2.morphologyEx(widened, cv2.MORPH_OPEN, numpy.ones(run, "uint8"))
        _, *found = cv2.connectedComponentsWithStats(strokes)[2].tolist()  # the first is the paper
        rules += [(left, top, left + width, top + height) for left, top, width, height, _ in found]
    return rules


def split_at_gutters(quads: list[Quad], picture: Image.Image, line_height: float) -> list[Quad]:
    """The detector runs on into the next column where two lines are level and the gutter is narrow."""
    grey = numpy.asarray(picture.convert("L"))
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
