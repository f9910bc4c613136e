"""What a piece of text looks like."""

import ctypes
import re
from math import atan2, degrees, hypot, isfinite

from pypdfium2 import raw

from docsluice.readers.pdf.page import Font
from docsluice.readers.pdf.source import calls

_BOLD = re.compile(r"(?i:bold|black|heavy|demi|-medi(?:ital)?$|[-.]bd|hei\b)|^(?:CM|SF|EC)(?:SS)?BX|^CMB\d|[-.]B$|TB$")
_ITALIC = re.compile(r"(?i:ital|oblique|slant)|^(?:CM|SF|EC)(?:BX)?(?:TI|SL)|(?:-|Bold|Bd)It|[-.]I$|TI$")
_MONOSPACE = re.compile(r"(?i:courier|mono(?!type)|consol|menlo|monaco|typewriter|code|NimbusMon)|^(?:CM|SF|EC)I?TT")


class Fonts:
    """Looks up the font of each text object on one page."""

    def __init__(self, text: int, rotation: int) -> None:
        self._text, self._rotation = text, rotation
        self._known: dict[object, Font] = {}
        self._matrix = (ctypes.c_float * 6)()

    def of(self, text_object: int, character: int) -> Font:
        calls.character_matrix(self._text, character, self._matrix)
        face, size = calls.object_font(text_object), calls.character_size(self._text, character)
        mode = calls.object_render_mode(text_object)
        look = (face, size, mode, bytes(self._matrix)[:16])  # the matrix without its shift
        if look not in self._known:
            font = self._describe(face, size, mode, character)
            self._known[look] = self._known.setdefault(font, font)  # equal fonts are one object, which is quick to tell
        return self._known[look]

    def _describe(self, face: int, size: float, mode: int, character: int) -> Font:
        handle = ctypes.cast(face, raw.FPDF_FONT)
        buffer = ctypes.create_string_buffer(256)
        raw.FPDFFont_GetBaseFontName(handle, buffer, len(buffer))
        name = buffer.value.decode(errors="replace").rpartition("+")[2]
        a, b, c, d = (value * size if isfinite(value * size) else 0 for value in self._matrix[:4])
        return Font(
            name,
            size=round(abs(a * d - b * c) / (hypot(a, b) or 1), 1) or 1.0,
            # Chinese fonts have no bold face, so their outlines are stroked as well as filled.
            bold=bool(_BOLD.search(name)) or mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE,
            italic=bool(_ITALIC.search(name)),
            monospace=bool(_MONOSPACE.search(name)),
            angle=_snapped(degrees(atan2(b, a)) - self._rotation),
            invisible=mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE,
            unmapped=calls.character_is_unmapped(self._text, character) == 1,
        )


def _snapped(angle: float) -> int:
    """The text layer of a scan is a little askew."""
    square = round(angle / 90) * 90
    return (square if abs(angle - square) < 10 else round(angle)) % 360
