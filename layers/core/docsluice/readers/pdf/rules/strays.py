"""Return to its line what stands apart from it: a bullet, a section number, a page number, a drop capital."""

import re
from bisect import bisect_left, bisect_right

from docsluice.readers.pdf.markers import BULLET, NUMBER
from docsluice.readers.pdf.page import PdfPage, Region, Shape, Word
from docsluice.readers.pdf.rules.lines import line_region

_LABEL = re.compile(rf"{BULLET}|{NUMBER}|\d{{1,3}}(?:\.\d+)*|[☐☒]")
_REFERENCE = re.compile(r"[. ]*(?:\d{1,4}|[ivxl]{1,6}|\(\d[\d.]*[a-z]?\))|[. ]{5,}")
_LABEL_REACH = 3.5  # font sizes


def attach_strays(page: PdfPage) -> None:
    lines = sorted((r for r in page.regions if r.lines and not r.lines[0].font.angle), key=_middle)
    middles = [_middle(region) for region in lines]

    def beside(top: float, bottom: float) -> list[Region]:
        return [r for r in lines[bisect_left(middles, top) : bisect_right(middles, bottom)][:100] if r.words]

    for stray in sorted(lines, key=lambda region: region.box[0]):
        if stray.words and (host := _host(stray, beside(stray.box[1], stray.box[3]))):
            _join(host, stray.words)
            stray.words = []
    for shape in page.shapes:
        if _is_dot(shape):
            _attach_drawn_bullet(shape, beside(shape.box[1] - 3, shape.box[3] + 3))
    page.regions = [region for region in page.regions if region.words]


def _middle(region: Region) -> float:
    return region.lines[0].top + region.lines[0].font.size / 2


def _host(stray: Region, row: list[Region]) -> Region | None:
    line = stray.lines[0]
    after = [other for other in row if other.box[0] >= line.right - 0.3 * line.font.size and other is not stray]
    before = [other for other in row if other.box[2] <= line.left + 1 and other is not stray]
    if len(line.text) == 1 and line.text.isupper():
        dropped = [
            o
            for o in after
            if o.box[0] - line.right < 0.3 * line.font.size and line.font.size > 2 * o.lines[0].font.size
        ]
        return min(dropped, key=_middle, default=None)
    following = min(after, key=lambda other: other.box[0], default=None)
    preceding = max(before, key=lambda other: other.box[2], default=None)
    if following and _LABEL.fullmatch(line.text) and following.box[0] - line.right < _LABEL_REACH * line.font.size:
        ends_left_line = preceding and _REFERENCE.fullmatch(line.text) and line.text[-1].isdigit()
        if not ends_left_line:
            return following
    if (
        preceding
        and _REFERENCE.fullmatch(line.text)
        and abs(_middle(preceding) - _middle(stray)) < 0.3 * line.font.size
    ):
        return preceding
    # Two parts of one line that the layout gave to different blocks.
    return (
        preceding
        if preceding and line.left - preceding.box[2] < 0.5 * min(line.font.size, preceding.lines[0].font.size)
        else None
    )


def _join(host: Region, words: list[Word]) -> None:
    joined = line_region(sorted([*host.words, *words], key=lambda word: word.left))
    host.box, host.words, host.lines = joined.box, joined.words, joined.lines


def _is_dot(shape: Shape) -> bool:
    left, top, right, bottom = shape.box
    return 2 <= right - left <= 7 and abs(right - left - (bottom - top)) < 0.3 and (shape.curved or bool(shape.fill))


def _attach_drawn_bullet(dot: Shape, row: list[Region]) -> None:
    """Browsers draw bullets as shapes."""
    left, _, right, _ = dot.box
    for region in row:
        line = region.lines[0]
        size = line.font.size
        if 0.2 * size < line.left - right < 1.5 * size and right - left < 0.55 * size and line.text[0].isalnum():
            _join(region, [Word("•", left, line.top, right, line.top + size, line.font)])
            return
