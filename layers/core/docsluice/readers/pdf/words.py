"""PDFium's own text, as words with boxes and fonts. It is the truth that the layout is held to."""

import ctypes
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from math import atan2, degrees

import pypdfium2

from docsluice.readers.pdf import calls
from docsluice.readers.pdf.fonts import Fonts
from docsluice.readers.pdf.frame import Frame
from docsluice.readers.pdf.page import Word

# PDFium marks a hyphen that ends a line, and puts no break after it.
_TOKEN = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?|[\x02\ufffe]")
_ASCENT = 0.8
_SAMPLES = 25


def text_rotation(text: pypdfium2.PdfTextPage, displayed: int) -> int:
    """The clockwise turn of the stored page that sets most of its text upright."""
    count, handle, matrix = text.count_chars(), calls.address(text.raw), (ctypes.c_float * 6)()
    votes: Counter[int] = Counter()
    for index in range(0, count, count // _SAMPLES + 1):
        if calls.character_code(handle, index) > ord(" ") and calls.character_matrix(handle, index, matrix):
            backwards = 180 * (calls.character_size(handle, index) < 0)
            votes[round((degrees(atan2(matrix[1], matrix[0])) + backwards) / 90) % 4 * 90] += 1
    return next((angle for angle, share in votes.items() if share > 0.7 * votes.total()), displayed)


def read_words(text: pypdfium2.PdfTextPage, frame: Frame) -> list[Word]:
    handle, fonts = calls.address(text.raw), Fonts(text.raw, frame.rotation)
    characters = _characters(text)
    first, last = (ctypes.c_float * 4)(), (ctypes.c_float * 4)()
    x, y = (ctypes.c_double * 1)(), (ctypes.c_double * 1)()
    words: list[Word] = []
    for start, end, text_object in _pieces(characters, handle):
        font = fonts.of(text_object, start)
        calls.character_box(handle, start, first)
        calls.character_box(handle, end - 1, last)
        left, top, right, bottom = frame.upright(
            min(first[0], last[0]), min(first[3], last[3]), max(first[2], last[2]), max(first[1], last[1])
        )
        if not font.angle:
            calls.character_origin(handle, start, x, y)
            top = frame.upright(x[0], y[0], x[0], y[0])[1] - _ASCENT * font.size
            bottom = top + font.size
        spaced = characters[start - 1] == " "
        piece = characters[start:end].replace("\x02", "-").replace("\ufffe", "-")
        before = words[-1] if words else None
        if (
            before
            and not spaced
            and before.font == font
            and abs(before.top - top) < 1
            and abs(left - before.right) < 0.15 * font.size
        ):
            words[-1] = before._replace(text=before.text + piece, right=right)
        else:
            words.append(Word(piece, left, top, right, bottom, font, spaced))
    return words


def _characters(text: pypdfium2.PdfTextPage) -> str:
    """One character for each of PDFium's indexes."""
    count, handle = text.count_chars(), calls.address(text.raw)
    return "".join([chr(min(calls.character_code(handle, index), 0x10FFFF)) for index in range(count)])


def _pieces(characters: str, handle: int) -> Iterator[tuple[int, int, int]]:
    """Cut the text at spaces, and wherever another text object, which may be in another font, takes over."""
    for token in _TOKEN.finditer(characters):
        start, end = token.span()
        text_object = calls.character_object(handle, start)
        if end - start == 1 or text_object == calls.character_object(handle, end - 1):
            if text_object:
                yield start, end, text_object
            continue
        for text_object, run in groupby([calls.character_object(handle, index) for index in range(start, end)]):
            end = start + len(list(run))
            if text_object:
                yield start, end, text_object
            start = end
