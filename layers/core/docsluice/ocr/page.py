"""All that can be said of one page's picture: its words and, where they are not enough, a description."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from PIL import Image

from docsluice.errors import ParseError
from docsluice.model import Block
from docsluice.ocr.engines import transcribe
from docsluice.ocr.labels import DESCRIPTION, TRANSCRIPT, labelled
from docsluice.ocr.photos import add_photos
from docsluice.ocr.vision import DESCRIBED, describe
from docsluice.readers.pictures import is_blank
from docsluice.reading import Reading
from docsluice.settings import Settings
from docsluice.tables.grid import cell_text

_SPARSE_LETTERS = 50  # a page with fewer is mostly a drawing or a photograph


def read_picture(picture: Image.Image, settings: Settings, always_describe: bool) -> Reading:
    """The blocks start with a figure if the picture is worth keeping. Its text is the description, if any."""
    if is_blank(picture):  # a model would make something up
        return Reading()
    description: Callable[[], Reading] = partial(describe, picture, settings)
    with ThreadPoolExecutor(1) as pool:
        if always_describe and settings.describes_pictures:
            description = pool.submit(description).result  # side by side with OCR
        page = transcribe(picture, settings)
    if always_describe or sum(map(str.isalnum, cell_text(page.blocks))) < _SPARSE_LETTERS:
        figure = _described(description, page) if settings.describes_pictures else [Block(kind="figure")]
        page.blocks = [*figure, *page.blocks]
    else:
        add_photos(page, picture)
    return page


def _described(description: Callable[[], Reading], page: Reading) -> list[Block]:
    try:
        answer = description()
    except ParseError as error:
        if not page.blocks:  # then nothing at all is known of the page
            raise
        answer = Reading()
        answer.warn("figure_undescribed", f"The picture has no description. {error.message}")
    page.warnings += answer.warnings
    figure = Block(kind="figure", text=labelled(DESCRIPTION, answer), origin=DESCRIBED)
    if figure.text and page.blocks:
        return [figure, Block(kind="paragraph", text=TRANSCRIPT, origin=page.blocks[0].origin)]
    return [figure]
