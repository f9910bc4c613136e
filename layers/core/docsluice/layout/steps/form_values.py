"""A filled-in form draws its labels first and its values last. Seat each value beside its label."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from docsluice.layout.flow import flows, is_running_text
from docsluice.layout.page import Page, Run
from docsluice.layout.phrases import Phrase, find_runs

# In font sizes.
_REACH = 15
_ASKEW = 0.5

_BAND = 12  # points
_MAX_IN_BAND = 60
_LABEL_WORDS = 5
_MIN_PAIRS = 3
_MAX_VALUES = 100  # with more, it is a table


class _Label(NamedTuple):
    phrase: Phrase
    flow: int
    asks: bool
    """Whether it ends with a colon or a blank, and has no answer under it."""


def seat_values(page: Page) -> None:
    groups = flows(page.runs)
    if len(groups) < 2:
        return
    bands: defaultdict[float, list[_Label]] = defaultdict(list)
    for label in _labels(groups):
        bands[label.phrase[0].top // _BAND].append(label)
    seated: defaultdict[int, list[Phrase]] = defaultdict(list)
    for flow, group in enumerate(groups[1:], 1):
        for before, value in _pairs(group, flow, bands) if len(group) < _MAX_VALUES else ():
            seated[id(before)].append(value)
    if seated:
        moved = {id(value) for values in seated.values() for value in values}
        waiting = [phrase for run in page.runs for phrase in run.phrases if id(phrase) not in moved][::-1]
        page.words = []
        while waiting:
            page.words += (phrase := waiting.pop())
            waiting += seated.pop(id(phrase), [])[::-1]
        find_runs(page)


def _labels(groups: list[list[Run]]) -> Iterator[_Label]:
    for flow, group in enumerate(groups):
        for run in group:
            is_prose = is_running_text(run)
            asking = [phrase[-1].text.endswith((":", "：", "__")) for phrase in run.phrases]
            for phrase, asks, next_asks in zip(run.phrases, asking, [*asking[1:], True], strict=True):
                yield _Label(phrase, -1 if is_prose else flow, asks and next_asks)


def _pairs(group: list[Run], flow: int, bands: defaultdict[float, list[_Label]]) -> list[tuple[Phrase, Phrase]]:
    """A colon shows a label. So does another font, where most of what is drawn together has such a neighbour."""
    sure, likely = [], []
    for run in (run for run in group if not is_running_text(run)):
        above: Phrase | None = None  # the line before, if that was seated
        for value in run.phrases:
            label = _label_before(value, bands)
            if not label or not 0 <= label.flow < flow or value[-1].text.endswith((":", "：")):
                sure += [(above, value)] if above else []
                above = above and value
            elif label.asks:
                sure.append((label.phrase, above := value))
            elif label.phrase[-1].font != value[0].font and len(label.phrase) < _LABEL_WORDS:
                likely.append((label.phrase, value))
    lines = sum(len(run.phrases) for run in group)
    return sure + likely if len(sure + likely) >= max(_MIN_PAIRS, 0.7 * lines) else sure


def _label_before(value: Phrase, bands: defaultdict[float, list[_Label]]) -> _Label | None:
    word = value[0]
    size, band = word.font.size, word.top // _BAND
    before = [
        label
        for near in (band - 1, band, band + 1)
        for label in bands[near][:_MAX_IN_BAND]
        if label.phrase[0].left < word.left - size
        and word.left - label.phrase[-1].right < _REACH * size
        and abs(label.phrase[-1].y - word.y) < _ASKEW * size
    ]
    return max(before, key=lambda label: label.phrase[0].left, default=None)
