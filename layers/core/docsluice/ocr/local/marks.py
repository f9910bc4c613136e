"""Characters that stand alone, as a digit or a dash does in a table. The detector often misses or misjudges them."""

from collections.abc import Iterator

import numpy

from docsluice.geometry import Box, distance
from docsluice.ocr.local.detector import Strip
from docsluice.ocr.local.ink import INK_CONTRAST, Grey

# In line heights.
_LONE = 1.25  # the longest side of a lone character's strip
_BAND = 0.33  # from the middle of a row to the top and bottom of its characters
_CLEARANCE = 0.5
_NARROWEST = 0.06


def framed(strip: Strip, line_height: float) -> Strip:
    """Return a lone character's strip level and as tall as a line. In a tight one, "-" is "1" and "x" is "X"."""
    if strip.length > _LONE * line_height:
        return strip
    box = strip.box
    return Strip(strip.x, strip.y, max(box.width, 0.8 * line_height), max(box.height, line_height), 0)


def missed_marks(strips: list[Strip], grey: Grey, line_height: float) -> list[Strip]:
    """Return a strip for each lone mark that no strip covers, in the rows that hold several strips."""
    boxes = [strip.box for strip in strips]
    left, right = min(box.left for box in boxes) - line_height, max(box.right for box in boxes) + line_height
    found: list[Strip] = []
    for y in _rows(strips, line_height):
        near = [box for box in boxes if abs(box.y - y) < box.height / 2 + line_height]
        for mark in _marks(grey, y, line_height):
            if left < mark.x < right and all(distance(mark, box) > 0 for box in near):
                found.append(framed(Strip(mark.x, y, mark.width + line_height / 4, line_height, 0), line_height))
    return found if len(found) <= len(strips) else []  # or else it is the grain of a picture


def _rows(strips: list[Strip], line_height: float) -> Iterator[float]:
    rows: list[list[float]] = []
    for y in sorted(strip.y for strip in strips if strip.is_level and 0.7 < strip.thickness / line_height < 1.4):
        if not rows or y - rows[-1][0] > line_height / 2:
            rows.append([])
        rows[-1].append(y)
    return (row[len(row) // 2] for row in rows if len(row) > 1)


def _marks(grey: Grey, y: float, line_height: float) -> Iterator[Box]:
    """Yield the ink in a row that is no wider than a character and has room on both sides. A ruling is no ink here."""
    top, bottom = max(round(y - _BAND * line_height), 0), round(y + _BAND * line_height)
    band = grey[top:bottom]
    inked = numpy.flatnonzero(numpy.ptp(band, axis=0) > INK_CONTRAST) if band.size else []
    if len(inked):
        for run in numpy.split(inked, numpy.flatnonzero(numpy.diff(inked) > _CLEARANCE * line_height) + 1):
            if _NARROWEST * line_height < run[-1] - run[0] + 1 < line_height:
                yield Box(float(run[0]), y - 1, float(run[-1] + 1), y + 1)
