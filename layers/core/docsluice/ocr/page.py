"""The blocks of one page's picture."""

from PIL import Image

from docsluice.model import Block
from docsluice.ocr.engines import transcribe
from docsluice.ocr.photos import add_photos
from docsluice.readers.pictures import is_blank
from docsluice.reading import Reading
from docsluice.settings import Settings
from docsluice.tables.grid import cell_text

_SPARSE_LETTERS = 50  # a page with fewer is mostly a drawing or a photograph


def read_picture(picture: Image.Image, settings: Settings, always_describe: bool) -> Reading:
    """The blocks start with a figure if the picture is worth keeping."""
    if is_blank(picture):  # a model would make something up
        return Reading()
    page = transcribe(picture, settings)
    if always_describe or sum(map(str.isalnum, cell_text(page.blocks))) < _SPARSE_LETTERS:
        page.blocks = [Block(kind="figure"), *page.blocks]
    else:
        add_photos(page, picture)
    return page
