"""PDF: PDFium supplies the words, liteparse lays each page out, and small rules mend the result.

The rules for one page are listed in `rules`, and those for the whole document in `whole`.
"""

from collections.abc import Iterator

import pypdfium2
from pypdfium2 import raw

from docsluice.errors import ParseError
from docsluice.model import Locator, Metadata, Page
from docsluice.readers.pdf.audit import Audit
from docsluice.readers.pdf.bookmarks import apply_bookmarks
from docsluice.readers.pdf.characters import mend_characters
from docsluice.readers.pdf.document import open_pdf
from docsluice.readers.pdf.drafts import Draft, comment_drafts, table_draft, text_draft
from docsluice.readers.pdf.frame import Frame
from docsluice.readers.pdf.layout import apply_layout, lay_out
from docsluice.readers.pdf.page import PdfPage, Region
from docsluice.readers.pdf.pictures import Pictures
from docsluice.readers.pdf.rules import PAGE_RULES
from docsluice.readers.pdf.source import probe_page
from docsluice.readers.pdf.whole import DOCUMENT_RULES
from docsluice.reading import File, Reading

_BATCH = 32  # pages whose words and drawings are in memory at once


def read_pdf(file: File) -> Reading:
    reading, drafts = Reading(), []
    audit = Audit(reading)
    with open_pdf(file) as document:
        pictures = Pictures(document, reading)
        for page, frame in laid_out_pages(file, document, reading):
            _, _, width, height = frame.displayed((0, 0, page.width, page.height))
            reading.pages.append(Page(number=page.number, width=width, height=height))
            if page.needs_ocr:
                reading.unread_pages.append(page.number)
                drafts += pictures.drafts([_whole_page(page)], page, frame)
                continue
            for page_rule in PAGE_RULES:
                page_rule(page)
            found = _drafts(page, frame, pictures)
            audit.check(page, found)
            drafts += found
        apply_bookmarks(drafts, document)
        reading.metadata = Metadata(title=document.get_metadata_value("Title").strip() or None)
        _warn_of_unread_parts(document, reading)
    if not reading.pages:
        raise ParseError("corrupt", "No page of the PDF can be read. Export or download it again.")
    for document_rule in DOCUMENT_RULES:
        document_rule(drafts)
    reading.blocks = [draft.block() for draft in drafts]
    reading.trace["text_kept"] = audit.share_kept
    return reading


def laid_out_pages(file: File, document: pypdfium2.PdfDocument, reading: Reading) -> Iterator[tuple[PdfPage, Frame]]:
    """Each page with its words and, unless it needs OCR, its layout. One that liteparse fails on is read without."""
    password = file.password if raw.FPDF_GetSecurityHandlerRevision(document) >= 0 else None
    for first in range(1, len(document) + 1, _BATCH):
        batch = []
        for number in range(first, min(first + _BATCH, len(document) + 1)):
            try:
                batch.append(probe_page(document, number))
            except pypdfium2.PdfiumError:
                reading.warn("damaged_part", f"Page {number} is damaged and was not read.", Locator(page=number))
        turns = {page.number: frame.turn for page, frame in batch if not page.needs_ocr}
        layouts = lay_out(file.data, password, turns) or (lay_out(file.data, None, turns) if password else {})
        for page, frame in batch:
            layout = layouts.pop(page.number, None)
            mend_characters(page, layout.text if layout else "")
            if layout:
                apply_layout(page, layout)
            yield page, frame


def _whole_page(page: PdfPage) -> Region:
    only = page.pictures[0] if len(page.pictures) == 1 else None
    fills_page = (
        only and only.box[2] - only.box[0] > 0.97 * page.width and only.box[3] - only.box[1] > 0.97 * page.height
    )
    return Region("figure", (0, 0, page.width, page.height), picture=only if fills_page and not page.words else None)


def _drafts(page: PdfPage, frame: Frame, pictures: Pictures) -> list[Draft]:
    figures = iter(pictures.drafts([region for region in page.regions if region.kind == "figure"], page, frame))
    drafts = [
        table_draft(region.table, region.box, page, frame)
        if region.table
        else next(figures)
        if region.kind == "figure"
        else text_draft(region, page, frame)
        for region in page.regions
    ]
    return drafts + comment_drafts(page, frame)


def _warn_of_unread_parts(document: pypdfium2.PdfDocument, reading: Reading) -> None:
    if count := document.count_attachments():
        reading.warn(
            "content_skipped", f"Files attached to the PDF were not read ({count}). Save and parse them apart."
        )
    if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
        reading.warn("content_skipped", "The PDF is an XFA form, whose fields were not read. Print it to a new PDF.")
