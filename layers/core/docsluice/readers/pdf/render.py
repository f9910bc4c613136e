"""Pages as pictures."""

from contextlib import closing
from math import sqrt

import pypdfium2
from PIL.Image import Image

from docsluice.errors import ParseError
from docsluice.geometry import Box
from docsluice.readers.pdf.document import open_pdf
from docsluice.reading import File

POINTS_PER_INCH = 72
_MAX_PIXELS = 16_000_000  # A3 at nearly 300 dpi
_MIN_SIDE, _MAX_SIDE = 4, 16_000


def render_page(file: File, number: int, dpi: float = 150, box: Box | None = None) -> Image:
    """Draw a page (from 1) as it is displayed, in RGB, or only the part in a locator's `box`.

    A huge page gets fewer dots per inch than asked, so scale boxes by the picture's width over the page's.
    """
    with open_pdf(file) as document:
        if not 1 <= number <= len(document):
            raise ParseError("invalid_request", f"There is no page {number}: the PDF has {len(document)}.")
        try:
            with closing(document[number - 1]) as page:
                return draw(page, dpi, file.settings.max_pixels, box)
        except pypdfium2.PdfiumError:
            raise ParseError("corrupt", f"Page {number} of the PDF is damaged. Export the file again.") from None


def draw(page: pypdfium2.PdfPage, dpi: float, max_pixels: int, box: Box | None = None) -> Image:
    """Draw an open page, or the part of it in `box`."""
    page_width, page_height = page.get_size()
    left, top, right, bottom = box or (0, 0, page_width, page_height)
    width, height = max(right - left, 1), max(bottom - top, 1)
    pixels = min(max_pixels, _MAX_PIXELS)
    scale = min(dpi / POINTS_PER_INCH, sqrt(pixels / (width * height)), _MAX_SIDE / max(width, height))
    rim = _MIN_SIDE / scale if min(width, height) * scale < _MIN_SIDE else 0  # or a sliver would have no pixels
    crop = [max(side - rim, 0) for side in (left, page_height - bottom, page_width - right, top)]
    with closing(page.render(scale=scale, crop=crop)) as bitmap:
        picture: Image = bitmap.to_pil().convert("RGB")  # a copy, which outlives the bitmap
    return picture
