"""Figures as assets."""

from contextlib import closing
from io import BytesIO
from math import sqrt

import pypdfium2
from PIL.Image import Image

from docsluice.markup.inline import asset_image
from docsluice.model import Box
from docsluice.readers.pdf.boxes import area, intersection
from docsluice.readers.pdf.drafts import Draft, draft_at
from docsluice.readers.pdf.frame import Frame
from docsluice.readers.pdf.page import PdfPage, Region
from docsluice.reading import Reading

_MAX_SCALE = 2.0  # pixels to a point
_MAX_PIXELS = 1_000_000
_DOCUMENT_PIXELS = 600_000_000  # shared among the pages, so that a long scan fits in memory


class Pictures:
    """Draws the figures of one document, each once however often it is repeated."""

    def __init__(self, document: pypdfium2.PdfDocument, reading: Reading) -> None:
        self._document, self._reading = document, reading
        self._pixels = min(_MAX_PIXELS, _DOCUMENT_PIXELS // len(document))
        self._known: dict[bytes, str] = {}

    def drafts(self, figures: list[Region], page: PdfPage, frame: Frame) -> list[Draft]:
        source: pypdfium2.PdfPage | None = None
        drafts = []
        for figure in figures:
            picture = figure.picture
            if picture and picture.jpeg:
                asset_id = self._reading.add_asset(picture.jpeg, "image/jpeg")
            elif picture and picture.key in self._known:
                asset_id = self._known[picture.key]
            else:
                source = source or self._document[page.number - 1]
                asset_id = self._reading.add_asset(*_encoded(self._drawn(source, figure, page, frame)))
                if picture and not page.needs_ocr:
                    self._known[picture.key] = asset_id
            alt_text = page.alt_texts.get(picture.mark, "") if picture else ""
            drafts.append(draft_at("figure", asset_image(alt_text, asset_id), figure.box, page, frame))
            drafts[-1].asset_id = asset_id
        if source:
            source.close()
        return drafts

    def _drawn(self, source: pypdfium2.PdfPage, figure: Region, page: PdfPage, frame: Frame) -> Image:
        """Drawing the page, not the image, takes in masks, strips and whatever is written on top."""
        box: Box = intersection(figure.box, (0, 0, page.width, page.height))
        pixels = min(self._pixels, figure.picture.pixels) if figure.picture else self._pixels
        scale = min(_MAX_SCALE, sqrt(max(pixels, 10_000) / area(box)))
        crop = (box[0], page.height - box[3], page.width - box[2], box[1])
        with closing(source.render(scale=scale, rotation=frame.turn, crop=crop, rev_byteorder=True)) as bitmap:
            drawn: Image = bitmap.to_pil().convert("RGB")
        return drawn


def _encoded(picture: Image) -> tuple[bytes, str]:
    data = BytesIO()
    picture.save(data, "JPEG", quality=85)
    return data.getvalue(), "image/jpeg"
