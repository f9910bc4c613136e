"""The size and weight of Type 3 fonts, measured from their ink. They have no name, and may have any unit."""

import ctypes
import re
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from statistics import median

from PIL import Image
from pypdfium2 import PdfBitmap, raw

from docsluice.markup.scripts import UNSPACED
from docsluice.readers.pdf.source import calls
from docsluice.readers.pdf.source.text_layer import TextLayer

# How tall characters are, in font sizes. The first kind that a font has is measured.
_HEIGHTS = (
    (re.compile("[\u4e01-\u9fff]"), 0.9),
    (re.compile("[bdhklABD-IK-PRT-Z]"), 0.69),
    (re.compile("[0-9CSfgpqyi]"), 0.68),
    (re.compile("[acemnorsuvwxz]"), 0.45),
)
_BELIEVABLE = (0.55, 1.6)  # the measured size, in stated sizes
_SAMPLES = 15

# The width of upright strokes, in font sizes. Text faces have 0.07 to 0.1, and their bolds 0.11 to 0.18.
_BOLD_STEM = 0.105
_BOLD_CHINESE_STEM = 0.09  # dense characters leave less room
_WIDEST_STEM = 0.3
_PIXELS_PER_SIZE = 64
_DRAWN_OBJECTS = 4
_MAX_DRAWN_PIXELS = 1_000_000
_INK = re.compile(b"[\x80-\xff]+")


class Type3Fonts:
    """`stated` gives the size in points and the angle that the file states for a character."""

    def __init__(self, layer: TextLayer, stated: Callable[[int], tuple[float, int]]) -> None:
        self._layer, self._stated = layer, stated
        self._is_bold: dict[int, bool] = {}

    def size(self, face: int, stated: float) -> float:
        """Return the size in points. A font with no letters is taken to be like the page's main one."""
        scale = self._scales.get(face) or next(iter(self._scales.values()), 1.0)
        return stated if _BELIEVABLE[0] < scale < _BELIEVABLE[1] else round(2 * stated * scale) / 2

    def is_bold(self, face: int) -> bool:
        """Whether the font's upright strokes are thick."""
        if face not in self._is_bold:
            drawers = {self._layer.ask.drawer(index): index for index in self._letters.get(face, ())}
            sample = list(drawers.items())[:: len(drawers) // _DRAWN_OBJECTS + 1]
            stems = [stem for drawer, index in sample for stem in self._stems(face, drawer, index)]
            is_chinese = all(UNSPACED.match(self._layer.characters, index) for _, index in sample)
            self._is_bold[face] = bool(stems) and median(stems) > (_BOLD_CHINESE_STEM if is_chinese else _BOLD_STEM)
        return self._is_bold[face]

    @cached_property
    def _letters(self) -> dict[int, list[int]]:
        """The indexes of each nameless font's letters and digits, the most used font first."""
        letters = defaultdict(list)
        for index, character in enumerate(self._layer.characters):
            if character.isalnum() and (drawer := self._layer.ask.drawer(index)):
                letters[calls.object_font(drawer)].append(index)
        ranked = sorted(letters.items(), key=lambda pair: -len(pair[1]))
        return {face: indexes for face, indexes in ranked if not calls.font_name(face)}

    @cached_property
    def _scales(self) -> dict[int, float]:
        """Each font's measured size over its stated one."""
        scales = {}
        for face, indexes in self._letters.items():
            for pattern, height in _HEIGHTS:
                if sample := [index for index in indexes if pattern.match(self._layer.characters[index])][:_SAMPLES]:
                    scales[face] = median(map(self._height, sample)) / height
                    break
        return {face: scale for face, scale in scales.items() if 0 < scale < 1e6}

    def _height(self, index: int) -> float:
        (size, angle), ink = self._stated(index), self._layer.ink(index)
        return (ink.width if angle % 180 else ink.height) / size if size else 0

    def _stems(self, face: int, drawer: int, index: int) -> list[float]:
        """Return the width of each stretch of ink in each row of a text object's pixels, in font sizes."""
        source, (stated, angle) = self._layer.source, self._stated(index)
        scale, bounds = _PIXELS_PER_SIZE / (self.size(face, stated) or 1), (ctypes.c_float * 4)()
        calls.object_bounds(drawer, *calls.pointers(bounds))
        if not 0 < (bounds[2] - bounds[0]) * (bounds[3] - bounds[1]) * scale**2 < _MAX_DRAWN_PIXELS:
            return []
        drawn = raw.FPDFTextObj_GetRenderedBitmap(source.pdf, source, ctypes.cast(drawer, raw.FPDF_PAGEOBJECT), scale)
        if not drawn:
            return []
        ink = PdfBitmap.from_raw(drawn).to_pil().getchannel("A")
        if (angle + self._layer.frame.rotation) % 180:
            ink = ink.transpose(Image.Transpose.TRANSPOSE)
        rows = ink.crop((0, 0, ink.width + 1, ink.height)).tobytes()  # a blank column parts the rows
        widths = (len(stretch) / _PIXELS_PER_SIZE for stretch in _INK.findall(rows))
        return [width for width in widths if width < _WIDEST_STEM]
