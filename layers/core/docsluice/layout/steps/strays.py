"""Return to its line what stands apart from it: a bullet, a section number, a page number, a drop capital."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import pairwise

from docsluice.conventions.lists import BULLET, NUMBER
from docsluice.conventions.sentences import FIELD
from docsluice.layout.page import Line, Page, Region, Shape, Word
from docsluice.layout.steps.lines import line_region

_LABEL = re.compile(rf"{BULLET}|{NUMBER}|(?:\d{{1,3}}|[A-Z](?=\.))(?:\.\d+)*|[-–☐☒]")
_PAGE_NUMBER = re.compile(r"\d{1,4}|[ivxl]{1,6}")
_TAIL = re.compile(r"\.{4}[. ]*\w{0,6}|\(\d[\d.]*[a-z]?\)")  # a dot leader, or an equation's number
_MAX_ROW = 100
_MARGIN = 0.1  # of the page's height


def attach_strays(page: Page) -> None:
    lines = sorted(
        (region for region in page.regions if region.is_open and not region.lines[0].font.angle), key=_middle
    )
    middles = [_middle(region) for region in lines]
    page_numbers = _page_numbers(lines, page)

    def row(top: float, bottom: float) -> list[Region]:
        start = bisect_left(middles, top)
        return [
            region for region in lines[start : min(bisect_right(middles, bottom), start + _MAX_ROW)] if region.words
        ]

    for stray in sorted(lines, key=lambda region: region.box[0]):
        others = [other for other in row(stray.box[1], stray.box[3]) if other is not stray]
        if others and (host := _host(stray.lines[0], others, id(stray) in page_numbers)):
            _join(host, stray.words)
            stray.words = []
    for shape in page.shapes:
        if _is_dot(shape):
            _attach_drawn_bullet(shape, row(shape.box[1] - 3, shape.box[3] + 3))
    page.regions = [region for region in page.regions if region.words or not region.is_open]


def _middle(region: Region) -> float:
    return region.lines[0].top + region.lines[0].font.size / 2


def _page_numbers(lines: list[Region], page: Page) -> set[int]:
    """Numbers in the margin, and those of a table of contents, which rise down the page where a chart's fall."""
    numbers = [region for region in lines if _PAGE_NUMBER.fullmatch(region.lines[0].text)]
    found = {id(region) for region in numbers if not _MARGIN < _middle(region) / page.height < 1 - _MARGIN}
    columns = defaultdict(list)
    for region in numbers:
        columns[round(region.box[2] / 40)].append(region)
    for column in columns.values():
        values = [int(text) if (text := region.lines[0].text).isdigit() else 0 for region in column]
        if len(column) > 2 and sum(a <= b for a, b in pairwise(values)) >= 0.8 * (len(column) - 1):
            found.update(map(id, column))
    return found


def _host(line: Line, row: list[Region], is_page_number: bool) -> Region | None:
    size = line.font.size
    after = [other for other in row if other.box[0] >= line.right - 0.3 * size]
    if len(line.text) == 1 and line.text.isupper():
        indented = [
            other for other in after if other.box[0] - line.right < 0.3 * size and size > 2 * other.lines[0].font.size
        ]
        if indented:
            return min(indented, key=_middle)
    following = min(after, key=lambda other: other.box[0], default=None)
    preceding = max(
        (other for other in row if other.box[2] <= line.left + 1), key=lambda other: other.box[2], default=None
    )
    reach = 1.6 if is_page_number and preceding else 3.5
    if (
        following
        and following.box[0] - line.right < reach * size
        and (_LABEL.fullmatch(line.text) or _asks(line, following.lines[0]))
    ):
        return following
    if not preceding or abs(_middle(preceding) - line.top - size / 2) > 0.4 * size:
        return None
    # The last is a part of the line that the layout gave to another block.
    is_rest = (
        is_page_number
        or _TAIL.fullmatch(line.text)
        or line.left - preceding.box[2] < 0.5 * min(size, preceding.lines[0].font.size)
    )
    return preceding if is_rest else None


def _asks(label: Line, value: Line) -> bool:
    return (
        label.text[-1] in ":："
        and len(label.words) < 6
        and abs(label.top - value.top) < 0.4 * label.font.size
        and not (":" in value.text[-1] or "：" in value.text or FIELD.match(value.text))
    )


def _join(host: Region, words: list[Word]) -> None:
    joined = line_region(sorted([*host.words, *words], key=lambda word: word.left))
    host.box, host.words, host.lines = joined.box, joined.words, joined.lines


def _is_dot(shape: Shape) -> bool:
    left, top, right, bottom = shape.box
    return 2 <= right - left <= 10 and abs(right - left - (bottom - top)) < 0.3 and (shape.curved or bool(shape.fill))


def _attach_drawn_bullet(dot: Shape, row: list[Region]) -> None:
    """Browsers draw bullets as shapes."""
    left, _, right, _ = dot.box
    for region in row:
        line = region.lines[0]
        size = line.font.size
        if 0.2 * size < line.left - right < 1.5 * size and right - left < 0.55 * size and line.text[0].isalnum():
            _join(region, [Word("•", left, line.top, right, line.top + size, line.font)])
            return
