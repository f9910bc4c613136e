"""Join lines into paragraphs, by their spacing, their fonts, and where they start and stop."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise
from math import inf
from statistics import median_low

from docsluice.conventions.lists import NUMBERED
from docsluice.conventions.sentences import ends_sentence
from docsluice.geometry import Box
from docsluice.layout.page import Line, Page, Region, region_of_lines
from docsluice.layout.steps.breaks import DISPLAY_SIZE, RUNNING_LINE, centred, paragraphs_in
from docsluice.markup.scripts import RIGHT_TO_LEFT

# All in font sizes.
_USUAL_PITCH = 1.3
_TITLE_PITCH = 1.6
_WIDEST_PITCH = 2.8
_DEEPEST_INDENT = 3

_MAX_NEIGHBOURS = 300


def join_into_paragraphs(page: Page) -> None:
    pitches = _pitches([region.lines[0] for region in page.regions if region.is_open])
    boxes = [region.box for region in page.regions[:_MAX_NEIGHBOURS]]
    boxes += [picture.box for picture in page.pictures[:_MAX_NEIGHBOURS]]
    regions: list[Region] = []
    for is_text, group in groupby(page.regions, key=lambda region: region.is_open):
        if not is_text:
            regions += group
            continue
        for stack in _stacks([region.lines[0] for region in group], pitches, page):
            regions += [
                region_of_lines("paragraph", lines) for lines in paragraphs_in(stack, _right_edge(stack, boxes))
            ]
    page.regions = regions


def _pitches(lines: list[Line]) -> dict[int, float]:
    """For each size of text, the distance between lines where a sentence wraps."""
    seen = defaultdict(list)
    for above, below in pairwise(lines):
        size = above.font.size
        pitch = (below.top - above.top) / size
        is_full = above.right - above.left > RUNNING_LINE * size and above.right > below.right - 4 * size
        is_in_line = abs(above.left - below.left) < 2 * _DEEPEST_INDENT * size
        if is_full and is_in_line and 0.8 < pitch < _WIDEST_PITCH and _same_size(above, below) and _wraps(above, below):
            seen[round(size)].append(pitch)
    return {size: median_low(found) for size, found in seen.items()}


def _wraps(above: Line, below: Line) -> bool:
    return below.text[0].isalpha() and not below.text[0].isupper() and not ends_sentence(above.text)


def _right_edge(stack: list[Line], boxes: list[Box]) -> float:
    """How far the lines could have run. Running text shows that itself; for an address or a list, look around."""
    left, right = min(line.left for line in stack), max(line.right for line in stack)
    if len(stack) == 1 or stack[0].font.angle or RIGHT_TO_LEFT.match(stack[0].text):
        return -inf
    if (
        sum(
            _wraps(above, below) and above.right > right - 0.2 * (right - left) > left + RUNNING_LINE * above.font.size
            for above, below in pairwise(stack)
        )
        > 1
    ):
        return -inf
    top, bottom = stack[0].top, stack[-1].top + stack[-1].font.size
    beside = [box[0] - stack[0].font.size for box in boxes if box[0] >= right and box[1] < bottom and box[3] > top]
    return min([max((box[2] for box in boxes if box[0] < right and box[2] > left), default=right), *beside])


def _stacks(lines: list[Line], pitches: dict[int, float], page: Page) -> Iterator[list[Line]]:
    """Runs of evenly spaced lines of one size."""
    start = 0
    for index, (above, below) in enumerate(pairwise(lines), 1):
        size = max(above.font.size, below.font.size)
        pitch = (below.top - above.top) / size
        usual = pitches.get(
            round(above.font.size), _TITLE_PITCH if _is_long_title(above, below, page) else _USUAL_PITCH
        )
        if not (
            0.5 < pitch < max(usual, 1.1) + 0.25
            and above.left < below.right + _DEEPEST_INDENT * size
            and below.left < above.right
            and above.font.angle == below.font.angle
            and _same_size(above, below)
            and page.heading_levels.get(above.words[-1].mark) == page.heading_levels.get(below.words[-1].mark)
        ):
            yield lines[start:index]
            start = index
    yield lines[start:]


def _is_long_title(above: Line, below: Line, page: Page) -> bool:
    is_large = above.font == below.font and above.font.size > DISPLAY_SIZE and not NUMBERED.match(below.text)
    return is_large and above.right - above.left > page.width / 2 and (above.bold or centred(above, below))


def _same_size(a: Line, b: Line) -> bool:
    # The text layer of a scan guesses each line's size anew.
    tolerance = 0.15 if a.font.invisible else 0.06
    return abs(a.font.size - b.font.size) <= tolerance * a.font.size or (
        a.words[-1].font == b.words[0].font and len(a.words[-1].text) > 1 < len(b.words[0].text)
    )
