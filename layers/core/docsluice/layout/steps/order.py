"""Keep the order of the file or the layout, except where it plainly goes against the page.

Nothing comes before what stands above it in its own column, and a column of running text is read to its end before
the one to its right begins.
"""

from docsluice.geometry import Box, enclosing_box, in_one_column
from docsluice.layout.page import Page, Region
from docsluice.markup.scripts import RIGHT_TO_LEFT

_MAX_STACKS = 200  # beyond this the page is a map or a chart, which has no order to mend
_RUNNING_LINES = 3
_RUNNING_WIDTH = 10  # font sizes
_HEADING_REACH = 40  # points
_WHITE_BAND = 24  # points


def mend_order(page: Page) -> None:
    stacks = _stacks(page.regions)
    if len(stacks) > _MAX_STACKS:
        return
    boxes = [enclosing_box([region.box for region in stack]) for stack in stacks]
    above = [{i for i, other in enumerate(boxes) if _is_above(other, box)} for box in boxes]
    leftward = _columns_to_the_left(stacks, boxes, [picture.box for picture in page.pictures[:_MAX_STACKS]])
    page.regions = []
    waiting = set(range(len(stacks)))

    def read(index: int) -> None:
        if index in waiting:
            waiting.remove(index)
            for earlier in sorted(above[index] | leftward[index]):
                read(earlier)
            page.regions.extend(stacks[index])

    for index in range(len(stacks)):
        read(index)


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
    return a[1] < b[1] and a[3] < b[1] + 3 and a[0] < b[2] and b[0] < a[2]


def _columns_to_the_left(stacks: list[list[Region]], boxes: list[Box], pictures: list[Box]) -> list[set[int]]:
    """For each stack, the running text on its left that nothing spanning both columns parts it from."""
    running = [index for index, stack in enumerate(stacks) if _is_running_text(stack)]
    leftward: list[set[int]] = [set() for _ in stacks]
    for index in running:
        box = boxes[index]
        left = {i for i in running if boxes[i][2] <= box[0] and not _parted(boxes[i], box, boxes + pictures)}
        if left:
            # Its heading waits with it.
            for other, its in enumerate(boxes):
                if other == index or (
                    its[0] > box[0] - 20 and _is_above(its, box) and box[1] - its[3] < _HEADING_REACH
                ):
                    leftward[other] |= left - {other}
    return leftward


def _is_running_text(stack: list[Region]) -> bool:
    lines = [line for region in stack for line in region.lines if not RIGHT_TO_LEFT.match(line.text)]
    return sum(line.right - line.left > _RUNNING_WIDTH * line.font.size for line in lines) >= _RUNNING_LINES


def _parted(left: Box, right: Box, boxes: list[Box]) -> bool:
    """Whether something spans both, or a band of white runs across the page, between the one and the other."""
    top, bottom = min(left[3], right[3]), max(left[1], right[1])
    between = sorted((box for box in boxes if box[3] > top and box[1] < bottom), key=lambda box: box[1])
    if any(in_one_column(box, left) and in_one_column(box, right) for box in between):
        return True
    for box in between:
        if box[1] - top > _WHITE_BAND:
            return True
        top = max(top, box[3])
    return bottom - top > _WHITE_BAND
