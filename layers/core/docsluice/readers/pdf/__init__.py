"""PDF: PDFium supplies each page's words, paths and pictures, and `layout` makes blocks of them."""

import pypdfium2
from pypdfium2 import raw

from docsluice import model
from docsluice.errors import ParseError
from docsluice.geometry import Box
from docsluice.layout import blocks_of, lay_out
from docsluice.layout.drafts import Draft
from docsluice.model import Metadata
from docsluice.readers.pdf.audit import Audit
from docsluice.readers.pdf.batches import OpenPage, open_pages
from docsluice.readers.pdf.bookmarks import apply_bookmarks
from docsluice.readers.pdf.document import open_pdf
from docsluice.readers.pdf.pictures import Pictures
from docsluice.readers.pdf.source.strings import wide_string
from docsluice.reading import File, Reading


def read_pdf(file: File) -> Reading:
    reading = Reading()
    with open_pdf(file) as document:
        drafts = _read_pages(document, reading)
        apply_bookmarks(drafts, document)
        reading.metadata = Metadata(title=wide_string(raw.FPDF_GetMetaText, document, b"Title") or None)
        _warn_of_unread_parts(document, reading)
    if not reading.pages:
        raise ParseError("corrupt", "No page of the PDF can be read. Export or download it again.")
    reading.blocks = blocks_of(drafts)
    return reading


def _read_pages(document: pypdfium2.PdfDocument, reading: Reading) -> list[Draft]:
    audit, pictures = Audit(reading), Pictures(reading, len(document))
    drafts: list[Draft] = []
    for opened in open_pages(document, reading):
        page = opened.page
        _, _, width, height = opened.frame.displayed(Box(0, 0, page.width, page.height))
        reading.pages.append(model.Page(number=page.number, width=width, height=height))
        if page.needs_ocr:
            reading.unread_pages.append(page.number)
            drafts.append(pictures.whole_page(opened))
        else:
            found = _read_page(opened, pictures)
            audit.check(page, found)
            drafts += found
    reading.trace["text_kept"] = audit.share_kept
    return drafts


def _read_page(opened: OpenPage, pictures: Pictures) -> list[Draft]:
    return lay_out(opened.page, opened.frame, lambda figure: pictures.figure(figure, opened).asset_id)


def _warn_of_unread_parts(document: pypdfium2.PdfDocument, reading: Reading) -> None:
    if count := document.count_attachments():
        reading.warn("content_skipped", f"Files attached to the PDF were not read ({count}). Parse them by themselves.")
    if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
        reading.warn("content_skipped", "The PDF is an XFA form, whose fields were not read. Print it to a new PDF.")
