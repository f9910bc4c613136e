"""Most files draw a page's text in the order it is read. This tells which do not, and so need a layout."""

from itertools import pairwise
from math import inf

from docsluice.geometry import Box, area, in_one_column
from docsluice.layout.page import Page, Run

_MARGIN = 0.1  # of the page's height: headers and footers may be drawn at any time
_WHITE_BAND = 6  # points
_TITLE_SIZE = 14  # points
_PROSE_WIDTH = 7  # font sizes
_PROSE_ROWS = 3
_LABEL_WIDTH = 4  # font sizes
_MAX_FLOWS = 40
_MAX_MISPLACED = 0.15  # of the text; `mend_order` finds the places of a few strays


def drawn_out_of_order(page: Page) -> bool:
    """Whether the file draws text after what is read later, or draws columns a row at a time."""
    _, body, _ = without_margins(page)
    body = [run for run in body if _width(run) > _LABEL_WIDTH and not run.phrases[0][0].font.angle]
    rows = sum(_is_prose(a) and _is_prose(b) and abs(a.phrases[-1][0].top - b.box[1]) < 4 for a, b in pairwise(body))
    groups = flows(body)
    if rows >= _PROSE_ROWS or len(groups) > _MAX_FLOWS:
        return True
    misplaced = 0.0
    for index, group in enumerate(groups):
        early = [run for earlier in groups[:index] for run in earlier if _is_read_before(group[0].box, run.box)]
        misplaced += min(_size(early), _size(group))
    return misplaced > _MAX_MISPLACED * _size(body)


def _size(runs: list[Run]) -> float:
    return sum(area(run.box) for run in runs)


def without_margins(page: Page) -> tuple[list[Run], list[Run], list[Run]]:
    """The runs in the top margin, in the body, and in the bottom margin."""
    margin = _MARGIN * page.height
    downward = [(box[1], box[3] if phrases[0][0].font.size < _TITLE_SIZE else inf) for phrases, box in page.runs]
    top = _margin_end(downward, margin)
    bottom = -_margin_end([(-box[3], -box[1]) for _, box in page.runs], margin - page.height)
    head = [run for run in page.runs if run.box[3] <= top]
    foot = [run for run in page.runs if run.box[1] >= bottom]
    return head, [run for run in page.runs if run.box[3] > top and run.box[1] < bottom], foot


def _margin_end(spans: list[tuple[float, float]], limit: float) -> float:
    """The last place before the limit where white runs right across the page."""
    found = reached = -inf
    for start, end in sorted(spans):
        if reached > limit:
            break
        if start - reached > _WHITE_BAND:
            found = reached
        reached = max(reached, end)
    return found


def flows(runs: list[Run]) -> list[list[Run]]:
    """Cut wherever the file goes back up the page."""
    groups: list[list[Run]] = []
    for run in runs:
        last = groups[-1][-1].phrases[-1][0] if groups else None
        if last and run.box[1] > last.top - 1.2 * last.font.size:
            groups[-1].append(run)
        else:
            groups.append([run])
    return groups


def is_running_text(run: Run) -> bool:
    return (
        len(run.phrases) > 2
        and _width(run) > _PROSE_WIDTH
        and any(
            len(phrase[0].text) > 12 or (len(phrase) > 3 and phrase[0].text.islower()) for phrase in run.phrases[1:4]
        )
    )


def _width(run: Run) -> float:
    return (run.box[2] - run.box[0]) / run.phrases[0][0].font.size


def _is_prose(run: Run) -> bool:
    return _width(run) > _PROSE_WIDTH and (len(run.phrases[-1]) > 3 or not run.phrases[-1][0].text.isascii())


def _is_read_before(a: Box, b: Box) -> bool:
    if in_one_column(a, b):
        return a[3] < b[1] + 3
    return a[2] <= b[0] and a[1] < b[3]
