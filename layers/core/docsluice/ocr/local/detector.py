"""Where the lines of text are."""

from collections.abc import Iterator
from math import atan2, cos, degrees, radians, sin, sqrt
from statistics import median
from typing import NamedTuple

import numpy
from numpy.typing import NDArray
from PIL import Image, ImageOps, ImageStat

from docsluice.geometry import Box, enclosing_box
from docsluice.ocr.local.models import Model
from docsluice.ocr.local.patches import Patch, patches
from docsluice.readers.pictures import strips

# The detector's time grows with its pixels.
_USUAL_PIXELS = 1_200_000
_MOST_PIXELS = 3_000_000  # for small print; it needs a gigabyte above this
_FEWEST_PIXELS = 300_000  # a smaller picture is enlarged
_GLANCE_PIXELS = 150_000
_STRIP_PIXELS = 900_000  # in a strip much longer than a page, thin lines are missed
_SMALL_PRINT = 12  # the thickness of a line, in the detector's pixels
_MARGIN = 16  # text that touches the edge is missed
_STRIDE = 32

_TEXT = 0.3  # the probability from which a pixel is in a line
_GROWTH = 1.6  # the detector marks only a line's core: PP-OCR's "unclip ratio"
_OVERLAP = 0.25  # of a line's thickness: more than its empty margin
_LONG = 4  # a shorter line, in thicknesses, shows no angle of its own


class Strip(NamedTuple):
    """The rectangle around a line of text, by its middle."""

    x: float
    y: float
    length: float
    thickness: float
    angle: float
    """Degrees clockwise from level to the way it is read. At 90 it is read downward."""

    @property
    def is_level(self) -> bool:
        return abs(self.angle) < 45

    @property
    def box(self) -> Box:
        return self.part(0, 0, self.length, self.thickness)

    def point(self, along: float, down: float) -> tuple[float, float]:
        """Return where a point of the strip, measured from its own top left corner, is in the picture."""
        along, down, turn = along - self.length / 2, down - self.thickness / 2, radians(self.angle)
        return self.x + along * cos(turn) - down * sin(turn), self.y + along * sin(turn) + down * cos(turn)

    def part(self, left: float, top: float, right: float, bottom: float) -> Box:
        """Return the box in the picture around a part of the strip."""
        xs, ys = zip(*(self.point(x, y) for x in (left, right) for y in (top, bottom)), strict=True)
        return Box(min(xs), min(ys), max(xs), max(ys))

    def between(self, start: float, end: float) -> "Strip":
        x, y = self.point((start + end) / 2, self.thickness / 2)
        return self._replace(x=x, y=y, length=end - start)

    def flipped(self) -> "Strip":
        return self._replace(angle=self.angle % 360 - 180)

    def cut_from(self, picture: Image.Image) -> Image.Image:
        """Return the strip's pixels, laid level."""
        turn, size = radians(self.angle), (max(round(self.length), 1), max(round(self.thickness), 1))
        x, y = map(round, self.point(0, 0))
        if not self.angle and min(x, y, picture.width - x - size[0], picture.height - y - size[1]) >= 0:
            return picture.crop((x, y, x + size[0], y + size[1]))
        matrix = (cos(turn), -sin(turn), x, sin(turn), cos(turn), y)
        paper = picture.getpixel((min(max(x, 0), picture.width - 1), min(max(y, 0), picture.height - 1)))
        return picture.transform(size, Image.Transform.AFFINE, matrix, Image.Resampling.BICUBIC, fillcolor=paper)


def find_lines(picture: Image.Image, detector: Model) -> list[Strip]:
    """Return the lines in an RGB picture. Small print gets a second, closer look."""
    lines: list[Strip] = []
    for top, part in strips(picture, _STRIP_PIXELS):
        pixels = part.width * part.height
        scale = min(sqrt(min(max(pixels, _FEWEST_PIXELS), _USUAL_PIXELS) / pixels), 2)
        found = list(_detect(part, scale, detector))
        closer = min(sqrt(_MOST_PIXELS / pixels), 2 * scale, 2)
        if found and closer > 1.2 * scale and median(line.thickness for line in found) * scale < _SMALL_PRINT:
            found = list(_detect(part, closer, detector))
        lines += (line._replace(y=line.y + top) for line in found)
    return lines


def joined(strips: list[Strip]) -> list[Strip]:
    """Return the strips with level ones that overlap in a row made one. The detector may cut large type in a word."""
    result = [strip for strip in strips if strip.angle]
    open_ends: list[Box] = []
    for strip in sorted((strip for strip in strips if not strip.angle), key=lambda strip: strip.x - strip.length / 2):
        box = strip.box
        for index, other in enumerate(open_ends):
            low, high = sorted((box.height, other.height))
            if other.right - box.left > _OVERLAP * low and abs(box.y - other.y) < low / 4 and high < 1.4 * low:
                open_ends[index] = enclosing_box([box, other])
                break
        else:
            open_ends.append(box)
    # A line that slopes a little is not joined, so what stands before it must not take in its first letter.
    starts = [strip.point(0, strip.thickness / 2) for strip in result if strip.is_level]
    for box in open_ends:
        right = min(
            (x for x, y in starts if box.x < x < box.right and abs(y - box.y) < box.height / 4), default=box.right
        )
        result.append(Strip((box.left + right) / 2, box.y, right - box.left, box.height, 0))
    return result


def has_lines(picture: Image.Image, detector: Model) -> bool:
    """Whether a small copy of an RGB picture shows anything that is longer than a letter."""
    scale = min(sqrt(_GLANCE_PIXELS / (picture.width * picture.height)), 1)
    return any(line.length > 1.5 * line.thickness for line in _detect(picture, scale, detector))


def _detect(picture: Image.Image, scale: float, detector: Model) -> Iterator[Strip]:
    scaled = picture.resize([max(round(side * scale), 1) for side in picture.size], Image.Resampling.LANCZOS)
    right, bottom = (_MARGIN + -(side + 2 * _MARGIN) % _STRIDE for side in scaled.size)
    framed = ImageOps.expand(scaled, (_MARGIN, _MARGIN, right, bottom), tuple(ImageStat.Stat(scaled).median))
    mask = detector.run(framed)[0] > _TEXT
    mask[1:] |= mask[:-1].copy()
    mask[:, 1:] |= mask[:, :-1].copy()
    for patch in patches(mask):
        x, y, length, thickness, angle = _rectangle(patch)
        if thickness >= 3:
            growth = _GROWTH * length * thickness / (length + thickness)
            x, y = (x - _MARGIN - 0.5) / scale, (y - _MARGIN - 0.5) / scale
            yield Strip(x, y, (length + growth) / scale, (thickness + growth) / scale, angle)


def _rectangle(patch: Patch) -> Strip:
    """Return the rectangle around a patch: along its main axis if that is the tighter fit, or else level."""
    xs, ys = numpy.concatenate([patch.starts, patch.ends - 1]) + 0.5, numpy.tile(patch.rows, 2) + 0.5
    level, turned = _around(xs, ys, 0), _around(xs, ys, _main_axis(patch))
    is_slanted = (
        turned.length > _LONG * turned.thickness
        or turned.length * turned.thickness < 0.7 * level.length * level.thickness
    )
    if is_slanted and abs(sin(radians(2 * turned.angle))) * turned.length > 3:
        return turned
    return _around(xs, ys, 90) if level.thickness > 1.5 * level.length else level


def _main_axis(patch: Patch) -> float:
    """Return the angle, from -45 to 135 degrees, along which the pixels spread the most."""
    widths = patch.ends - patch.starts
    xs, ys = (
        values - numpy.average(values, weights=widths) for values in ((patch.starts + patch.ends) / 2, patch.rows)
    )
    across, down, both = (float(widths @ values) for values in (xs**2 + widths**2 / 12, ys**2, xs * ys))
    return (degrees(atan2(2 * both, across - down)) / 2 + 45) % 180 - 45


def _around(xs: NDArray[numpy.float64], ys: NDArray[numpy.float64], angle: float) -> Strip:
    c, s = cos(radians(angle)), sin(radians(angle))
    along, down = xs * c + ys * s, ys * c - xs * s
    middle, centre = float(along.max() + along.min()) / 2, float(down.max() + down.min()) / 2
    return Strip(
        middle * c - centre * s, middle * s + centre * c, float(numpy.ptp(along)), float(numpy.ptp(down)), angle
    )
