"""Which pages need OCR: scans, text layers that are nonsense, and words drawn as outlines."""

from contextlib import closing
from math import sqrt

import pypdfium2
from PIL import Image, ImageChops

from docsluice.conventions.captions import is_caption
from docsluice.geometry import Box, area, enclosing_box
from docsluice.layout.frame import Frame
from docsluice.layout.page import Page, Word
from docsluice.layout.text import line_of, rows_of
from docsluice.readers.pdf.source.paths import Path, is_outline

# In characters of real text.
_NO_TEXT = 20
_A_FEW_LINES = 400

# In shares of the page that pictures cover.
_FULL_PAGE = 0.65  # with no text, this is a scan whatever it shows
_MIN_SCAN = 0.05  # the least that is worth a look
_MIN_SCAN_BESIDE_TEXT = 0.2

_STAMP_MARGIN = 0.07  # of the page
_STAMP_SIZE = 10.5  # points
_MAX_GARBLED = 0.3  # of the characters
_OUTLINED_SEGMENTS = 400  # about twenty letters

# The look at the pixels.
_SCALE = 1.25  # pixels to a point
_MAX_PIXELS = 1_500_000
_LIGHT = 150  # the darkest paper, of 255
_INK = 60  # levels darker than the paper
_PAPER = 0.7  # of the picture
_EDGES_PER_INK = 0.5  # print is thin strokes, and drawings and photographs are areas
_EDGES_PER_CHARACTER = 22
_MOSTLY = 3  # times as many characters in the pictures as in real text


def needs_ocr(page: Page, paths: list[Path], source: pypdfium2.PdfPage, frame: Frame) -> bool:
    """Whether most of what a page says is not in its words. A cover photo with a title is no scan."""
    if is_mostly_garbled(page):
        return True
    typed = _typed_characters(page)
    if typed > _A_FEW_LINES:
        return False
    cover = sum(area(picture.box) for picture in page.pictures) / (page.width * page.height)
    if typed < _NO_TEXT and (cover >= _FULL_PAGE or _has_outlined_words(paths)):
        return True
    if cover < (_MIN_SCAN if typed < _NO_TEXT else _MIN_SCAN_BESIDE_TEXT) or _has_caption(page):
        return False
    printed = _printed_characters(enclosing_box(picture.box for picture in page.pictures), page, source, frame)
    return printed > _MOSTLY * max(typed, _NO_TEXT)


def is_mostly_garbled(page: Page) -> bool:
    readable = sum(len(word.text) for word in page.words) if page.unreadable else 0
    return page.unreadable > _MAX_GARBLED * (page.unreadable + readable)


def _typed_characters(page: Page) -> int:
    """Count the characters of real text, until there are more than a few lines."""
    characters = 0
    for word in page.words:
        characters += 0 if _is_stamp(word, page) else len(word.text)
        if characters > _A_FEW_LINES:
            break
    return characters


def _is_stamp(word: Word, page: Page) -> bool:
    """Whether a word is small print at the edge or a watermark, as scanners and signing services add."""
    is_at_edge = not _STAMP_MARGIN < word.y / page.height < 1 - _STAMP_MARGIN
    return word.font.angle % 90 != 0 or (is_at_edge and word.font.size <= _STAMP_SIZE)


def _has_caption(page: Page) -> bool:
    """Whether the real text names the picture as a figure."""
    return any(is_caption(line_of(row).text, "figure") for row in rows_of(page.words))


def _has_outlined_words(paths: list[Path]) -> bool:
    return sum(path.segments for path in paths if is_outline(path)) >= _OUTLINED_SEGMENTS


def _printed_characters(box: Box, page: Page, source: pypdfium2.PdfPage, frame: Frame) -> float:
    """Estimate how many characters a part of the page shows beside its words, if it looks like print on paper."""
    scale = min(_SCALE, sqrt(_MAX_PIXELS / area(box)))
    if min(box.width, box.height) * scale < 4:
        return 0
    crop = (box.left, page.height - box.bottom, page.width - box.right, box.top)
    with closing(source.render(scale, frame.turn, crop, grayscale=True)) as bitmap:
        grey: Image.Image = bitmap.to_pil().convert("L")
    counts = grey.histogram()
    paper = max(range(_LIGHT, 256), key=counts.__getitem__)
    if sum(counts[paper - _INK // 2 :]) < _PAPER * grey.width * grey.height:
        return 0
    ink = grey.point([255 * (level < paper - _INK) for level in range(256)])
    for word in page.words:
        left, top = (word.left - box.left) * scale, (word.top - box.top) * scale
        ink.paste(
            0, (int(left), int(top), int(left + word.box.width * scale + 1), int(top + word.box.height * scale + 1))
        )
    across, down = (
        ImageChops.difference(ink, ImageChops.offset(ink, *step)).histogram()[255] for step in ((1, 0), (0, 1))
    )
    edges = min(across, down)  # a ruled line has edges only one way
    return edges / _EDGES_PER_CHARACTER if edges > _EDGES_PER_INK * ink.histogram()[255] else 0
