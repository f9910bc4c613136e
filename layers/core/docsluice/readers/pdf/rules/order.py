"""Keep the layout's reading order, except that nothing comes before what stands above it in its own column."""

from heapq import heapify, heappop, heappush

from docsluice.model import Box, enclosing_box
from docsluice.readers.pdf.boxes import in_one_column
from docsluice.readers.pdf.page import PdfPage, Region

_MAX_STACKS = 400  # beyond this the page is a map or a chart, which has no order to mend


def mend_order(page: PdfPage) -> None:
    stacks = _stacks(page.regions)
    if len(stacks) > _MAX_STACKS:
        return
    boxes = [enclosing_box(region.box for region in stack) for stack in stacks]
    below = [[j for j, other in enumerate(boxes) if _is_above(box, other)] for box in boxes]
    waiting = [0] * len(stacks)
    for followers in below:
        for follower in followers:
            waiting[follower] += 1
    ready = [index for index, count in enumerate(waiting) if not count]
    heapify(ready)
    page.regions = []
    while ready:
        index = heappop(ready)
        page.regions += stacks[index]
        for follower in below[index]:
            waiting[follower] -= 1
            if not waiting[follower]:
                heappush(ready, follower)


def _stacks(regions: list[Region]) -> list[list[Region]]:
    """Lines that follow each other with no room for another between them move as one."""
    stacks: list[list[Region]] = []
    for region in regions:
        last = stacks[-1][-1] if stacks else None
        if last and last.lines and region.lines and _follows_closely(last.box, region.box):
            stacks[-1].append(region)
        else:
            stacks.append([region])
    return stacks


def _follows_closely(a: Box, b: Box) -> bool:
    return in_one_column(a, b) and a[1] < b[1] and b[1] - a[3] < 0.8 * min(a[3] - a[1], b[3] - b[1])


def _is_above(a: Box, b: Box) -> bool:
    # Strict in the tops, so that no two can wait for each other.
    return a[1] < b[1] and a[3] < b[1] + 3 and in_one_column(a, b)
