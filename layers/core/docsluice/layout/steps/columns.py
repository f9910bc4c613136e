"""Part a region's phrases at the gutters that have running text on both sides."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from docsluice.layout.page import Word, bounds

_COLUMN_LINES = 2
_COLUMN_WIDTH = 7  # font sizes
_MAX_GUTTERS = 4


def columns_of(phrases: list[Word], depth: int = 0) -> Iterator[list[Word]]:
    """Each phrase is given as one word. Labels and their values stay side by side."""
    if len(phrases) < 2 * _COLUMN_LINES or depth == _MAX_GUTTERS:
        yield phrases
        return
    parts = _side_by_side(phrases)
    if len(parts) == 1:
        parts = _bands(phrases)
    if len(parts) == 1:
        yield phrases
        return
    for part in parts:
        yield from columns_of(part, depth + 1)


def _is_text(phrase: Word) -> bool:
    return phrase.right - phrase.left > _COLUMN_WIDTH * phrase.font.size


def _side_by_side(phrases: list[Word]) -> list[list[Word]]:
    strips: list[list[Word]] = []
    edge = float("-inf")
    for phrase in sorted(phrases, key=lambda phrase: phrase.left):
        if phrase.left > edge:
            strips.append([])
        strips[-1].append(phrase)
        edge = max(edge, phrase.right)
    columns: list[list[Word]] = [[]]
    beside: list[Word] = []
    for strip in strips:
        text = list(filter(_is_text, strip))
        if len(text) >= max(_COLUMN_LINES, len(strip) / 2):
            if beside and _are_level(beside, text):
                columns.append([])
            beside = text
        columns[-1] += strip
    return columns


def _are_level(left: list[Word], right: list[Word]) -> bool:
    (_, top, _, bottom), (_, other_top, _, other_bottom) = bounds(left), bounds(right)
    return top < other_bottom and other_top < bottom


def _bands(phrases: list[Word]) -> list[list[Word]]:
    """Cut above and below whatever crosses a gutter, such as a title."""
    text = list(filter(_is_text, phrases))
    first_end = min((phrase.right for phrase in text), default=0)
    starts = Counter(round(phrase.left) for phrase in text if phrase.left > first_end)
    gutter, lines = max(starts.items(), key=lambda pair: pair[1], default=(0, 0))
    if lines <= _COLUMN_LINES:
        return [phrases]
    downward = sorted(phrases, key=lambda phrase: phrase.top)
    bands = [list(band) for _, band in groupby(downward, lambda phrase: phrase.left < gutter - 2 < phrase.right)]
    return bands if any(len(_side_by_side(band)) > 1 for band in bands) else [phrases]
