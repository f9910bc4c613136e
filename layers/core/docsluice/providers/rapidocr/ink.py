"""What the pixels show and the models miss: a table's rules, and narrow gutters between columns."""

from collections import Counter
from itertools import pairwise

import cv2
import numpy
from PIL import Image

from docsluice.model import Box
from docsluice.providers.rapidocr.models import Quad

_RULE_CONTRAST = 25
_INK_CONTRAST = 80
_COLUMN_LINES = 5


def find_rules(picture: Image.Image, line_height: float) -> list[Box]:
    """Return the thin, dark, level or upright strokes that are longer than a letter."""
    grey = numpy.asarray(picture.convert("L"))
    thickest, shortest = max(round(line_height / 4), 3), max(round(line_height * 1.2), 8)
    rules = []
    for thin, long in (((thickest, 1), (1, 2 * shortest)), ((1, thickest), (shortest, 1))):
        darker = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, numpy.ones(thin, "uint8")) > _RULE_CONTRAST
        widened = cv2.dilate(darker.astype("uint8"), numpy.ones(numpy.minimum(thin, 2), "uint8"))  # scans wobble
        strokes = cv2.morphologyEx(widened, cv2.MORPH_OPEN, numpy.ones(long, "uint8"))
        _, *found = cv2.connectedComponentsWithStats(strokes)[2].tolist()  # the first is the paper
        rules += [(left, top, left + width, top + height) for left, top, width, height, _ in found]
    return rules


def split_at_gutters(quads: list[Quad], picture: Image.Image, line_height: float) -> list[Quad]:
    """The detector runs on into the next column where two lines are level and the gutter is narrow."""
    grey, step = numpy.asarray(picture.convert("L")), line_height / 4
    starts = Counter(round(quad.box[0] / step) for quad in quads if quad.length > 5 * line_height)
    edges = sorted(
        place * step
        for place, count in starts.items()
        if starts[place - 1] < count >= starts[place + 1]
        and count + starts[place - 1] + starts[place + 1] >= _COLUMN_LINES
    )

    def is_gutter(edge: float, top: float, bottom: float) -> bool:
        rows = slice(max(round(top - line_height), 0), round(bottom + line_height))
        strip = grey[rows, max(round(edge - 2 * step), 0) : round(edge)]
        return bool(strip.size and numpy.ptp(strip) < _INK_CONTRAST)

    pieces = []
    for quad in quads:
        left, top, right, bottom = quad.box
        cuts = [
            edge - step
            for edge in edges
            if left + 3 * step < edge < right - line_height and is_gutter(edge, top, bottom)
        ]
        if not cuts:
            pieces.append(quad)
            continue
        for start, end in pairwise([left, *cuts, right]):
            # Two lines that meet at a gutter can both hold the last letter before it.
            is_doubled = end - start < 2 * line_height and _holders((start + end) / 2, (top + bottom) / 2, quads) > 1
            if end - start > step and not is_doubled:
                pieces.append(Quad((start, top), (end, top), (end, bottom), (start, bottom)))
    return pieces


def _holders(x: float, y: float, quads: list[Quad]) -> int:
    return sum(left < x < right and top < y < bottom for left, top, right, bottom in (quad.box for quad in quads))
