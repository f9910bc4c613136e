"""Figures, and pages that need OCR, as assets."""

from contextlib import closing
from math import sqrt

from docsluice.markup.inline import asset_image
from docsluice.readers.pdf.batches import OpenPage
from docsluice.readers.pdf.boxes import area, intersection
from docsluice.readers.pdf.drafts import Draft, draft_at
from docsluice.readers.pdf.page import Region
from docsluice.readers.pdf.source.images import as_jpeg, stored_jpeg
from docsluice.reading import Reading

_MAX_SCALE = 2.0  # pixels to a point
_MIN_SIDE = 4  # pixels
_MIN_PIXELS = 10_000
_MAX_PIXELS = 1_000_000
_DOCUMENT_PIXELS = 600_000_000  # shared among the pages, so that a long scan fits in memory


class Pictures:
    """Keeps the figures of one document, each drawn once however often it is repeated."""

    def __init__(self, reading: Reading, page_count: int) -> None:
        self._reading = reading
        self._pixels = min(_MAX_PIXELS, _DOCUMENT_PIXELS // page_count)
        self._known: dict[bytes, str] = {}

    def figure(self, region: Region, opened: OpenPage) -> Draft:
        page, picture = opened.page, region.picture
        if picture and picture.key in self._known:
            asset_id = self._known[picture.key]
        else:
            jpeg = (picture and stored_jpeg(picture, self._pixels)) or self._drawn(region, opened)
            asset_id = self._reading.add_asset(jpeg, "image/jpeg")
        if picture:
            self._known[picture.key] = asset_id
        alt_text = page.alt_texts.get(picture.mark, "") if picture else ""
        draft = draft_at("figure", asset_image(alt_text, asset_id), region.box, page, opened.frame)
        draft.asset_id = asset_id
        return draft

    def whole_page(self, opened: OpenPage) -> Draft:
        page = opened.page
        box = (0, 0, page.width, page.height)
        is_one_image = len(page.pictures) == 1 and not page.words and area(page.pictures[0].box) > 0.95 * area(box)
        return self.figure(Region("figure", box, picture=page.pictures[0] if is_one_image else None), opened)

    def _drawn(self, region: Region, opened: OpenPage) -> bytes:
        """Drawing the page, not the image, takes in masks, strips and whatever is written on top."""
        page, frame, source = opened
        left, top, right, bottom = box = intersection(region.box, (0, 0, page.width, page.height))
        picture = region.picture
        pixels = min(self._pixels, max(picture.width * picture.height, _MIN_PIXELS)) if picture else self._pixels
        scale = max(min(_MAX_SCALE, sqrt(pixels / area(box))), _MIN_SIDE / min(right - left, bottom - top))
        crop = (left, page.height - bottom, page.width - right, top)
        with closing(source.render(scale, frame.turn, crop, rev_byteorder=True, prefer_bgrx=True)) as bitmap:
            return as_jpeg(bitmap.to_pil())
