"""A PDF's pages, opened one at a time so that memory does not grow with the length of the file."""

from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

import pypdfium2

from docsluice.layout.frame import Frame
from docsluice.layout.page import Page
from docsluice.model import Locator
from docsluice.readers.pdf.source import probe_page
from docsluice.reading import Reading


class OpenPage(NamedTuple):
    page: Page
    frame: Frame
    source: pypdfium2.PdfPage


def open_pages(document: pypdfium2.PdfDocument, reading: Reading) -> Iterator[OpenPage]:
    """Yield each page with its words, and warn of those that are damaged."""
    for number in range(1, len(document) + 1):
        try:
            source = document[number - 1]
            page, frame = probe_page(source, number)
        except pypdfium2.PdfiumError:
            reading.warn("damaged_part", f"Page {number} is damaged and was not read.", Locator(page=number))
            continue
        with closing(source):
            yield OpenPage(page, frame, source)
