"""Reading order: cut the page along the longest gutter, and then each part along its own."""

from collections.abc import Iterator
from itertools import groupby
from statistics import fmean, median
from typing import NamedTuple

from docsluice.geometry import enclosing_box
from docsluice.ocr.layout.lines import TextLine

Lines = list[TextLine]

# In sizes of the body's text.
_SECTION_GAP = 2.0  # after so much white space right across, columns start afresh
_FOOTER_GAP = 0.6
_SLACK = 0.8  # boxes may reach this far into a gutter's other side
_LABEL_EMS = 10  # shorter lines are labels or values, not prose


class _Cut(NamedTuple):
    above: Lines
    left: Lines
    right: Lines
    below: Lines


def columns(lines: Lines, size: float) -> list[Lines]:
    """Return stacks of lines in reading order. What stands side by side in a stack is joined into one line."""
    stacks = (rows for is_text, rows in groupby(_flow(lines, size), key=bool) if is_text)
    return [[_joined(row) for row in stack] for stack in stacks]


def in_reading_order(lines: Lines, size: float) -> Lines:
    return [line for row in _flow(lines, size) for line in row]


def _flow(lines: Lines, size: float) -> Iterator[Lines]:
    """Yield rows in order, with an empty one where a column starts or ends."""
    for section in _sections(lines, size):
        while cut := _best_cut(section, size):
            yield from _flow(cut.above, size)
            if _is_read_across(cut.left, cut.right):
                yield from _rows(cut.left + cut.right)
            else:
                yield from ([], *_flow(cut.left, size), [], *_flow(cut.right, size), [])
            section = cut.below
        yield from _rows(section)


def _sections(lines: Lines, size: float) -> list[Lines]:
    sections: list[Lines] = []
    floor = float("-inf")
    foot = _numbered_last_row(lines)
    for line in sorted(lines, key=lambda line: line.box[1]):
        if line.box[1] - floor > (_FOOTER_GAP if line in foot else _SECTION_GAP) * size:
            sections.append([])
        sections[-1].append(line)
        floor = max(floor, line.box[3])
    return [sorted(section, key=lambda line: line.middle) for section in sections]


def _numbered_last_row(lines: Lines) -> Lines:
    """A footer, with the page's number in it, belongs to none of the columns that it stands under."""
    row = _rows(lines)[-1] if lines else []
    return row if any(line.text.isdigit() for line in row) else []


def _best_cut(lines: Lines, size: float) -> _Cut | None:
    """Find the upright cut that has the most lines on both sides before a line crosses it."""
    best, most, slack = None, 0, _SLACK * size
    for x in sorted({round(line.left / slack * 2) * slack / 2 for line in lines}):
        start = 0
        crossings = [index for index, line in enumerate(lines) if line.left < x - slack and line.right > x + slack]
        for end in (*crossings, len(lines)):
            left = [line for line in lines[start:end] if line.left + line.right < 2 * x]
            right = [line for line in lines[start:end] if line.left + line.right >= 2 * x]
            if (score := min(len(left), len(right))) > most and _are_abreast(left, right):
                best, most = _Cut(lines[:start], left, right, lines[end:]), score
            start = end + 1
    return best


def _are_abreast(left: Lines, right: Lines) -> bool:
    return (
        left[0].box[1] < right[-1].box[3] - right[-1].size / 2 and right[0].box[1] < left[-1].box[3] - left[-1].size / 2
    )


def _is_read_across(left: Lines, right: Lines) -> bool:
    """Labels with their values, bullets with their items, and a line that OCR split in two."""
    fewer, more = sorted((left, right), key=len)
    has_labels = any(median(line.ems for line in side) < _LABEL_EMS for side in (left, right))
    return has_labels and sum(any(_in_one_row(line, other) for other in more) for line in fewer) >= 0.8 * len(fewer)


def _rows(lines: Lines) -> list[Lines]:
    rows: list[Lines] = []
    for line in sorted(lines, key=lambda line: line.middle):
        if rows and _in_one_row(rows[-1][0], line):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.left) for row in rows]


def _joined(row: Lines) -> TextLine:
    text = " ".join(line.text for line in row)
    box, confidence = enclosing_box(line.box for line in row), fmean(line.confidence for line in row)
    return TextLine(text, box, confidence, min(line.stroke for line in row), len(row))


def _in_one_row(one: TextLine, other: TextLine) -> bool:
    level = all(line.text and not line.runs_down for line in (one, other))
    return level and abs(one.middle - other.middle) < 0.5 * min(one.size, other.size)
