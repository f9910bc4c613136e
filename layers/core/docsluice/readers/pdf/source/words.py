"""PDFium's own text, as words with boxes and fonts."""

import ctypes
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby

import pypdfium2
from pypdfium2 import raw

from docsluice.readers.pdf.frame import Frame
from docsluice.readers.pdf.page import Font, Word
from docsluice.readers.pdf.scripts import RIGHT_TO_LEFT, UNSPACED
from docsluice.readers.pdf.source import calls
from docsluice.readers.pdf.source.fonts import Fonts
from docsluice.readers.pdf.source.joining import close_up_letters, join_pieces
from docsluice.readers.pdf.source.right_to_left import words_from_letters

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
    characters, handle = _characters(text), calls.address(text.raw)
    pieces = _pieces(characters, handle)
    if not characters.isascii() and RIGHT_TO_LEFT.search(characters):
        return words_from_letters(_measured(_letters(pieces), characters, handle, frame, tagged))
    return close_up_letters(join_pieces(_measured(pieces, characters, handle, frame, tagged)))


def _characters(text: pypdfium2.PdfTextPage) -> str:
    """One character for each of PDFium's indexes."""
    count, handle = text.count_chars(), calls.address(text.raw)
    buffer = (ctypes.c_ushort * (2 * count + 1))()
    written = raw.FPDFText_GetText(text, 0, count, buffer) - 1
    characters = bytes(buffer)[: 2 * count].decode("utf-16-le", "surrogatepass")
    if written == count == len(characters):
        return characters
    # The text taken whole leaves some control characters out, and pairs surrogates up.
    codes = (calls.character_code(handle, index) for index in range(count))
    return "".join([chr(min(code, 0x10FFFF)) for code in codes]).replace("\x02", "\ufffe")


def _pieces(characters: str, handle: int) -> Iterator[Piece]:
    """Cut the text at spaces, and wherever another text object, which may be in another font, takes over."""
    drawer_of = calls.character_object
    for token in _TOKEN.finditer(characters):
        start, end = token.span()
        drawer = drawer_of(handle, start)
        if drawer and (end - start == 1 or drawer == drawer_of(handle, end - 1)):
            yield start, end, drawer
            continue
        for drawer, run in groupby([drawer_of(handle, index) for index in range(start, end)]):
            end = start + len(list(run))
            if drawer:
                yield start, end, drawer
            start = end


def _measured(pieces: Iterable[Piece], characters: str, handle: int, frame: Frame, tagged: bool) -> Iterator[Word]:
    """This runs for every word of the document, so it does no work twice."""
    fonts = Fonts(handle, frame.rotation)
    character_box, character_origin, upright, down = (
        calls.character_box,
        calls.character_origin,
        frame.upright,
        frame.down,
    )
    first, last = (ctypes.c_float * 4)(), (ctypes.c_float * 4)()
    x, y = (ctypes.c_double * 1)(), (ctypes.c_double * 1)()
    at_first, at_last, at_x, at_y = (calls.addresses(array)[0] for array in (first, last, x, y))
    previous, mark = 0, -1
    for start, end, drawer in pieces:
        if drawer != previous:
            previous, font, mark = drawer, fonts.of(drawer, start), calls.object_mark(drawer) if tagged else -1
        size, text = font.size, characters[start:end]
        if frame.downward and font.angle == 90:
            yield _laid_down(text, (start, end - 1), handle, frame, font)._replace(mark=mark)
            continue
        character_box(handle, start, at_first)
        character_box(handle, end - 1, at_last)
        left, top, right, bottom = first[:]
        left_2, top_2, right_2, bottom_2 = last[:]
        if left <= left_2 and not frame.rotation and not font.angle and top - bottom_2 < 1.9 * size:
            left, top, right, bottom = upright(left, bottom, right_2, top)
        else:
            left, top, right, bottom = upright(
                min(left, left_2), min(bottom, bottom_2), max(right, right_2), max(top, top_2)
            )
            if not font.angle and len(text) > 1 and right - left < 1.2 * size < bottom - top and UNSPACED.match(text):
                font = font._replace(angle=270)  # upright characters, written downward
        if not font.angle:
            if right - left > _SPREAD * size * len(text) > _SPREAD * size:
                yield from _measured(_letters([(start, end, drawer)]), characters, handle, frame, tagged)
                continue
            # Fonts overstate their height, some many times over, so go by the baseline.
            character_origin(handle, start, at_x, at_y)
            top = down(x[0], y[0]) - _ASCENT * size
            bottom = top + size
            if not font.name and UNSPACED.match(text[-1]):  # Type 3, which may give the box of the ink
                left = min(left, upright(x[0], y[0], x[0], y[0])[0])
                character_origin(handle, end - 1, at_x, at_y)
                right = max(right, upright(x[0], y[0], x[0], y[0])[0] + 0.9 * size)
        if text[-1] in "\ufffe.":
            text = text.replace("\ufffe", "-").replace(" ", "")
        spaced = characters[start - 1] in " \xa0\u3000"
        if spaced and start > 1 and (text[0] > "\u2e7f" or characters[start - 2] > "\u2e7f"):
            spaced = _is_typed_space(characters, start - 1, handle, font)
        elif spaced and end - start == 1 and text.isalpha():
            spaced = not calls.character_is_generated(handle, start - 1)  # the letters of a word may be spaced out
        yield _word((text, left, top, right, bottom, font, spaced, None, mark, None))


def _laid_down(text: str, ends: tuple[int, int], handle: int, frame: Frame, font: Font) -> Word:
    """Characters that stand upright in a column, as a level word of the turned page."""
    point, size, origins = (ctypes.c_double * 2)(), font.size, []
    for index in ends:
        calls.character_origin(handle, index, *calls.addresses(point))
        origins.append(frame.upright(point[0], point[1], point[0], point[1]))
    (first, bottom, _, _), (last, *_) = origins
    left, right = min(first, last) - _ASCENT * size, max(first, last) + (1 - _ASCENT) * size
    return Word(text, left, bottom - size, right, bottom, font._replace(angle=0), spaced=False)


def _is_typed_space(characters: str, index: int, handle: int, font: Font) -> bool:
    """Word leaves a little room between Chinese and digits, where PDFium sees a space. OCR puts one after each word."""
    beside_chinese = UNSPACED.search(characters, index - 1, index + 2)
    # PDFium drops the spaces of a Type 3 font, which has no name, and then finds them again by their width.
    return not (beside_chinese and (font.invisible or (font.name and calls.character_is_generated(handle, index))))


def _letters(pieces: Iterable[Piece]) -> Iterator[Piece]:
    return ((index, index + 1, drawer) for start, end, drawer in pieces for index in range(start, end))
