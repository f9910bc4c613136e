"""A cheap look at each picture, with no model: is it worth reading?"""

from functools import reduce

from PIL import Image, ImageChops

from docsluice.errors import ParseError
from docsluice.geometry import Box, area, holds
from docsluice.model import Block
from docsluice.ocr.drawings import may_hold_words
from docsluice.ocr.figures import blocks_by_page, content_pictures
from docsluice.readers import pictures
from docsluice.reading import Reading
from docsluice.settings import Settings

# In shares of the page.
_LOGO_SIDE = 0.2
_LOGO_AREA = 0.05
_MARGIN = 0.15

_LOOK_PIXELS = 1_000_000
_STEP = 2  # from one scale to the next
_CELL = (16, 3)  # pixels: a slice of a few letters
_LINE_ROWS = 4  # of cells
_FEWEST_CELLS = 5
# Tables for `Image.point`.
_SHARP = [255 * (step > 32) for step in range(256)]
_BUSY = [255 * (share > 0.25 * 255) for share in range(256)]
_PLAIN = [255 * (step < 5) for step in range(256)]


def pictures_to_read(reading: Reading, settings: Settings) -> dict[str, Block]:
    """Return the first block that shows each picture which is large enough to hold words, by asset id."""
    pages = {page.number: Box(0, 0, page.width, page.height) for page in reading.pages}
    unread = set(reading.unread_pages)
    return {
        asset_id: block
        for asset_id, block in content_pictures(reading, settings).items()
        if block.locator.page not in unread
        and not (
            block.kind == "figure"
            and _is_logo(block.locator.bbox, pages.get(block.locator.page or block.locator.slide or 0))
        )
    }


def pictures_with_print(reading: Reading, settings: Settings) -> dict[str, Block]:
    """Return those of the pictures to read that look printed on. A chart whose labels are real text is left out."""
    found, typed = {}, blocks_by_page(reading.blocks)
    for asset_id, block in pictures_to_read(reading, settings).items():
        if not _has_typed_labels(block, typed[block.locator.page or 0]):
            try:
                picture = pictures.glimpse(reading.asset_bytes[asset_id], settings, _LOOK_PIXELS)
                has_print = looks_printed(picture)
            except ParseError:
                has_print = may_hold_words(reading.asset_bytes[asset_id])
            if has_print:
                found[asset_id] = block
    return found


def looks_printed(picture: Image.Image) -> bool:
    """Whether a picture, at some scale and either way up, shows something like a line of print."""
    grey = pictures.scaled_down(picture.convert("L"), _LOOK_PIXELS)
    while min(grey.size) >= _CELL[0]:
        if (
            _line_cells(grey) >= _FEWEST_CELLS
            or _line_cells(grey.transpose(Image.Transpose.TRANSPOSE)) >= 4 * _FEWEST_CELLS
        ):
            return True
        grey = grey.reduce(_STEP)
    return False


def _line_cells(grey: Image.Image) -> int:
    """Count the cells that are full of upright strokes, in a row of such, with plain paper close above and below."""
    steps = ImageChops.difference(grey, ImageChops.offset(grey, 2, 0))
    edges = steps.point(_SHARP).reduce(_CELL)
    busy, plain = edges.point(_BUSY), steps.reduce(_CELL).point(_PLAIN)
    cells = reduce(ImageChops.darker, (ImageChops.offset(busy, across, 0) for across in (-1, 0, 1)))
    for way in (-1, 1):
        near = (ImageChops.offset(plain, 0, way * rows) for rows in range(1, _LINE_ROWS + 1))
        cells = ImageChops.darker(cells, reduce(ImageChops.lighter, near))
    return cells.histogram()[255]


def _is_logo(box: Box | None, page: Box | None) -> bool:
    if not box or not page:
        return False
    is_in_margin = box.bottom < _MARGIN * page.height or box.top > (1 - _MARGIN) * page.height
    is_small = max(box.width, box.height) < _LOGO_SIDE * min(page.width, page.height)
    return is_small or (is_in_margin and area(box) < _LOGO_AREA * area(page))


def _has_typed_labels(figure: Block, on_its_page: list[Block]) -> bool:
    box = figure.locator.bbox if figure.locator.page else None
    others = (own for block in on_its_page if block.kind != "figure" and (own := block.locator.bbox))
    return box is not None and any(holds(box, own.x, own.y) for own in others)
