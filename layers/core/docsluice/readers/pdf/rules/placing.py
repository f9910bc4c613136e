"""Hand each of PDFium's words to a block of the layout. What the layout dropped is put back in its place."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from docsluice.readers.pdf.boxes import area, distance, holds
from docsluice.readers.pdf.page import PdfPage, Region, Word, bounds
from docsluice.readers.pdf.text import laid_level

_BAND = 50  # points
_WIDEST_SPACE = 1.0  # of the font's size: less than the gap between two columns


def place_words(page: PdfPage) -> None:
    # Blocks overlap where one runs on into the next column, and then the smallest is the right one.
    bands: defaultdict[int, list[Region]] = defaultdict(list)
    for region in sorted(page.regions, key=lambda region: area(region.box)):
        for band in range(int(max(region.box[1], 0) // _BAND), int(min(region.box[3], page.height) // _BAND) + 1):
            bands[band].append(region)
    dropped: defaultdict[int, list[Word]] = defaultdict(list)
    page.widest_space = _widest_space(page.words)
    for phrase in phrases(page.words, page.widest_space):
        middle = phrase[len(phrase) // 2]
        x, y = middle.x, middle.y
        candidates = bands[int(y // _BAND)]
        if holder := next((region for region in candidates if holds(region.box, x, y)), None):
            holder.words += phrase
        else:
            box = bounds(phrase)
            nearest = min(candidates or page.regions[:200], key=lambda region: distance(region.box, box), default=None)
            dropped[id(nearest)] += phrase
    regions = []
    for region in page.regions:
        regions += [region, Region("paragraph", region.box, dropped[id(region)])]
    regions.append(Region("paragraph", (0, 0, page.width, page.height), dropped[id(None)]))
    page.regions = [region for region in regions if region.words]


def _widest_space(words: list[Word]) -> float:
    """Typed and justified text, as in the text layer of an old scan, has spaces as wide as other pages' gutters."""
    gaps = [
        (b.left - a.right) / b.font.size
        for a, b in pairwise(words[:200])
        if abs(a.top - b.top) < 3 and a.text.islower() and b.text.islower()
    ]
    usual = median(gaps) if len(gaps) > 10 else 0
    return min(5 * usual, 4) if usual > 0.55 else _WIDEST_SPACE


def phrases(words: list[Word], widest_space: float) -> Iterator[list[Word]]:
    """Cut words, in the order they are drawn, wherever the next does not carry on along the same line."""
    start = 0
    level = [laid_level(word) if word.font.angle else word for word in words]
    for index in range(1, len(words)):
        before, word = level[index - 1], level[index]
        size = max(before.font.size, word.font.size)
        carries_on = (
            -size < word.left - before.right < widest_space * size
            and word.font.angle == before.font.angle
            and (word.top == before.top or _level_with(word, before) or _level_with(word, level[start]))
        )
        if not carries_on:
            yield words[start:index]
            start = index
    if words:
        yield words[start:]


def _level_with(a: Word, b: Word) -> bool:
    """Loose enough for a superscript, but not for a drop capital."""
    small, large = sorted((a.bottom - a.top, b.bottom - b.top))
    return min(a.bottom, b.bottom) - max(a.top, b.top) > 0.35 * small and large < 2.5 * small
