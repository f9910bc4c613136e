"""Text and rules in a picture, found on this machine by what the extra `ocr` installs: RapidOCR and its OpenCV."""

from statistics import median
from typing import NamedTuple

import numpy
from PIL import Image

from docsluice.geometry import Box
from docsluice.providers.rapidocr.ink import find_rules, has_bullet, split_at_gutters, stroke_width
from docsluice.providers.rapidocr.models import Quad, detect, recognise

_DOUBTFUL = 0.9
_SAMPLE_LINES = 5
_VISIBLE_SKEW = 0.2  # degrees


class UprightPage(NamedTuple):
    size: tuple[int, int]
    turn: float
    """Degrees anticlockwise by which the picture was turned."""
    lines: list[tuple[str, Box, float, float]]
    """Each run of words with no wide gap in it, with its box, confidence and stroke width."""
    rules: list[Box]


def read_upright(picture: Image.Image) -> UprightPage:
    picture = picture.convert("RGB")
    quads = detect(picture)
    if turn := _turn_to_upright(picture, quads):
        picture = picture.rotate(turn, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
        quads = detect(picture)
    if not quads:
        return UprightPage(picture.size, turn, [], [])
    height = median(quad.thickness for quad in quads)
    grey = numpy.asarray(picture.convert("L"))
    quads = split_at_gutters(quads, grey, height)
    results = dict(zip(quads, recognise(picture, quads), strict=True))
    # A sideways label may run up as well as down.
    doubtful = [quad for quad in quads if quad.is_tall and results[quad][1] < _DOUBTFUL]
    for quad, flipped in zip(doubtful, recognise(picture, doubtful, flipped=True), strict=True):
        results[quad] = max(results[quad], flipped, key=lambda result: result[1])
    lines = [
        (f"• {text}" if text and has_bullet(quad, quads, grey) else text, quad.box, score, stroke_width(quad.box, grey))
        for quad, (text, score) in results.items()
    ]
    return UprightPage(picture.size, turn, lines, find_rules(grey, height))


def _turn_to_upright(picture: Image.Image, quads: list[Quad]) -> float:
    """Lines show whether a page is sideways and how it is skewed. Reading a few both ways shows which end is up."""
    tall, wide = [quad for quad in quads if quad.is_tall], [quad for quad in quads if not quad.is_tall]
    sideways = sum(quad.length for quad in tall) > 2 * sum(quad.length for quad in wide)
    longest = sorted(tall if sideways else wide, key=lambda quad: -quad.length)[: 3 * _SAMPLE_LINES]
    if not longest:
        return 0
    as_it_is, upside_down = (
        sum(len(text) * score**4 for text, score in recognise(picture, longest[:_SAMPLE_LINES], flipped))
        for flipped in (False, True)
    )
    skew = median(quad.skew for quad in longest)
    return 90 * sideways + 180 * (upside_down > 1.2 * as_it_is) + (skew if abs(skew) > _VISIBLE_SKEW else 0)
