"""Which pages need OCR: scans, garbled text layers, and words drawn as outlines."""

import ctypes
import re

import pypdfium2
from pypdfium2 import raw

from docsluice.readers.pdf.boxes import area
from docsluice.readers.pdf.page import PdfPage, Word
from docsluice.readers.pdf.source import calls
from docsluice.readers.pdf.source.objects import objects_of

MIN_CHARACTERS = 20
MIN_IMAGE_COVER = 0.65

_STAMP_MARGIN = 0.07  # of the page
_STAMP_SIZE = 10.5
_UNREADABLE = re.compile("[\x00-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_VOWELS = re.compile("[aeiou]")
_LETTER_SEGMENTS = 15  # more than a box or a circle has
_OUTLINED_SEGMENTS = 400  # about twenty letters
_SAMPLES = 40


def needs_ocr(page: PdfPage, source: pypdfium2.PdfPage, text: pypdfium2.PdfTextPage) -> bool:
    if _has_text(page):
        return _is_garbled("".join([word.text for word in page.words]), text)
    # A cover photo with a title is not a scan, and nor is a blank page.
    cover = sum(area(picture.box) for picture in page.pictures) / (page.width * page.height)
    return cover >= MIN_IMAGE_COVER or _has_outlined_words(source)


def _has_text(page: PdfPage) -> bool:
    characters = 0
    for word in page.words:
        characters += 0 if _is_stamp(word, page) else len(word.text)
        if characters >= MIN_CHARACTERS:
            return True
    return False


def _is_stamp(word: Word, page: PdfPage) -> bool:
    """Scanners and signing services add a line of small print at the edge of a scan."""
    return word.font.size <= _STAMP_SIZE and not _STAMP_MARGIN < word.y / page.height < 1 - _STAMP_MARGIN


def _is_garbled(characters: str, text: pypdfium2.PdfTextPage) -> bool:
    if len(_UNREADABLE.findall(characters)) > 0.3 * len(characters):
        return True
    # With no Unicode map, PDFium gives the font's own codes. Many old fonts use ASCII, and then the text has vowels.
    indexes = range(0, text.count_chars(), text.count_chars() // _SAMPLES + 1)
    unmapped = sum(raw.FPDFText_HasUnicodeMapError(text, index) == 1 for index in indexes)
    return unmapped > 0.4 * len(indexes) and len(_VOWELS.findall(characters)) < 0.15 * len(characters)


def _has_outlined_words(source: pypdfium2.PdfPage) -> bool:
    filled, stroked = (ctypes.c_int * 1)(), (ctypes.c_int * 1)()
    total = 0
    for path, _ in objects_of(source, raw.FPDF_PAGEOBJ_PATH):
        segments = calls.path_segments(path)
        if segments >= _LETTER_SEGMENTS and calls.path_draw_mode(path, filled, stroked) and filled[0]:
            total += segments
    return total >= _OUTLINED_SEGMENTS
