"""The rendered page as the witness of what can be seen. Text shows if the pixels change when it is not painted."""

from collections.abc import Iterable
from contextlib import closing
from math import ceil, floor, sqrt

from PIL import Image, ImageChops

from docsluice.geometry import Box, area, intersection
from docsluice.readers.pdf.source import calls
from docsluice.readers.pdf.source.text_layer import TextLayer

_SCALE = 2  # pixels to a point
_MAX_PIXELS = 6_000_000
_MARGIN = 4  # points
_NOTICED = 6  # levels of 255
_CONTRAST = 40  # levels between the paper and what is printed on it
_LEGIBLE = 0.35  # of a character's width and height
_SPECK = 3  # pixels

_CHANGED = [0] * (_NOTICED + 1) + [255] * (255 - _NOTICED)


class Witness:
    """Draws one part of the upright page, with and without some of its text."""

    def __init__(self, layer: TextLayer, box: Box) -> None:
        self._layer = layer
        self._page = Box(0, 0, *layer.frame.size)
        around = Box(box.left - _MARGIN, box.top - _MARGIN, box.right + _MARGIN, box.bottom + _MARGIN)
        self._box = intersection(around, self._page)
        self._scale = min(_SCALE, sqrt(_MAX_PIXELS / area(self._box)))
        self._whole = self._drawn()

    def change_without(self, drawers: Iterable[int]) -> Image.Image:
        """Return a mask of the pixels that these text objects paint in the finished page."""
        drawers = list(drawers)
        for drawer in drawers:
            calls.set_active(drawer, False)
        try:
            return ImageChops.difference(self._whole, self._drawn()).point(_CHANGED * 3)
        finally:
            for drawer in drawers:
                calls.set_active(drawer, True)

    def shows(self, ink: Box, change: Image.Image) -> bool:
        """Whether enough of a character is painted to read it."""
        left, top, right, bottom = self._pixels(ink)
        if right - left < 1 or bottom - top < 1:
            return False
        painted = change.crop((left, top, right, bottom)).getbbox()
        if not painted:
            return False
        sides = ((Box(*painted).width, ink.width * self._scale), (Box(*painted).height, ink.height * self._scale))
        return all(shown >= _LEGIBLE * whole or whole <= _SPECK for shown, whole in sides)

    def is_blank(self, box: Box) -> bool:
        """Whether a part of the page is of one colour."""
        left, top, right, bottom = self._pixels(box)
        if right - left < 1 or bottom - top < 1:
            return True
        counts = self._whole.crop((left, top, right, bottom)).convert("L").histogram()
        levels = [level for level, count in enumerate(counts) if count]
        return levels[-1] - levels[0] < _CONTRAST

    def _pixels(self, box: Box) -> tuple[int, int, int, int]:
        left, top, right, bottom = (side * self._scale for side in intersection(box, self._box))
        x, y = ceil(self._box.left * self._scale), ceil(self._box.top * self._scale)  # as pypdfium2 rounds a crop
        return floor(left) - x, floor(top) - y, ceil(right) - x, ceil(bottom) - y

    def _drawn(self) -> Image.Image:
        box, page, layer = self._box, self._page, self._layer
        crop = (box.left, page.bottom - box.bottom, page.right - box.right, box.top)
        with closing(layer.source.render(self._scale, layer.frame.turn, crop)) as bitmap:
            image: Image.Image = bitmap.to_pil().convert("RGB")
        return image
