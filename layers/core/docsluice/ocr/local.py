"""The RapidOCR engine, which needs no account and sends nothing anywhere."""

from math import cos, radians, sin

from PIL import Image

from docsluice.geometry import Box
from docsluice.model import Origin
from docsluice.ocr.boxes import with_boxes
from docsluice.ocr.layout import lay_out
from docsluice.ocr.layout.lines import TextLine
from docsluice.providers.rapidocr import UprightPage, read_upright
from docsluice.reading import Reading
from docsluice.settings import Settings

_LEGIBLE = 0.5
_SURE = 0.9


def transcribe(picture: Image.Image, settings: Settings) -> Reading:
    page, reading = read_upright(picture), Reading()
    found = [TextLine(*line) for line in page.lines]
    if missed := sum(map(_is_mostly_unread, found)):
        message = f"OCR could not read {missed} of the lines. They may be faint, handwritten, or in another script."
        reading.warn("text_lost", message)
    lines = [line for line in found if line.text and line.confidence >= _LEGIBLE]
    if any(len(line.text) > 1 or line.confidence >= _SURE for line in lines):  # any shape looks a little like a letter
        for block in lay_out(lines, page.rules):
            placed = with_boxes(block, lambda box: _turned_back(box, page, picture))
            reading.blocks.append(placed.model_copy(update={"origin": Origin(reader="rapidocr", type="ocr")}))
    return reading


def _is_mostly_unread(line: TextLine) -> bool:
    """The model is sure of the few letters that it knows in a foreign line, and skips the rest. Specks do not count."""
    room = line.length / line.size
    return room > 4 and (line.confidence < _LEGIBLE or (line.confidence < _SURE and line.ems < room / 2))


def _turned_back(box: Box, page: UprightPage, original: Image.Image) -> Box:
    """Return the box around the same place in the picture as it was given."""
    along, across = cos(radians(page.turn)), sin(radians(page.turn))
    corners = [(x - page.size[0] / 2, y - page.size[1] / 2) for x in box[::2] for y in box[1::2]]
    xs = [min(max(x * along - y * across + original.width / 2, 0), original.width) for x, y in corners]
    ys = [min(max(x * across + y * along + original.height / 2, 0), original.height) for x, y in corners]
    return Box(min(xs), min(ys), max(xs), max(ys))
