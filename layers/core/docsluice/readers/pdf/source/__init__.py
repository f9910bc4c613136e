"""What PDFium finds on a page, before any layout."""

import pypdfium2
from pypdfium2 import raw

from docsluice.readers.pdf.frame import Frame
from docsluice.readers.pdf.page import PdfPage
from docsluice.readers.pdf.source.annotations import read_annotations
from docsluice.readers.pdf.source.objects import read_pictures
from docsluice.readers.pdf.source.scans import needs_ocr
from docsluice.readers.pdf.source.words import read_words, text_rotation


def probe_page(source: pypdfium2.PdfPage, number: int) -> tuple[PdfPage, Frame]:
    """Raises `PdfiumError` for a damaged page."""
    text, displayed = source.get_textpage(), source.get_rotation()
    rotation = text_rotation(text, displayed)
    if rotation != displayed:
        # PDFium orders the characters of a line by how the page is displayed.
        source.set_rotation(rotation)
        text = source.get_textpage()
        source.set_rotation(displayed)
    frame = Frame(source.get_bbox(), rotation, (rotation - displayed) % 360)
    page = PdfPage(number, *frame.size)
    page.words = read_words(text, frame, tagged=bool(raw.FPDFCatalog_IsTagged(source.pdf)))
    page.pictures = read_pictures(source, frame)
    page.needs_ocr = needs_ocr(page, source, text)
    read_annotations(page, source, frame)
    text.close()
    return page, frame
