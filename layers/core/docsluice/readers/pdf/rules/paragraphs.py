"""Join lines into paragraphs, by their spacing, their fonts, and where they start and stop."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise
from math import inf
from statistics import median_low

from docsluice.model import Box
from docsluice.readers.pdf.markers import BULLETED, CAPTION, NUMBERED, ends_sentence, is_contents_entry
from docsluice.readers.pdf.page import Line, PdfPage, Region, region_of_lines
from docsluice.readers.pdf.scripts import RIGHT_TO_LEFT, UNSPACED

# All in font sizes.
_USUAL_PITCH = 1.3
_WIDEST_PITCH = 2.8
_INDENT = 0.7
_RUNNING_LINE = 10

_DISPLAY_SIZE = 13.5  # points
_MAX_NEIGHBOURS = 300


def join_into_paragraphs(page: PdfPage) -> None:
    pitches = _pitches([region.lines[0] for region in page.regions if region.lines])
    boxes = [thing.box for thing in (*page.regions[:_MAX_NEIGHBOURS], *page.pictures[:_MAX_NEIGHBOURS])]
    regions: list[Region] = []
    for is_text, group in groupby(page.regions, key=lambda region: bool(region.lines)):
        if not is_text:
            regions += group
            continue
        for stack in _stacks([region.lines[0] for region in group], pitches, page):
            regions += [region_of_lines("paragraph", lines) for lines in _paragraphs(stack, _right_edge(stack, boxes))]
    page.regions = regions


def _pitches(lines: list[Line]) -> dict[int, float]:
    """For each size of text, the distance between lines where a sentence wraps."""
    seen = defaultdict(list)
    for above, below in pairwise(lines):
        size = above.font.size
        pitch = (below.top - above.top) / size
        is_full = above.right - above.left > _RUNNING_LINE * size and above.right > below.right - 4 * size
        if is_full and 0.8 < pitch < _WIDEST_PITCH and _same_size(above, below) and _wraps(above, below):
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
            _wraps(above, below) and above.right > right - 0.2 * (right - left) > left + _RUNNING_LINE * above.font.size
            for above, below in pairwise(stack)
        )
        > 1
    ):
        return -inf
    top, bottom = stack[0].top, stack[-1].top + stack[-1].font.size
    beside = [box[0] - stack[0].font.size for box in boxes if box[0] >= right and box[1] < bottom and box[3] > top]
    return min([max((box[2] for box in boxes if box[0] < right and box[2] > left), default=right), *beside])


def _stacks(lines: list[Line], pitches: dict[int, float], page: PdfPage) -> Iterator[list[Line]]:
    """Runs of evenly spaced lines of one size."""
    start = 0
    for index, (above, below) in enumerate(pairwise(lines), 1):
        size = max(above.font.size, below.font.size)
        pitch = (below.top - above.top) / size
        if not (
            0.5 < pitch < max(pitches.get(round(above.font.size), _USUAL_PITCH), 1.1) + 0.25
            and above.left < below.right
            and below.left < above.right
            and above.font.angle == below.font.angle
            and _same_size(above, below)
            and page.heading_levels.get(above.words[-1].mark) == page.heading_levels.get(below.words[-1].mark)
        ):
            yield lines[start:index]
            start = index
    yield lines[start:]


def _same_size(a: Line, b: Line) -> bool:
    # The text layer of a scan guesses each line's size anew, in one font.
    tolerance = 0.15 if a.font.name == b.font.name else 0.06
    return abs(a.font.size - b.font.size) <= tolerance * a.font.size


def _paragraphs(stack: list[Line], edge: float) -> Iterator[list[Line]]:
    lines = stack
    if sum(bool(RIGHT_TO_LEFT.match(line.text)) for line in stack) > len(stack) / 2:
        lines = [line._replace(left=-line.right, right=-line.left) for line in stack]
    start = 0
    for index in range(1, len(lines)):
        first, above, line = lines[start], lines[index - 1], lines[index]
        if (
            _changes_style(first, above, line)
            or _starts_item(first, above, line)
            or _stops_short(above, line, lines[max(index - 4, 0) : index + 4], edge)
            or _changes_indent(first, above, line, lines[index + 1 : index + 2])
        ):
            yield stack[start:index]
            start = index
    yield stack[start:]


def _runs_on(above: Line, line: Line) -> bool:
    return line.text[0].islower() and not ends_sentence(above.text)


def _changes_style(first: Line, above: Line, line: Line) -> bool:
    if above.font.monospace != line.font.monospace:
        return not _runs_on(above, line) or first.font.monospace
    if above.bold == line.bold or _runs_on(above, line):
        return False
    return first.bold and not line.words[0].font.bold if above.bold else ends_sentence(above.text)


def _starts_item(first: Line, above: Line, line: Line) -> bool:
    if is_contents_entry(above.text) or _ends_in_page_number(above):
        return True
    bullet = BULLETED.match(line.text)
    if bullet and line.text[0] not in "-–—o*→":
        return True
    if not (bullet or NUMBERED.match(line.text) or CAPTION.match(line.text)):
        return False
    # A wrapped line may start with a dash or a number too.
    in_list = (
        _is_item(first)
        and line.left < first.left + 3 * line.font.size
        and (above is first or line.left < above.left - 1)
    )
    return in_list or ends_sentence(above.text) or line.bold != above.bold


def _is_item(line: Line) -> bool:
    return bool(BULLETED.match(line.text) or NUMBERED.match(line.text))


def _ends_in_page_number(line: Line) -> bool:
    *others, last = line.words[-2:]
    return bool(others) and last.text.isdigit() and last.left - others[0].right > 2 * line.font.size


def _stops_short(above: Line, line: Line, nearby: list[Line], edge: float) -> bool:
    """Whether the next line's first word would have fitted on this one."""
    size = above.font.size
    if _runs_on(above, line) or above.text[-1] in "-,，、":
        return False
    is_display = (above.bold and line.bold) or size > _DISPLAY_SIZE
    if is_display and NUMBERED.fullmatch(above.text):
        return False
    if (is_display and len(nearby) <= 3 and not ends_sentence(above.text)) or _centred(above, line):
        return ends_sentence(above.text) and above.right < line.right  # a title is broken where it looks best
    if (
        sum(abs(other.right - above.right) < 0.1 * size for other in nearby) > 2
        and above.right - above.left > _RUNNING_LINE * size
    ):
        return False  # justified beside a picture
    word = line.words[0]
    needed = 2 * size if UNSPACED.match(word.text) else word.right - word.left + size
    room = max(edge, *(other.right for other in nearby)) - above.right
    return room > needed + (0 if ends_sentence(above.text) else 2 * size)


def _centred(a: Line, b: Line) -> bool:
    return abs(a.left - b.left) > 2 and abs(a.left + a.right - b.left - b.right) < 0.6 * a.font.size


def _changes_indent(first: Line, above: Line, line: Line, following: list[Line]) -> bool:
    shift = (line.left - above.left) / line.font.size
    if abs(shift) < _INDENT or _runs_on(above, line) or _centred(above, line):
        return False
    if shift < 0:  # the end of a hanging paragraph, unless the line above was an indented first line
        return above is not first and (ends_sentence(above.text) or _is_item(first))
    hangs = above is first and (_is_item(first) or any(abs(other.left - line.left) < 1 for other in following))
    return ends_sentence(above.text) and not hangs
