"""What a piece of text looks like."""

import ctypes
import re
from math import atan2, degrees, hypot, isfinite

from pypdfium2 import raw

from docsluice.layout.page import Font
from docsluice.readers.pdf.source import calls

# SimHei serves as the bold of the Song faces. YaHei and the like are text faces, with a bold of their own.
_BOLD = re.compile(
    r"(?i:bold|black|heavy|(?<!aca)demi(?!light)|-medi(?:ital)?$|[-.]bd|(?:Sim|Fandol)Hei)|^黑体"
    r"|^(?:CM|SF|EC)(?:SS)?BX|^CMB\d|[-.]B$|[a-z]TB$"
)
_ITALIC = re.compile(
    r"(?i:(?<!dig|cap)ital|oblique|slant)|^(?:CM|SF|EC)(?:BX)?(?:TI|SL)|(?:-|Bold|Bd)It|[-.]I$|[a-z]TI$"
)
_MONOSPACE = re.compile(
    r"(?i:courier|mono(?!type)|consol|menlo|monaco|typewriter|(?<!uni)(?<!en)code|NimbusMon|Iosevka|LetterGothic)"
    r"|GyreCursor|^(?:CM|SF|EC)(?:I|SL)?TT|^t1?xb?tt"
)


class Fonts:
    """Looks up the font of each text object on one page."""

    def __init__(self, ask: calls.Characters, rotation: int) -> None:
        self._ask, self._rotation = ask, rotation
        self._known: dict[object, Font] = {}
        self._matrix = (ctypes.c_float * 6)()
        self._at_matrix, self._turn = ctypes.byref(self._matrix), memoryview(self._matrix).cast("B")[:16]

    def of(self, text_object: int, character: int) -> Font:
        self._ask.matrix(character, self._at_matrix)
        face, size = calls.object_font(text_object), self._ask.size(character)
        mode = calls.object_render_mode(text_object)
        look = (face, size, mode, self._turn.tobytes())  # the matrix without its shift
        if not (font := self._known.get(look)):
            font = self._describe(face, size, mode, character)
            font = self._known[look] = self._known.setdefault(
                font, font
            )  # equal fonts are one object, which is quick to tell
        return font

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
            unmapped=self._ask.is_unmapped(character) == 1,
        )


def _snapped(angle: float) -> int:
    """The text layer of a scan is a little askew."""
    square = round(angle / 90) * 90
    return (square if abs(angle - square) < 10 else round(angle)) % 360
