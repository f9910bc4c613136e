"""Tie the small print at the foot of a page to the raised numbers that refer to it."""

import re

from docsluice.layout import tolerances
from docsluice.layout.page import Line, Page, Region, region_of_lines
from docsluice.layout.text import script_of
from docsluice.layout.trace import note

_NUMBER = re.compile(r"(\d{1,3})\.?")
_WORDED = re.compile(r"[^\W\d]{3}|[\u4e00-\u9fff]")  # a fraction has small lines that start with a number too


def mark_footnotes(page: Page) -> None:
    """Make notes of the small print whose numbers are raised in the text above.

    A note's first word, which is its number, and the mark in the text both get the label in `Word.note`.
    """
    marks = {
        word.text: (line, index)
        for region in page.regions
        for line in region.lines
        for index, word in enumerate(line.words)
        if word.font is not line.font and index and word.text.isdigit() and script_of(word, line) == "sup"
    }
    if marks:
        page.regions = [part for region in page.regions for part in _split(region, marks, page)]


def _split(region: Region, marks: dict[str, tuple[Line, int]], page: Page) -> list[Region]:
    if not region.is_open or region.box.top < tolerances.FOOTNOTES_FROM * page.height:
        return [region]
    starts = [index for index, line in enumerate(region.lines) if _claim(line, marks)]
    if not starts:
        return [region]
    before = [region_of_lines("paragraph", region.lines[: starts[0]])] if starts[0] else []
    ends = [*starts[1:], len(region.lines)]
    return before + [region_of_lines("note", region.lines[start:end]) for start, end in zip(starts, ends, strict=True)]


def _claim(line: Line, marks: dict[str, tuple[Line, int]]) -> bool:
    """Return whether the line starts the note of one of the marks, and if so, tie the two."""
    number = _NUMBER.fullmatch(line.words[0].text)
    if not number or number[1] not in marks or len(line.words) < 2 or not _WORDED.search(line.text):
        return False
    text, index = marks[number[1]]
    is_small = line.font.size < tolerances.SMALL_PRINT * text.font.size or script_of(line.words[0], line) == "sup"
    # After a short word or a number it is a power, as in m² or 10³.
    stem = text.words[index - 1].text
    is_power = stem[-1].isalnum() and stem.isascii() and len(stem) < 3
    if not is_small or is_power or line.bold or text is line:
        return False
    note(text.words[index].box, "refers to footnote %s", number[1])
    del marks[number[1]]
    text.words[index] = text.words[index]._replace(note=number[1])
    line.words[0] = line.words[0]._replace(note=number[1])
    return True
