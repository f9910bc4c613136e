"""Probe and lay out a few pages at a time, so that memory does not grow with the length of the file."""

from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

from docsluice.layout.characters import has_unmapped_ligatures, restore_ligatures
from docsluice.layout.flow import drawn_out_of_order
from docsluice.layout.frame import Frame
from docsluice.layout.page import Page, Region
from docsluice.layout.phrases import find_runs
from docsluice.layout.steps import WORD_STEPS
from docsluice.model import Locator
from docsluice.readers.pdf.layout import Layout, lay_out
from docsluice.readers.pdf.source import probe_page
from docsluice.reading import File, Reading

_MAX_PAGES = 24
_MAX_OBJECTS = 50_000


class OpenPage(NamedTuple):
    page: Page
    frame: Frame
    source: pypdfium2.PdfPage


class Batch(NamedTuple):
    pages: list[OpenPage]
    turns: dict[int, int]
    """For each page that needs a layout, the turn that sets it upright."""


def laid_out_pages(file: File, document: pypdfium2.PdfDocument, reading: Reading) -> Iterator[OpenPage]:
    """Each page with its words and, where it needs one, its layout. One that liteparse fails on is read without."""
    for batch in _batches(document, reading):
        layouts = _layouts(file, batch.turns)
        for opened in batch.pages:
            if layout := layouts.get(opened.page.number):
                _apply(layout, opened.page)
            with closing(opened.source):
                yield opened


def _batches(document: pypdfium2.PdfDocument, reading: Reading) -> Iterator[Batch]:
    """liteparse opens the file anew for each call, so once a page waits for it, those that follow wait too."""
    batch = Batch([], {})
    objects = 0
    for number in range(1, len(document) + 1):
        try:
            source = document[number - 1]
            page, frame = probe_page(source, number)
        except pypdfium2.PdfiumError:
            reading.warn("damaged_part", f"Page {number} is damaged and was not read.", Locator(page=number))
            continue
        for rule in WORD_STEPS:
            rule(page)
        batch.pages.append(OpenPage(page, frame, source))
        if _needs_layout(page):
            batch.turns[number] = frame.turn
        objects += raw.FPDFPage_CountObjects(source)
        if not batch.turns or len(batch.pages) == _MAX_PAGES or objects > _MAX_OBJECTS:
            yield batch
            batch, objects = Batch([], {}), 0
    yield batch


def _layouts(file: File, turns: dict[int, int]) -> dict[int, Layout]:
    layouts = lay_out(file.data, file.password, turns)
    # The password may be meant for other files, and this one open with the empty one.
    return lay_out(file.data, None, turns) if file.password and not layouts else layouts


def _needs_layout(page: Page) -> bool:
    return not (page.needs_ocr or page.has_extreme_coordinates) and (
        has_unmapped_ligatures(page) or drawn_out_of_order(page)
    )


def _apply(layout: Layout, page: Page) -> None:
    if has_unmapped_ligatures(page):
        restore_ligatures(page, layout.text)
        find_runs(page)
    if drawn_out_of_order(page):
        page.regions = [Region("paragraph", box) for box in layout.blocks]
