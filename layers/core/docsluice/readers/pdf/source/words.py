"""PDFium's own text, as words with boxes and fonts."""

import ctypes
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby
from struct import Struct

import pypdfium2
from pypdfium2 import raw

from docsluice.layout.frame import Frame
from docsluice.layout.page import Font, Word
from docsluice.markup.scripts import RIGHT_TO_LEFT, UNSPACED
from docsluice.readers.pdf.source import calls
from docsluice.readers.pdf.source.fonts import Fonts
from docsluice.readers.pdf.source.joining import close_up_letters, join_pieces
from docsluice.readers.pdf.source.right_to_left import words_from_letters

Point = tuple[float, float]
Piece = tuple[int, int, int]
"""Where some characters start and end, and the text object that draws them."""

# Not \s: a font without a Unicode map has its ligatures among the control characters.
_SPACES = " \t\r\n\xa0\u2000-\u200b\u2028\u2029\u202f\u205f\u3000"
# PDFium writes U+FFFE for a hyphen that ends a line, and no break after it. Dot leaders are taken whole.
_TOKEN = re.compile(rf"(?:\. ){{4,}}\.|[^{_SPACES}\ufffe]+\ufffe?|\ufffe")
_word = partial(tuple.__new__, Word)  # twice as fast as `Word(...)`
_ASCENT = 0.8
_SPREAD = 1.5  # characters this many sizes apart stand in different cells


def read_words(text: pypdfium2.PdfTextPage, frame: Frame, tagged: bool) -> list[Word]:
    """In the order the file draws them, on the page or off it."""
    characters, ask = _characters(text), calls.characters_of(text)
    pieces = _pieces(characters, ask)
    if not characters.isascii() and RIGHT_TO_LEFT.search(characters):
        return words_from_letters(_measured(_letters(pieces), characters, ask, frame, tagged))
    return close_up_letters(join_pieces(_measured(pieces, characters, ask, frame, tagged)))


def _characters(text: pypdfium2.PdfTextPage) -> str:
    """One character for each of PDFium's indexes."""
    count, ask = text.count_chars(), calls.characters_of(text)
    buffer = (ctypes.c_ushort * (2 * count + 1))()
    written = raw.FPDFText_GetText(text, 0, count, buffer) - 1
    characters = bytes(buffer)[: 2 * count].decode("utf-16-le", "surrogatepass")
    if written == count == len(characters):
        return characters
    # The text taken whole leaves some control characters out, and pairs surrogates up.
    codes = (ask.code(index) for index in range(count))
    return "".join([chr(min(code, 0x10FFFF)) for code in codes]).replace("\x02", "\ufffe")


def _pieces(characters: str, ask: calls.Characters) -> Iterator[Piece]:
    """Cut the text at spaces, and wherever another text object, which may be in another font, takes over."""
    drawer_of = ask.drawer
    for token in _TOKEN.finditer(characters):
        start, end = token.span()
        drawer = drawer_of(start)
        if drawer and (end - start == 1 or drawer == drawer_of(end - 1)):
            yield start, end, drawer
            continue
        for drawer, run in groupby([drawer_of(index) for index in range(start, end)]):
            end = start + len(list(run))
            if drawer:
                yield start, end, drawer
            start = end


def _measured(
    pieces: Iterable[Piece], characters: str, ask: calls.Characters, frame: Frame, tagged: bool
) -> Iterator[Word]:
    """This runs for every word of the document, so it does no work twice."""
    fonts, measure, page_left = Fonts(ask, frame.rotation), ask.box, frame.crop[0]
    boxes = (ctypes.c_float * 8)()
    at_first, at_last, unpack = ctypes.byref(boxes), ctypes.byref(boxes, 16), Struct("8f").unpack
    origin = _origins(ask, frame)
    previous, mark, baseline = 0, -1, None
    for start, end, drawer in pieces:
        if drawer != previous:
            previous, baseline = drawer, None
            font, mark = fonts.of(drawer, start), calls.object_mark(drawer) if tagged else -1
        size, text = font.size, characters[start:end]
        if frame.downward and font.angle == 90:
            yield _laid_down(text, origin(start), origin(end - 1), font)._replace(mark=mark)
            continue
        measure(start, at_first)
        measure(end - 1, at_last)
        left, top, right, bottom, left_2, top_2, right_2, bottom_2 = unpack(boxes)
        if left <= left_2 and not frame.rotation and not font.angle and top - bottom_2 < 1.9 * size:
            left, right = left - page_left, right_2 - page_left
        else:
            left, top, right, bottom = frame.upright(
                min(left, left_2), min(bottom, bottom_2), max(right, right_2), max(top, top_2)
            )
            if not font.angle and len(text) > 1 and right - left < 1.2 * size < bottom - top and UNSPACED.match(text):
                font = font._replace(angle=270)  # upright characters, written downward
        if not font.angle:
            if right - left > _SPREAD * size * len(text) > _SPREAD * size:
                yield from _measured(_letters([(start, end, drawer)]), characters, ask, frame, tagged)
                continue
            # Fonts overstate their height, some many times over, so go by the baseline.
            baseline = baseline or origin(start)[1]
            top = baseline - _ASCENT * size
            bottom = top + size
            if not font.name and UNSPACED.match(text[-1]):  # Type 3, which may give the box of the ink
                left, right = min(left, origin(start)[0]), max(right, origin(end - 1)[0] + 0.9 * size)
        if text[-1] in "\ufffe.":
            text = text.replace("\ufffe", "-").replace(" ", "")
        spaced = characters[start - 1] in " \xa0\u3000"
        if spaced and start > 1 and (end - start == 1 or text > "\u2e7f" or characters[start - 2] > "\u2e7f"):
            spaced = _is_space(characters, start - 1, text, ask, font)
        yield _word((text, left, top, right, bottom, font, spaced, None, mark, None))


def _origins(ask: calls.Characters, frame: Frame) -> Callable[[int], Point]:
    """Where a character's baseline starts, on the upright page."""
    x, y = ctypes.c_double(), ctypes.c_double()
    at_x, at_y, (a, b, c, d, e, f) = ctypes.byref(x), ctypes.byref(y), frame.matrix

    def origin(index: int) -> Point:
        ask.origin(index, at_x, at_y)
        return a * x.value + c * y.value + e, b * x.value + d * y.value + f

    return origin


def _laid_down(text: str, start: Point, end: Point, font: Font) -> Word:
    """Characters that stand upright in a column, as a level word of the turned page."""
    (first, bottom), (last, _), size = start, end, font.size
    left, right = min(first, last) - _ASCENT * size, max(first, last) + (1 - _ASCENT) * size
    return Word(text, left, bottom - size, right, bottom, font._replace(angle=0), spaced=False)


def _is_space(characters: str, index: int, following: str, ask: calls.Characters, font: Font) -> bool:
    """PDFium sees spaces between spaced-out letters, and in the room that Word leaves between Chinese and digits."""
    if not UNSPACED.search(characters, index - 1, index + 2):
        return len(following) > 1 or not following.isalpha() or not ask.is_generated(index)
    # OCR puts one after each word. Those of a Type 3 font, which has no name, PDFium drops and finds again.
    return not (font.invisible or (font.name and ask.is_generated(index)))


def _letters(pieces: Iterable[Piece]) -> Iterator[Piece]:
    return ((index, index + 1, drawer) for start, end, drawer in pieces for index in range(start, end))
