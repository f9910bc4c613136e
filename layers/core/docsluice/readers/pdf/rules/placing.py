"""Hand each of PDFium's words to a block of the layout. What the layout dropped is put back in its place."""

from collections import defaultdict
from itertools import chain, pairwise
from statistics import median

from docsluice.readers.pdf.boxes import area, distance, holds
from docsluice.readers.pdf.page import PdfPage, Region, Word
from docsluice.readers.pdf.phrases import phrases, runs

_BAND = 50  # points
_MAX_SEARCH = 200
_WIDEST_SPACE = 1.0  # of the font's size: less than the gap between two columns


def place_words(page: PdfPage) -> None:
    # Blocks overlap where one runs on into the next column, and then the smallest is the right one.
    bands: defaultdict[int, list[Region]] = defaultdict(list)
    for region in sorted(page.regions, key=lambda region: area(region.box)):
        for band in range(int(max(region.box[1], 0) // _BAND), int(min(region.box[3], page.height) // _BAND) + 1):
            bands[band].append(region)
    page.regions = page.regions or [Region("paragraph", (0, 0, page.width, page.height))]
    page.widest_space = _widest_space(page.words)
    # What the file draws as one run of lines stays together, though the layout may have cut it up.
    for run in runs(phrases(page.words, page.widest_space)):
        word = run[0][len(run[0]) // 2]
        x, y = word.x, word.y
        nearby = bands[int(y // _BAND)]
        holder = next((region for region in nearby if holds(region.box, x, y)), None)
        holder = holder or min(nearby or page.regions[:_MAX_SEARCH], key=lambda region: distance(region.box, word.box))
        holder.words += chain.from_iterable(run)


def _widest_space(words: list[Word]) -> float:
    """Typed and justified text, as in the text layer of an old scan, has spaces as wide as other pages' gutters."""
    gaps = [
        (b.left - a.right) / b.font.size
        for a, b in pairwise(words[:200])
        if abs(a.top - b.top) < 3 and a.text.islower() and b.text.islower()
    ]
    usual = median(gaps) if len(gaps) > 10 else 0
    return min(5 * usual, 4) if usual > 0.55 else _WIDEST_SPACE
