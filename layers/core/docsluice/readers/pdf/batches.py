"""Probe and lay out a few pages at a time, so that memory does not grow with the length of the file."""

from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

from docsluice.model import Locator
from docsluice.readers.pdf.characters import mend_characters
from docsluice.readers.pdf.frame import Frame
from docsluice.readers.pdf.layout import Layout, apply_layout, lay_out
from docsluice.readers.pdf.page import PdfPage
from docsluice.readers.pdf.source import probe_page
from docsluice.readers.pdf.source.plain import is_plain
from docsluice.reading import File, Reading

_MAX_PAGES = 24
_MAX_OBJECTS = 50_000


class OpenPage(NamedTuple):
    page: PdfPage
    frame: Frame
    source: pypdfium2.PdfPage


def laid_out_pages(file: File, document: pypdfium2.PdfDocument, reading: Reading) -> Iterator[OpenPage]:
    """Each page with its words and, where it needs one, its layout. One that liteparse fails on is read without."""
    for batch in _batches(document, reading):
        layouts = _layouts(file, batch)
        for opened in batch:
            layout = layouts.pop(opened.page.number, None)
            mend_characters(opened.page, layout.text if layout else "")
            if layout:
                apply_layout(opened.page, layout)
            with closing(opened.source):
                yield opened


def _batches(document: pypdfium2.PdfDocument, reading: Reading) -> Iterator[list[OpenPage]]:
    batch: list[OpenPage] = []
    objects = 0
    for number in range(1, len(document) + 1):
        try:
            source = document[number - 1]
            batch.append(OpenPage(*probe_page(source, number), source))
        except pypdfium2.PdfiumError:
            reading.warn("damaged_part", f"Page {number} is damaged and was not read.", Locator(page=number))
            continue
        objects += raw.FPDFPage_CountObjects(source)
        if len(batch) == _MAX_PAGES or objects > _MAX_OBJECTS:
            yield batch
            batch, objects = [], 0
    yield batch


def _layouts(file: File, batch: list[OpenPage]) -> dict[int, Layout]:
    turns = {page.number: frame.turn for page, frame, source in batch if not (page.needs_ocr or is_plain(page, source))}
    layouts = lay_out(file.data, file.password, turns)
    # The password may be meant for other files, and this one open with the empty one.
    return lay_out(file.data, None, turns) if file.password and not layouts else layouts
