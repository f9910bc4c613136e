"""Which characters nobody can see. Dropping visible text is the worse fault, so the pixels have the last word."""

import ctypes
import re
from collections.abc import Iterator

from PIL import Image
from pypdfium2 import raw

from docsluice.geometry import Box, area, in_one_column, intersection
from docsluice.layout.page import Word, bounds
from docsluice.readers.pdf.source import calls
from docsluice.readers.pdf.source.grounds import Grounds, is_off_page
from docsluice.readers.pdf.source.nearby import Nearby
from docsluice.readers.pdf.source.pieces import Pieces
from docsluice.readers.pdf.source.text_layer import Span, TextLayer
from docsluice.readers.pdf.source.witness import Witness

_MAX_LAYERS = 8  # each costs a rendering, so any more are tried together
_MIN_SIDE = 8  # points; a smaller page may have no pixels
_BLOT = re.compile(r"[a-zA-Z]{1,2}|\W")
# The characters that the fonts which stand in for missing ones can draw.
_HAVE_GLYPHS = re.compile("[ -\xff\u2010-\u2026€\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]+")


def hidden_spans(layer: TextLayer, pieces: Pieces, grounds: Grounds, layers: list[set[int]]) -> list[Span]:
    """Return the characters that are off the page, painted over, clipped away, inkless or of their ground's colour."""
    page, words = Box(0, 0, *layer.frame.size), pieces.words
    off_page = set() if _is_inside(words, page) else {i for i, word in enumerate(words) if is_off_page(word, page)}
    hidden = [pieces.spans[index] for index in off_page]
    inkless, blending = set(grounds.inkless()), set(grounds.blending())
    unpainted = inkless | grounds.under_pictures
    spared = _text_of_a_scan(unpainted, grounds, len(words)) | off_page
    # Each kind of doubt is tried by itself: new words on a patch must not vouch for the old ones under it.
    groups = [unpainted, grounds.covered, set(grounds.clipped()), blending]
    groups += [*layers[:_MAX_LAYERS], set().union(*layers[_MAX_LAYERS:])]
    doubted: list[set[int]] = []
    for group in groups:
        doubted.append(group.difference(spared, *doubted))
    if not any(doubted) or min(page.width, page.height) < _MIN_SIDE:
        return hidden
    witness = Witness(layer, bounds(words[index] for group in doubted for index in group))
    for group in filter(None, doubted):
        drawers = {layer.ask.drawer(at) for index in group for at in range(*pieces.spans[index])}
        change = witness.change_without(filter(None, drawers))
        unseen = {index: list(_unseen(pieces.spans[index], layer, witness, change)) for index in group}
        if group is doubted[0]:
            unseen = _without_transcripts(unseen, words, witness)
        hidden += [span for index, spans in unseen.items() for span in spans if _can_be_judged(index, pieces)]
    return sorted(hidden)


def _is_inside(words: list[Word], page: Box) -> bool:
    box = bounds(words)
    return intersection(box, page) == box


def _text_of_a_scan(unpainted: set[int], grounds: Grounds, count: int) -> set[int]:
    """Return the pieces that OCR laid over a picture, or under it. That needs no rendering if they are most."""
    at_pictures = unpainted & grounds.at_pictures
    return unpainted if 2 * len(at_pictures) > count else at_pictures - grounds.under_pictures


def _without_transcripts(unseen: dict[int, list[Span]], words: list[Word], witness: Witness) -> dict[int, list[Span]]:
    """Keep back the pieces that spell out what the page shows there in pixels or outlines, and not in other text."""
    nearby = Nearby([word for index, word in enumerate(words) if not unseen.get(index)])

    def is_transcript(word: Word) -> bool:
        if any(in_one_column(word.box, other.box) for _, other in nearby.between(word.top, word.bottom)):
            return False
        rim = word.box.height / 4
        return not witness.is_blank(Box(word.left + rim / 2, word.top + rim, word.right - rim / 2, word.bottom - rim))

    return {index: spans for index, spans in unseen.items() if spans and not is_transcript(words[index])}


def _unseen(span: Span, layer: TextLayer, witness: Witness, change: Image.Image) -> Iterator[Span]:
    """Yield the stretches of a piece that do not show. A blot inside a word hides nothing from a reader."""
    start, inks = span[0], map(layer.ink, range(*span))
    verdicts = "".join(["?" if not area(ink) else "+" if witness.shows(ink, change) else "-" for ink in inks])
    if "+" not in verdicts and "-" in verdicts:
        yield span
    else:
        for found in re.finditer("-+", verdicts):
            first, last = start + found.start(), start + found.end()
            if not (start < first and last < span[1] and _BLOT.fullmatch(layer.characters, first, last)):
                yield first, last


def _can_be_judged(index: int, pieces: Pieces) -> bool:
    """Whether the pixels tell of a piece. Not if it is a stencil for other paint, or if PDFium has no glyphs for it."""
    word, drawer = pieces.words[index], pieces.drawers[index]
    if calls.object_render_mode(drawer) >= raw.FPDF_TEXTRENDERMODE_FILL_CLIP:
        return False
    face = ctypes.cast(calls.object_font(drawer) or 0, raw.FPDF_FONT)
    return not word.font.name or raw.FPDFFont_GetIsEmbedded(face) == 1 or bool(_HAVE_GLYPHS.fullmatch(word.text))
