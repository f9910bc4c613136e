"""PDF: liteparse lays each page out, PDFium supplies the words, and small rules mend the result."""

from collections.abc import Iterator
from contextlib import closing

from docsluice.model import Block, Locator, Page
from docsluice.readers.pdf.document import open_pdf
from docsluice.readers.pdf.frame import Frame
from docsluice.readers.pdf.layout import apply_layout, lay_out
from docsluice.readers.pdf.page import PdfPage, region_of
from docsluice.readers.pdf.tables import mend_tables
from docsluice.readers.pdf.text import text_of
from docsluice.readers.pdf.words import read_words, text_rotation
from docsluice.reading import File, Reading


def laid_out_pages(file: File) -> Iterator[tuple[PdfPage, Frame]]:
    with open_pdf(file) as document:
        pages = []
        for index in range(len(document)):
            with closing(document[index]) as source:
                text = source.get_textpage()
                rotation = text_rotation(text, source.get_rotation())
                frame = Frame(source.get_bbox(), rotation, (rotation - source.get_rotation()) % 360)
                pages.append((PdfPage(index + 1, *frame.size, read_words(text, frame)), frame))
    layouts = lay_out(file.data, file.password, {page.number: frame.turn for page, frame in pages})
    for page, frame in pages:
        apply_layout(page, layouts[page.number])
        holders = sorted(
            (r for r in page.regions if r.kind != "figure"), key=lambda r: (r.box[2] - r.box[0]) * (r.box[3] - r.box[1])
        )
        lost = []
        for word in page.words:
            x, y = word.x, word.y
            next(
                (r.words for r in holders if r.box[0] - 2 <= x <= r.box[2] + 2 and r.box[1] - 2 <= y <= r.box[3] + 2),
                lost,
            ).append(word)
        page.regions = [r for r in page.regions if r.words or r.kind == "figure"] + (
            [region_of("paragraph", lost)] if lost else []
        )
        yield page, frame


def read_pdf(file: File) -> Reading:
    reading = Reading()
    for page, frame in laid_out_pages(file):
        _, _, width, height = frame.displayed((0, 0, page.width, page.height))
        reading.pages.append(Page(number=page.number, width=width, height=height))
        for region in mend_tables(page):
            locator = Locator(page=page.number, bbox=frame.displayed(region.box))
            text = "" if region.table else text_of(region.words)
            reading.blocks.append(
                Block(kind=region.kind, text=text, level=region.level, table=region.table, locator=locator)
            )
    return reading
