"""The OCR engines, and the one interface that they share."""

from collections.abc import Callable
from pkgutil import resolve_name

from PIL import Image

from docsluice.errors import ParseError
from docsluice.reading import Reading
from docsluice.settings import Settings

Engine = Callable[[Image.Image, Settings], Reading]
"""Gives a picture's words as blocks in reading order. Boxes, if it has any, are in the picture's pixels."""

_ENGINES = {
    "rapidocr": "docsluice.ocr.local:transcribe",
    "vision": "docsluice.ocr.vision:transcribe",
}


def transcribe(picture: Image.Image, settings: Settings) -> Reading:
    if settings.ocr_engine is None:
        raise ParseError("ocr_required", "No OCR is on. Install the extra 'ocr', or set up a vision endpoint.")
    engine: Engine = resolve_name(_ENGINES[settings.ocr_engine])
    return engine(picture, settings)
