"""Cut out the photographs and charts of a scanned page, which its words would otherwise replace."""

from collections.abc import Iterator

from PIL import Image, ImageFilter, ImageStat

from docsluice.markup.inline import asset_image
from docsluice.model import Block, Locator
from docsluice.readers.pictures import encoded
from docsluice.reading import Reading

# The page is looked at as a coarse grid. Print leaves paper in every cell; a photograph or a bar fills many.
_CELLS_ACROSS = 100
_INK_CONTRAST = 60  # more than a table's shading
_FILLED = 0.8 * 255
_THINNEST, _WIDEST_GAP, _SMALLEST_SIDE = 3, 7, 10  # in cells
_MOST_OF_THE_PAGE = 0.8  # then it is the desk under the sheet

_Pixels = tuple[int, int, int, int]


def add_photos(page: Reading, picture: Image.Image) -> None:
    """Add a figure for each photograph or filled chart, with its box in the picture's pixels."""
    for box in _filled_areas(picture):
        asset_id = page.add_asset(*encoded(picture.crop(box)))
        page.blocks.append(
            Block(kind="figure", text=asset_image("", asset_id), asset_id=asset_id, locator=Locator(bbox=box))
        )


def _filled_areas(picture: Image.Image) -> Iterator[_Pixels]:
    grey, cell = picture.convert("L"), max(min(picture.size) // _CELLS_ACROSS, 1)
    paper = ImageStat.Stat(grey).median[0]
    ink = grey.point(lambda shade: 255 * (abs(shade - paper) > _INK_CONTRAST)).reduce(cell)
    filled = ink.point(lambda share: 255 * (share > _FILLED)).filter(ImageFilter.MinFilter(_THINNEST))
    grown = filled.filter(ImageFilter.MaxFilter(_THINNEST + _WIDEST_GAP - 1))
    for left, top, right, bottom in _patches(grown):
        width, height = right - left, bottom - top
        is_large = min(width, height) - _WIDEST_GAP >= _SMALLEST_SIDE
        if is_large and width * height < _MOST_OF_THE_PAGE * grown.width * grown.height:
            yield left * cell, top * cell, min(right * cell, picture.width), min(bottom * cell, picture.height)


def _patches(mask: Image.Image) -> Iterator[_Pixels]:
    """Yield the box around each group of cells that touch, from the top."""
    cells = [divmod(index, mask.width) for index, value in enumerate(mask.tobytes()) if value]
    unvisited = set(cells)
    for first in cells:
        if first in unvisited:
            unvisited.remove(first)
            patch = [first]
            for y, x in patch:
                neighbours = unvisited & {(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)}
                unvisited -= neighbours
                patch += neighbours
            ys, xs = zip(*patch, strict=True)
            yield min(xs), min(ys), max(xs) + 1, max(ys) + 1
