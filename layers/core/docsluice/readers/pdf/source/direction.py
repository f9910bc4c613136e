"""Which way the text of a page runs, from a sample of its characters."""

import ctypes
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from math import atan2, degrees, isfinite

import pypdfium2

from docsluice.layout.frame import Frame
from docsluice.markup.scripts import UNSPACED
from docsluice.readers.pdf.source import calls

_SAMPLES = 25
_MIN_STEPS = 6
_MOST_CHARACTERS = 0.7
_MOST_STEPS = 0.8


def upright_text(source: pypdfium2.PdfPage) -> tuple[pypdfium2.PdfTextPage, Frame]:
    """Return a page's text, and the frame in which most of it is upright."""
    text, displayed = source.get_textpage(), source.get_rotation()
    rotation = _text_rotation(text, displayed)
    downward = not rotation and _is_written_downward(text)
    rotation = 270 if downward else rotation
    frame = Frame(source.get_bbox(), rotation, (rotation - displayed) % 360, downward)
    if frame.turn:
        text.close()
        text = text_in(frame, source)
    return text, frame


def text_in(frame: Frame, source: pypdfium2.PdfPage) -> pypdfium2.PdfTextPage:
    """Return a page's text as if it were displayed upright. PDFium orders the characters of a line by that."""
    if not frame.turn:
        return source.get_textpage()
    displayed = source.get_rotation()
    source.set_rotation(frame.rotation)
    text = source.get_textpage()
    source.set_rotation(displayed)
    return text


def _text_rotation(text: pypdfium2.PdfTextPage, displayed: int) -> int:
    """Return the clockwise turn of the stored page that sets most of its text upright."""
    count, ask, matrix = text.count_chars(), calls.characters_of(text), (ctypes.c_float * 6)()
    votes: Counter[int] = Counter()
    for index in range(0, count, count // _SAMPLES + 1):
        if ask.code(index) > ord(" ") and ask.matrix(index, matrix):
            backwards = 180 * (ask.size(index) < 0)
            if isfinite(angle := degrees(atan2(matrix[1], matrix[0]))):
                votes[round((angle + backwards) / 90) % 4 * 90] += 1
    return next((angle for angle, share in votes.items() if share > _MOST_CHARACTERS * votes.total()), displayed)


def _is_written_downward(text: pypdfium2.PdfTextPage) -> bool:
    """Whether Chinese or Japanese characters stand each under the last."""
    count, ask, x, y = text.count_chars(), calls.characters_of(text), ctypes.c_double(), ctypes.c_double()

    def origins(start: int) -> Iterator[complex]:
        for index in range(start, min(start + 7, count)):  # PDFium may put a line break after each
            if UNSPACED.match(chr(min(ask.code(index), 0x10FFFF))):
                ask.origin(index, ctypes.byref(x), ctypes.byref(y))
                yield complex(x.value, y.value)

    starts = (index for index in range(0, count, count // _SAMPLES + 1) if ask.code(index) > 0x2E7F)
    steps = [after - before for start in starts for before, after in pairwise(origins(start))]
    return len(steps) >= _MIN_STEPS and sum(-step.imag > 4 * abs(step.real) for step in steps) > _MOST_STEPS * len(
        steps
    )
