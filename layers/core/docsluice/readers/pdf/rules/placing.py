"""Share the words among regions: the layout's blocks if the page has a layout, or else as the file draws them."""

from collections import defaultdict
from itertools import chain

from docsluice.readers.pdf.boxes import area, distance, holds
from docsluice.readers.pdf.flow import flows, without_margins
from docsluice.readers.pdf.page import PdfPage, Region, Run, Word, region_of

_BAND = 50  # points
_MAX_SEARCH = 200


def place_words(page: PdfPage) -> None:
    head, body, foot = without_margins(page)
    if page.regions:
        _fill_blocks(page, body)
    else:
        page.regions = _regions(*flows(body))
    page.regions = [*_regions(head), *page.regions, *_regions(foot)]


def _regions(*groups: list[Run]) -> list[Region]:
    return [region_of("paragraph", _words(runs)) for runs in groups if runs]


def _fill_blocks(page: PdfPage, runs: list[Run]) -> None:
    """A run stays together though the layout cut it up, and what the layout dropped goes to the nearest block."""
    # Blocks overlap where one runs on into the next column, and then the smallest is the right one.
    bands: defaultdict[int, list[Region]] = defaultdict(list)
    for region in sorted(page.regions, key=lambda region: area(region.box)):
        for band in range(int(max(region.box[1], 0) // _BAND), int(min(region.box[3], page.height) // _BAND) + 1):
            bands[band].append(region)
    for run in runs:
        word = run.phrases[0][len(run.phrases[0]) // 2]
        x, y = word.x, word.y
        nearby = bands[int(y // _BAND)]
        holder = next((region for region in nearby if holds(region.box, x, y)), None)
        holder = holder or min(nearby or page.regions[:_MAX_SEARCH], key=lambda region: distance(region.box, word.box))
        holder.words += _words([run])


def _words(runs: list[Run]) -> list[Word]:
    return list(chain.from_iterable(phrase for run in runs for phrase in run.phrases))
