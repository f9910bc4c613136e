"""Read the pages that a reader left for OCR, each by itself, and put their blocks in place."""

from collections.abc import Mapping
from typing import NamedTuple

from PIL import Image

from docsluice.errors import ParseError, too_large
from docsluice.formats import Format
from docsluice.geometry import Box
from docsluice.markup.inline import linked_assets, plain_text
from docsluice.model import Block, Locator
from docsluice.ocr.boxes import scaled, with_boxes
from docsluice.ocr.page import read_picture
from docsluice.readers.image import image_page
from docsluice.reading import File, Reading
from docsluice.settings import Settings
from docsluice.tables.grid import cell_text

_DPI = 200


class _Scan(NamedTuple):
    picture: Image.Image
    whole: Box
    """In the page's units."""
    stands_alone: bool
    """A picture of its own, and not one page of a document."""


def check_page_limit(reading: Reading, settings: Settings) -> None:
    is_paid = settings.ocr_engine == "vision" or settings.describes_pictures
    if is_paid and len(reading.unread_pages) > settings.max_provider_pages:
        raise too_large("scanned pages to send to a provider", settings.max_provider_pages, "max_provider_pages")


def read_scanned_page(file: File, number: int) -> Reading:
    """Return one page's blocks. A figure with no asset stands for the page's picture, and holds its description."""
    scan = _scan(file, number)
    try:
        page = read_picture(scan.picture, file.settings, always_describe=scan.stands_alone)
    except ParseError as error:
        raise ParseError(error.code, f"Page {number} could not be read. {error.message}", error.retryable) from None
    page.blocks = [_placed(block, scan, number) for block in page.blocks]
    page.warnings = [warning.model_copy(update={"locator": Locator(page=number)}) for warning in page.warnings]
    page.reader = file.settings.ocr_engine or ""
    return page


def merge_scanned_pages(reading: Reading, pages: Mapping[int, Reading], may_be_empty: bool = False) -> Reading:
    """Put each page's blocks where its figure stood. A page that is not given stays unread."""
    waiting = dict(pages)
    blocks: list[Block] = []
    for block in reading.blocks:
        if block.kind == "figure" and block.locator.page in waiting:
            blocks += (_with_picture(new, block) for new in waiting.pop(block.locator.page).blocks)
        else:
            blocks.append(block)
    if waiting:  # a custom reader need not keep a figure for an unread page
        blocks += (new for page in waiting.values() for new in page.blocks if not _is_whole_page(new))
        blocks.sort(key=lambda block: block.locator.page or 0)
    unread = [number for number in reading.unread_pages if number not in pages]
    if not may_be_empty and not unread and not any(block.table or plain_text(block.text).strip() for block in blocks):
        raise ParseError(
            "empty", "OCR found no words in the file. To have pictures described, set up a vision endpoint."
        )
    dropped = _shown(reading.blocks) - _shown(blocks)
    in_order = [pages[number] for number in sorted(pages)]
    parts = [reading, *in_order]
    return reading.model_copy(
        update={
            "blocks": blocks,
            "unread_pages": unread,
            "assets": {key: asset for part in parts for key, asset in part.assets.items() if key not in dropped},
            "asset_bytes": {
                key: data for part in parts for key, data in part.asset_bytes.items() if key not in dropped
            },
            "warnings": [warning for part in parts for warning in part.warnings],
            "trace": {**reading.trace, "ocr_pages": len(pages), "ocr_engine": in_order[0].reader if pages else None},
        }
    )


def _scan(file: File, number: int) -> _Scan:
    if file.format is not Format.PDF:
        picture, count = image_page(file, number)
        return _Scan(picture, Box(0, 0, picture.width, picture.height), stands_alone=count == 1)
    from docsluice.readers.pdf.document import open_pdf
    from docsluice.readers.pdf.render import render_page

    picture = render_page(file, number, _DPI)
    with open_pdf(file) as document:
        width, height = document.get_page_size(number - 1)
    return _Scan(picture, Box(0, 0, width, height), stands_alone=False)


def _placed(block: Block, scan: _Scan, number: int) -> Block:
    """Go from the picture's pixels to the page's units. An engine that gives no boxes cites the whole page."""
    across, down = scan.whole[2] / scan.picture.width, scan.whole[3] / scan.picture.height
    block = with_boxes(block, lambda box: scaled(box, across, down))
    return block.model_copy(update={"locator": Locator(page=number, bbox=block.locator.bbox or scan.whole)})


def _is_whole_page(block: Block) -> bool:
    return block.kind == "figure" and not block.asset_id


def _with_picture(block: Block, figure: Block) -> Block:
    if not _is_whole_page(block):
        return block
    return figure.model_copy(update={"text": f"{figure.text}\n\n{block.text}".strip(), "origin": block.origin})


def _shown(blocks: list[Block]) -> set[str]:
    return set(linked_assets(cell_text(blocks)))
