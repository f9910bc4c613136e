"""Pictures, opened within the limits and brought to a form that every engine takes."""

import struct
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from math import ceil
from threading import Lock

from PIL import ExifTags, Image, ImageFilter, ImageOps

from docsluice.errors import ParseError, too_large
from docsluice.formats import IMAGE_FORMATS
from docsluice.settings import Settings

_DECODERS = sorted(format.name for format in IMAGE_FORMATS)
_DAMAGE = (OSError, SyntaxError, ValueError, TypeError, KeyError, IndexError, EOFError, OverflowError, struct.error)
_THUMBNAIL = 1  # a bit of TIFF's NewSubfileType
_MAX_JPEG_SIDE = 65_500
_VISIBLE_CONTRAST = 16
_CLEARANCE = 3  # rows
_LONGEST_PAGE = 2  # times its width
_DECODING = Lock()  # one at a time: a picture at the limit takes a gigabyte until it is scaled down


@contextmanager
def opened(data: bytes, settings: Settings) -> Iterator[Image.Image]:
    """Open a picture. Pillow decodes late, so damage found anywhere inside the `with` becomes `corrupt`."""
    try:
        with Image.open(BytesIO(data), formats=_DECODERS) as picture:
            _check_pixels(picture, settings)
            yield picture
    except Image.DecompressionBombError:
        raise too_large("pixels", settings.max_pixels, "max_pixels") from None
    except _DAMAGE:
        raise ParseError("corrupt", "The picture is damaged or cut short. Export or upload it again.") from None


def decoded(data: bytes, settings: Settings, max_pixels: int) -> Image.Image:
    """Return a picture as it is seen, scaled down to `max_pixels`."""
    with _DECODING, opened(data, settings) as stored:
        return scaled_down(frame_as_seen(stored), max_pixels)


def glimpse(data: bytes, settings: Settings, max_pixels: int) -> Image.Image:
    """Return a picture in grey, scaled down roughly to `max_pixels`. A JPEG's colours and detail are never decoded."""
    with _DECODING, opened(data, settings) as stored:
        scale = min((max_pixels / (stored.width * stored.height)) ** 0.5, 1)
        stored.draft("L", (ceil(stored.width * scale), ceil(stored.height * scale)))
        return scaled_down(frame_as_seen(stored).convert("L"), max_pixels, Image.Resampling.HAMMING)


def cropped(data: bytes, trims: Sequence[float], settings: Settings) -> tuple[bytes, str] | None:
    """Return a picture's bytes and media type with a share trimmed from its left, top, right and bottom.

    Returns None for a picture that cannot be decoded.
    """
    try:
        picture = decoded(data, settings, settings.max_pixels)
    except ParseError:
        return None
    left, top, right, bottom = (
        round(min(max(share, 0), 1) * side) for share, side in zip(trims, picture.size * 2, strict=True)
    )
    return encoded(
        picture.crop((left, top, max(picture.width - right, left + 1), max(picture.height - bottom, top + 1)))
    )


def page_frames(picture: Image.Image, settings: Settings) -> list[int]:
    """Return the frames that are pages: all of a TIFF's but its thumbnails, and the first of an animation."""
    if picture.format != "TIFF":
        return [0]
    frames: list[int] = []
    for frame in range(settings.max_pages + 1):
        try:
            picture.seek(frame)
        except EOFError:
            return frames or [0]
        _check_pixels(picture, settings)
        if not picture.getexif().get(ExifTags.Base.NewSubfileType, 0) & _THUMBNAIL:
            frames.append(frame)
    raise too_large("pages", settings.max_pages, "max_pages")


def is_turned(picture: Image.Image) -> bool:
    """Whether the picture is stored turned or mirrored, as cameras store it."""
    return picture.getexif().get(ExifTags.Base.Orientation) in range(2, 9)


def frame_as_seen(picture: Image.Image, frame: int = 0) -> Image.Image:
    """Return a frame as a viewer shows it: upright, on white, and in mode 1, L or RGB."""
    picture.seek(frame)
    across, down = picture.info.get("dpi", (1, 1))
    seen = ImageOps.exif_transpose(picture)
    if picture.format == "TIFF" and 1.5 * down < across < 2.5 * down:  # a fax's pixels are twice as tall as wide
        seen = seen.resize((seen.width, seen.height * 2))
    if seen.mode.startswith(("I", "F")):  # converting deep greys would clip them to white
        deep = seen.convert("F")
        scale = 255 / (_brightest(deep) or 1)
        return deep.point(lambda value: value * scale).convert("L")
    if seen.has_transparency_data:
        return _on_paper(seen)
    return seen if seen.mode in ("1", "L", "RGB") else seen.convert("RGB")


def is_blank(picture: Image.Image) -> bool:
    """Whether the picture is one shade all over."""
    grey = picture.convert("L")
    return _brightest(grey) + _brightest(ImageOps.invert(grey)) - 255 < _VISIBLE_CONTRAST


def scaled_down(picture: Image.Image, max_pixels: int, resampling: int = Image.Resampling.LANCZOS) -> Image.Image:
    scale = (max_pixels / (picture.width * picture.height)) ** 0.5
    if scale >= 1:
        return picture
    size = (max(int(picture.width * scale), 1), max(int(picture.height * scale), 1))
    return (picture.convert("L") if picture.mode == "1" else picture).resize(size, resampling)


def strips(picture: Image.Image, max_pixels: int) -> Iterator[tuple[int, Image.Image]]:
    """Yield a page whole, and a long screenshot in parts, each with its top. Scaled down whole, it is illegible.

    A part may be as long as a page is, or longer as far as `max_pixels` allows.
    """
    tallest, top = max(max_pixels // picture.width, _LONGEST_PAGE * picture.width, 2 * _CLEARANCE + 2), 0
    while picture.height - top > tallest:
        step = min(tallest, (picture.height - top) * 2 // 3)  # so that the last is no sliver
        cut = row_between_lines(picture, range(top + step * 3 // 4, top + step))
        yield top, picture.crop((0, top, picture.width, cut))
        top = cut
    yield top, picture.crop((0, top, *picture.size)) if top else picture


def row_between_lines(picture: Image.Image, rows: range) -> int:
    """Return the row that has the least ink around it."""
    band = picture.crop((0, rows.start, picture.width, rows.stop)).convert("L")
    edges = band.filter(ImageFilter.FIND_EDGES).convert("F").resize((1, len(rows)), Image.Resampling.BOX)
    ink = memoryview(edges.tobytes()).cast("f")
    inner = range(_CLEARANCE, len(rows) - _CLEARANCE)
    return rows.start + min(inner, key=lambda row: sum(ink[row - _CLEARANCE : row + _CLEARANCE + 1]), default=0)


def encoded(picture: Image.Image) -> tuple[bytes, str]:
    """Return bytes and their media type: PNG for drawings and print in few colours, else JPEG."""
    buffer = BytesIO()
    if picture.getcolors(64 if picture.mode == "L" else 4096) or max(picture.size) > _MAX_JPEG_SIDE:
        picture.save(buffer, "PNG")
        return buffer.getvalue(), "image/png"
    picture.save(buffer, "JPEG", quality=92, subsampling=0, comment=b"")
    return buffer.getvalue(), "image/jpeg"


def _check_pixels(picture: Image.Image, settings: Settings) -> None:
    if picture.width * picture.height > settings.max_pixels:
        raise too_large("pixels", settings.max_pixels, "max_pixels")


def _brightest(grey: Image.Image) -> float:
    brightest = grey.getextrema()[1]
    assert not isinstance(brightest, tuple)  # one band
    return brightest


def _on_paper(picture: Image.Image) -> Image.Image:
    """Lay a transparent picture on white, or on black if it is drawn in white."""
    picture = picture if picture.mode == "RGBA" else picture.convert("RGBA")
    paper = Image.new("RGB", picture.size, "white")
    paper.paste(picture, mask=picture)
    if _brightest(ImageOps.invert(paper.convert("L"))) < _VISIBLE_CONTRAST:
        paper.paste("black", (0, 0, *picture.size))
        paper.paste(picture, mask=picture)
    return paper
