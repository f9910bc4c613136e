"""Share the words among regions: the layout's blocks if the page has a layout, or else as the file draws them."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from docsluice.geometry import Box, area, distance, enclosing_box, holds
from docsluice.layout.flow import flows, without_margins
from docsluice.layout.page import Page, Region, Run, Word, region_of

_BAND = 50  # points
_MAX_SEARCH = 200
_STRAY_REACH = 10  # points
_STRAY_WORDS = 5
_STRAY_WIDTH = 14  # font sizes


def place_words(page: Page) -> None:
    head, body, foot = without_margins(page)
    if page.regions:
        _fill_blocks(page, body)
    else:
        page.regions = _regions(*_with_strays_inside(flows(body)))
    page.regions = [*_regions(head), *page.regions, *_regions(foot)]


def _regions(*groups: list[Run]) -> list[Region]:
    return [region_of("paragraph", _words(runs)) for runs in groups if runs]


def _with_strays_inside(groups: list[list[Run]]) -> list[list[Run]]:
    """Ends of lines that are drawn out of turn, such as the dates down the side of a CV, go back to their lines."""
    if len(groups) < 2:
        return groups
    main = max(groups, key=lambda group: sum(len(run.phrases) for run in group))
    box = enclosing_box([run.box for run in main])
    baselines = {round(phrase[0].top) for run in main for phrase in run.phrases}
    for group in groups:
        if group is not main:
            strays = [run for run in _loners(group) if round(run.phrases[0][0].top) in baselines and _is_in(run, box)]
            if len(strays) < len(group):  # among other text, only what is set against the right margin
                strays = [run for run in strays if run.box[2] > box[2] - _STRAY_REACH]
            main += strays
            moved = set(map(id, strays))
            group[:] = [run for run in group if id(run) not in moved]
    return groups


def _loners(group: list[Run]) -> Iterator[Run]:
    """A few words with nothing close above or below them, as the lines of a card have."""
    for index, run in enumerate(group):
        phrase, *others = run.phrases
        size = phrase[0].font.size
        if not others and len(phrase) < _STRAY_WORDS and run.box[2] - run.box[0] < _STRAY_WIDTH * size:
            around = group[max(index - 1, 0) : index + 2]
            if all(other is run or distance(other.box, run.box) > size for other in around):
                yield run


def _is_in(run: Run, box: Box) -> bool:
    return box[0] < run.box[0] and run.box[2] < box[2] + _STRAY_REACH


def _fill_blocks(page: Page, runs: list[Run]) -> None:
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
