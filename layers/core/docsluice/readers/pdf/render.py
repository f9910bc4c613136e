"""Pages as pictures."""

from contextlib import closing
from math import sqrt

import pypdfium2
from PIL.Image import Image

from docsluice.errors import ParseError
from docsluice.readers.pdf.document import open_pdf
from docsluice.reading import File

POINTS_PER_INCH = 72
_MAX_PIXELS = 16_000_000  # A3 at nearly 300 dpi
_MAX_SIDE = 16_000


def render_page(file: File, number: int, dpi: float = 150) -> Image:
    """Draw a page (from 1) as it is displayed, in RGB.

    A huge page gets fewer dots per inch than asked, so scale boxes by the picture's width over the page's.
    """
    with open_pdf(file) as document:
        if not 1 <= number <= len(document):
            raise ParseError("invalid_request", f"There is no page {number}: the PDF has {len(document)}.")
        try:
            with closing(document[number - 1]) as page:
                return draw(page, dpi, file.settings.max_pixels)
        except pypdfium2.PdfiumError:
            raise ParseError("corrupt", f"Page {number} of the PDF is damaged. Export the file again.") from None


def draw(page: pypdfium2.PdfPage, dpi: float, max_pixels: int) -> Image:
    width, height = page.get_size()
    pixels = min(max_pixels, _MAX_PIXELS)
    scale = min(dpi / POINTS_PER_INCH, sqrt(pixels / (width * height)), _MAX_SIDE / max(width, height))
    with closing(page.render(scale=scale)) as bitmap:
        picture: Image = bitmap.to_pil().convert("RGB")  # a copy, which outlives the bitmap
    return picture
