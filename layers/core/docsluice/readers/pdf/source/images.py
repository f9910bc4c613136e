"""Large images in the two commonest encodings, taken straight from the file. Drawing them costs far more."""

import zlib
from io import BytesIO
from math import sqrt

from PIL import Image
from PIL.JpegImagePlugin import JpegImageFile

from docsluice.readers.pdf.page import Picture
from docsluice.readers.pdf.source.objects import stored_bytes

# A smaller image is often a logo that looks right only through its mask.
_MIN_PIXELS = 100_000
_MAX_PIXELS = 25_000_000
_JPEG_QUALITY = 85


def stored_jpeg(picture: Picture, max_pixels: int) -> bytes | None:
    """The image as a JPEG, or None if it has to be drawn."""
    pixels = picture.width * picture.height
    if not picture.upright_object or not _MIN_PIXELS <= pixels <= _MAX_PIXELS:
        return None
    data = stored_bytes(picture.upright_object)
    if _is_plain_jpeg(data):
        return data
    image = _deflated_rgb(data, picture.width, picture.height)
    if not image or _may_be_masked(image):
        return None
    return as_jpeg(image.reduce(max(round(sqrt(pixels / max_pixels)), 1)))


def as_jpeg(image: Image.Image) -> bytes:
    jpeg = BytesIO()
    image.save(jpeg, "JPEG", quality=_JPEG_QUALITY)
    return jpeg.getvalue()


def _is_plain_jpeg(data: bytes) -> bool:
    """Outside its PDF, a JPEG in printer's inks shows in the wrong colours."""
    try:
        return JpegImageFile(BytesIO(data)).mode in ("RGB", "L")
    except (SyntaxError, OSError):
        return False


def _deflated_rgb(data: bytes, width: int, height: int) -> Image.Image | None:
    length = 3 * width * height
    try:
        samples = zlib.decompressobj().decompress(data, length + 1)
    except zlib.error:
        return None
    return Image.frombytes("RGB", (width, height), samples) if len(samples) == length else None


def _may_be_masked(image: Image.Image) -> bool:
    """What a mask hides is stored black, and where the mask is the whole picture, the image is of one colour."""
    sample = image.resize((16, 16), Image.Resampling.NEAREST)
    colours = {colour: count for count, colour in sample.getcolors() or ()}
    return len(colours) == 1 or colours.get((0, 0, 0), 0) > 25
