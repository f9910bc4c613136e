"""What PDFium finds on a page, before any layout."""

import pypdfium2

from docsluice.layout.frame import Frame
from docsluice.layout.page import Page, bounds
from docsluice.readers.pdf.source.annotations import read_annotations
from docsluice.readers.pdf.source.direction import is_written_downward, text_rotation
from docsluice.readers.pdf.source.edges import keep_shown_words
from docsluice.readers.pdf.source.garbled import garbled_words
from docsluice.readers.pdf.source.objects import drawn_objects, read_pictures
from docsluice.readers.pdf.source.paths import read_paths
from docsluice.readers.pdf.source.pieces import Pieces
from docsluice.readers.pdf.source.right_to_left import words_from_letters
from docsluice.readers.pdf.source.scans import needs_ocr
from docsluice.readers.pdf.source.tags import has_tags, read_tags
from docsluice.readers.pdf.source.text_layer import TextLayer
from docsluice.readers.pdf.source.words import close_up_letters, join_pieces

_MIN_SIDE, _MAX_SIDE = 3, 1_000_000  # points


def probe_page(source: pypdfium2.PdfPage, number: int) -> tuple[Page, Frame]:
    """Raises `PdfiumError` for a damaged page."""
    left, bottom, right, top = crop = source.get_bbox()
    if not all(_MIN_SIDE <= side <= _MAX_SIDE for side in (right - left, top - bottom)):
        raise pypdfium2.PdfiumError("The page has no real size.")
    text, displayed = source.get_textpage(), source.get_rotation()
    rotation = text_rotation(text, displayed)
    downward = not rotation and is_written_downward(text)
    rotation = 270 if downward else rotation
    if rotation != displayed:
        # PDFium orders the characters of a line by how the page is displayed.
        source.set_rotation(rotation)
        text = source.get_textpage()
        source.set_rotation(displayed)
    frame = Frame(crop, rotation, (rotation - displayed) % 360, downward)
    page = Page(number, *frame.size)
    tagged, objects = has_tags(source.pdf), drawn_objects(source, frame)
    pieces = Pieces(TextLayer(source, text, frame), tagged)
    words = words_from_letters(pieces.words) if pieces.are_letters else close_up_letters(join_pieces(pieces.words))
    keep_shown_words(page, words)
    page.pictures = read_pictures(objects)
    garbled = garbled_words(page.words)
    page.unreadable = sum(len(word.text) for word in garbled)
    page.needs_ocr = needs_ocr(page, objects)
    page.drop(garbled)
    page.garbled = bounds(garbled) if garbled else None
    read_paths(page, objects)
    if tagged:
        read_tags(page, source)
    read_annotations(page, source, frame)
    text.close()
    return page, frame
