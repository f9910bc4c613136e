"""Figures, and pages that need OCR, as assets."""

from contextlib import closing
from hashlib import sha256
from math import sqrt

from docsluice.geometry import Box, area, holds, intersection
from docsluice.layout.drafts import Draft, draft_at
from docsluice.layout.page import Picture, Region
from docsluice.markup.inline import asset_image
from docsluice.readers.pdf.batches import OpenPage
from docsluice.readers.pdf.source.images import as_jpeg, stored_bytes, stored_jpeg
from docsluice.reading import Reading

_MAX_SCALE = 120 / 72  # pixels to a point
_MIN_SIDE, _MAX_SIDE = 4, 16_000  # pixels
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
        if picture and _is_shown_as_stored(picture, opened):
            asset_id = self._stored(picture, region, opened)
        else:
            asset_id = self._reading.add_asset(self._drawn(region, opened), "image/jpeg")
        alt_text = page.alt_texts.get(picture.mark, "") if picture else ""
        draft = draft_at("figure", asset_image(alt_text, asset_id), region.box, page, opened.frame)
        draft.asset_id = asset_id
        return draft

    def whole_page(self, opened: OpenPage) -> Draft:
        page = opened.page
        box = Box(0, 0, page.width, page.height)
        is_one_image = len(page.pictures) == 1 and not page.words and area(page.pictures[0].box) > 0.95 * area(box)
        return self.figure(Region("figure", box, picture=page.pictures[0] if is_one_image else None), opened)

    def _stored(self, picture: Picture, region: Region, opened: OpenPage) -> str:
        data = stored_bytes(picture)
        key = sha256(data).digest()
        if key not in self._known:
            jpeg = stored_jpeg(picture, data, self._pixels) or self._drawn(region, opened)
            self._known[key] = self._reading.add_asset(jpeg, "image/jpeg")
        return self._known[key]

    def _drawn(self, region: Region, opened: OpenPage) -> bytes:
        """Drawing the page, not the image, takes in masks, strips and whatever is written on top."""
        page, frame, source = opened
        left, top, right, bottom = region.box
        picture = region.picture
        pixels = min(self._pixels, max(picture.width * picture.height, _MIN_PIXELS)) if picture else self._pixels
        scale = min(_MAX_SCALE, sqrt(pixels / area(region.box)), _MAX_SIDE / max(right - left, bottom - top))
        # A sliver is widened, or it would have no pixels.
        rim = _MIN_SIDE / scale if min(right - left, bottom - top) * scale < _MIN_SIDE else 0
        crop = [max(side - rim, 0) for side in (left, page.height - bottom, page.width - right, top)]
        with closing(source.render(scale, frame.turn, crop, rev_byteorder=True, prefer_bgrx=True)) as bitmap:
            image = bitmap.to_pil()
            return as_jpeg(image.rotate(-90, expand=True) if frame.downward else image)


def _is_shown_as_stored(picture: Picture, opened: OpenPage) -> bool:
    """Not if anything lies on it: an arrow or a label belongs to the figure, and a black box hides what it covers."""
    page, box = opened.page, picture.box
    _, top, _, bottom = box
    overlaps = (area(intersection(shape.box, box)) for shape in page.shapes if shape.box[1] < bottom)
    return bool(picture.handle) and not (
        any(0.0005 * area(box) < overlap < 0.9 * area(box) for overlap in overlaps)
        or any(word.top < bottom and word.bottom > top and holds(box, word.x, word.y) for word in page.words)
        or any(area(intersection(cover, box)) for cover in page.covers)
    )
