"""The numbers down the margin of a manuscript, a bill or a court filing."""

from collections import defaultdict
from itertools import pairwise

from docsluice.layout import tolerances
from docsluice.layout.page import Page, Word, bounds, region_of_lines
from docsluice.layout.phrases import wraps
from docsluice.layout.text import line_of, rows_of
from docsluice.layout.trace import note

_STEPS = (1, 5, 10)
_FEWEST = 4
_RULED_LINES = 20  # court paper has 25 to 28


def set_line_numbers_aside(page: Page) -> None:
    """Make furniture of the numbers that count the page's lines, so that they stay out of its sentences."""
    columns = defaultdict(list)
    for word in page.words:
        if word.text.isdecimal() and len(word.text) < 5:
            columns["left", round(word.left)].append(word)
            columns["right", round(word.right)].append(word)
    for column in sorted((column for column in columns.values() if len(column) >= _FEWEST), key=len, reverse=True):
        column.sort(key=lambda word: word.top)
        steps = {int(below.text) - int(above.text) for above, below in pairwise(column)}
        if len(steps) == 1 and steps.pop() in _STEPS and (reason := _why_line_numbers(column, page)):
            note(bounds(column), "line numbers: %s", reason)
            page.drop(column)
            page.regions.append(region_of_lines("header", [line_of([word]) for word in column]))


def _why_line_numbers(numbers: list[Word], page: Page) -> str | None:
    """Return why rising numbers count lines. Those of a list or a table each start something new."""
    box, own = bounds(numbers), set(map(id, numbers))
    level = [word for word in page.words if box.top < word.y < box.bottom and not word.font.angle]
    text = [word for word in level if id(word) not in own]
    if not text or len(level) - len(text) < len(numbers):
        return None
    if not (all(word.left > box.right for word in text) or all(word.right < box.left for word in text)):
        return None
    lines = [line_of(row) for row in rows_of(text)]
    numbered = [
        index
        for index, line in enumerate(lines)
        if any(abs(number.bottom - line.top - line.font.size) < line.font.size / 2 for number in numbers)
    ]
    full = tolerances.FULL_LINE * max(line.right - line.left for line in lines)
    wrapped = [lines[index - 1] for index in numbered if index and wraps(lines[index - 1], lines[index])]
    prose = [
        line
        for line in wrapped
        if line.right - line.left > full
        and all(word.left - before.right < tolerances.TAB * line.font.size for before, word in pairwise(line.words))
    ]
    if len(prose) > max(1, tolerances.SOME * len(numbered)):
        return "sentences run on from one numbered line to the next"
    pitches = [below.top - above.top for above, below in pairwise(numbers)]
    is_ruled = len(numbers) >= _RULED_LINES and max(pitches) - min(pitches) < tolerances.ALIGNED
    if (
        is_ruled
        and numbers[0].text == "1"
        and box.height > tolerances.MOST * page.height
        and len(numbered) < len(numbers) - 1
    ):
        return "they run evenly down the whole page, past its empty lines"
    return None
