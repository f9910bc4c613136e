"""Which way the text of a page runs, from a sample of its characters."""

import ctypes
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from math import atan2, degrees, isfinite

import pypdfium2

from docsluice.readers.pdf.scripts import UNSPACED
from docsluice.readers.pdf.source import calls

_SAMPLES = 25
_MIN_STEPS = 6


def text_rotation(text: pypdfium2.PdfTextPage, displayed: int) -> int:
    """The clockwise turn of the stored page that sets most of its text upright."""
    count, handle, matrix = text.count_chars(), calls.address(text.raw), (ctypes.c_float * 6)()
    votes: Counter[int] = Counter()
    for index in range(0, count, count // _SAMPLES + 1):
        if calls.character_code(handle, index) > ord(" ") and calls.character_matrix(handle, index, matrix):
            backwards = 180 * (calls.character_size(handle, index) < 0)
            if isfinite(angle := degrees(atan2(matrix[1], matrix[0]))):
                votes[round((angle + backwards) / 90) % 4 * 90] += 1
    return next((angle for angle, share in votes.items() if share > 0.7 * votes.total()), displayed)


def is_written_downward(text: pypdfium2.PdfTextPage) -> bool:
    """Whether Chinese or Japanese characters stand each under the last."""
    count, handle, point = text.count_chars(), calls.address(text.raw), (ctypes.c_double * 2)()

    def origins(start: int) -> Iterator[complex]:
        for index in range(start, min(start + 7, count)):  # PDFium may put a line break after each
            if UNSPACED.match(chr(min(calls.character_code(handle, index), 0x10FFFF))):
                calls.character_origin(handle, index, *calls.addresses(point))
                yield complex(*point)

    starts = (index for index in range(0, count, count // _SAMPLES + 1) if calls.character_code(handle, index) > 0x2E7F)
    steps = [after - before for start in starts for before, after in pairwise(origins(start))]
    return len(steps) >= _MIN_STEPS and sum(-step.imag > 4 * abs(step.real) for step in steps) > 0.8 * len(steps)
