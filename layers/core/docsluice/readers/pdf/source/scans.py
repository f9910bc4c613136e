"""Which pages need OCR: scans, garbled text layers, and words drawn as outlines."""

import ctypes

from pypdfium2 import raw

from docsluice.geometry import area
from docsluice.layout.page import Page, Word
from docsluice.readers.pdf.source import calls
from docsluice.readers.pdf.source.objects import Drawn

MIN_CHARACTERS = 20
MIN_IMAGE_COVER = 0.65

_STAMP_MARGIN = 0.07  # of the page
_STAMP_SIZE = 10.5
_MAX_GARBLED = 0.3  # of the characters
_LETTER_SEGMENTS = 15  # more than a box or a circle has
_OUTLINED_SEGMENTS = 400  # about twenty letters


def needs_ocr(page: Page, objects: list[Drawn]) -> bool:
    if _has_text(page):
        return page.unreadable > 0 and page.unreadable > _MAX_GARBLED * sum(len(word.text) for word in page.words)
    # A cover photo with a title is not a scan, and nor is a blank page.
    cover = sum(area(picture.box) for picture in page.pictures) / (page.width * page.height)
    return cover >= MIN_IMAGE_COVER or _has_outlined_words(objects)


def _has_text(page: Page) -> bool:
    characters = 0
    for word in page.words:
        characters += 0 if _is_stamp(word, page) else len(word.text)
        if characters >= MIN_CHARACTERS:
            return True
    return False


def _is_stamp(word: Word, page: Page) -> bool:
    """Scanners and signing services add a line of small print at the edge of a scan, or a watermark across it."""
    is_at_edge = not _STAMP_MARGIN < word.y / page.height < 1 - _STAMP_MARGIN
    return word.font.angle % 90 != 0 or (is_at_edge and word.font.size <= _STAMP_SIZE)


def _has_outlined_words(objects: list[Drawn]) -> bool:
    filled, stroked = (ctypes.c_int * 1)(), (ctypes.c_int * 1)()
    total = 0
    for path in (drawn.handle for drawn in objects if drawn.kind == raw.FPDF_PAGEOBJ_PATH):
        segments = calls.path_segments(path)
        if segments >= _LETTER_SEGMENTS and calls.path_draw_mode(path, filled, stroked) and filled[0]:
            total += segments
    return total >= _OUTLINED_SEGMENTS
