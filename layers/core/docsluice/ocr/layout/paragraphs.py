"""Which lines of a column belong together."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median_low

from docsluice.markup.scripts import UNSPACED
from docsluice.ocr.layout.lines import TextLine, ems
from docsluice.readers.provider_markdown import without_bullet
from docsluice.readers.text.labels import find_label

NUMBERED = re.compile(r"\d{1,3}(?:[.)] |[.．、)）](?=[^\x00-\x7f]))|[(（](?:\d{1,3}|[a-z])[)）]|[a-z]\) |[①-⑳]")

_SENTENCE_END = re.compile(r"""[.!?:;。！？：；]["'”’）)]?$""")
_BROKEN_WORD = re.compile(r"[^\W\d]-$")
_NARROWEST_COLUMN = 10  # ems: shorter lines are an address or a list, and were not wrapped
_BOLDER = 1.3
_WIDEST_SPACING = 2.2  # double spacing, in the sizes of a line


def paragraphs(column: list[TextLine]) -> Iterator[list[TextLine]]:
    column_edge = max(line.right for line in column)
    for stack in _stacks(column):
        # Two lines that end together show a margin of their own, as beside a picture.
        *others, longest = sorted(stack, key=lambda line: line.right)
        has_margin = len(others) > 1 and longest.right - others[-1].right < longest.size
        paragraph = [stack[0]]
        for line in stack[1:]:
            if not _continues(paragraph, line, longest.right if has_margin else column_edge):
                yield paragraph
                paragraph = []
            paragraph.append(line)
        yield paragraph


def joined(paragraph: list[TextLine]) -> str:
    """Chinese wraps with no space, and a word that was broken at the margin loses its hyphen."""
    pieces = []
    for before, after in pairwise(line.text for line in paragraph):
        if _BROKEN_WORD.search(before[-2:]):
            pieces.append(before[:-1] if after[0].islower() else before)
        else:
            pieces.append(before if UNSPACED.match(before[-1]) or UNSPACED.match(after) else f"{before} ")
    return "".join(pieces) + paragraph[-1].text


def _stacks(column: list[TextLine]) -> Iterator[list[TextLine]]:
    """Split a column where the size changes, or where the lines are further apart than is usual in it."""
    steps = [_step(before, line) for before, line in pairwise(column)]
    usual = median_low([step for step in steps if step < _WIDEST_SPACING] or [0])
    stack = [column[0]]
    for step, line in zip(steps, column[1:], strict=True):
        if step > min(1.35 * usual, _WIDEST_SPACING):
            yield stack
            stack = []
        stack.append(line)
    yield stack


def _step(before: TextLine, line: TextLine) -> float:
    """How far below the line before a line stands, in their size. Endless if they cannot be in one paragraph."""
    smaller, larger = sorted((before.size, line.size))
    level = all(each.text and not each.runs_down for each in (before, line))
    alike = level and larger < 1.45 * smaller and line.left < before.right and before.left < line.right
    return (line.middle - before.middle) / larger if alike else float("inf")


def _continues(paragraph: list[TextLine], line: TextLine, edge: float) -> bool:
    before, in_item = paragraph[-1], _starts_item(paragraph[0].text)
    ended = bool(_SENTENCE_END.search(before.text))
    # In mid-sentence, a number at the start of a line is just a number.
    if without_bullet(line.text) or ((ended or in_item) and _is_numbered(line.text)):
        return False
    if line.text[0].islower() and not ended:
        return True
    if ended and line.is_chinese == before.is_chinese and line.stroke > _BOLDER * before.stroke:
        return False
    is_indented = line.left - before.left > 0.6 * line.size and not (in_item and len(paragraph) == 1)
    follows_title = before.left - line.left > line.size and line.right - before.right > line.size  # it is centred
    if is_indented or follows_title or min(before.parts, line.parts) > 1 or before.ems < _NARROWEST_COLUMN:
        return False
    # A line was wrapped only if the next word had no room on it.
    first_word = 1 if UNSPACED.match(line.text) else ems(line.text.split()[0])
    return edge - before.right < (first_word + 1) * line.length / line.ems


def _starts_item(text: str) -> bool:
    return bool(without_bullet(text) or NUMBERED.match(text))


def _is_numbered(text: str) -> bool:
    """A bare number, as in "12 people", does not count."""
    label = find_label(text)
    return bool(NUMBERED.match(text) or (label and (not text[0].isdigit() or len(label.number) > 1)))
