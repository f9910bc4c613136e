"""What was typed into a form becomes words of the page, as if the file had drawn each after its label."""

from docsluice.geometry import Box, distance
from docsluice.layout.page import FIELD_FONT, Page, Word
from docsluice.readers.pdf.source.nearby import Nearby

TICKED, UNTICKED = "☒", "☐"

# How near a label stands, in points.
_LEVEL = 6
_ABOVE = 30
_BESIDE = 150


def add_values(page: Page, values: list[tuple[Box, str]]) -> None:
    """Set each value on the first line of its box, unless the page prints it there already."""
    if not values:
        return
    nearby, size, placed = Nearby(page.words), FIELD_FONT.size, []
    for (left, top, right, bottom), text in values:
        under = "".join(word.text for _, word in sorted(nearby.between(top, bottom)) if left <= word.x <= right)
        if text.replace(" ", "") not in under:
            top += min((bottom - top - size) / 2, size)
            value = Word(text, left, top, min(right, left + len(text) * size), top + size, FIELD_FONT)
            placed.append((_place(value, nearby.between(top - _ABOVE, top + size + _LEVEL), page.words), value))
    for index, value in sorted(placed, key=lambda pair: (pair[0], pair[1].top // size, pair[1].left), reverse=True):
        page.words.insert(index, value)


def _place(value: Word, near: list[tuple[int, Word]], words: list[Word]) -> int:
    """Return a value's index: beside the nearest word on its line, or else after the label above it.

    Only a check box may come before its label.
    """
    level = [
        (gap, index + (word.left < value.left))
        for index, word in near
        if abs(word.y - value.y) < _LEVEL
        and (word.left < value.left or value.text in (TICKED, UNTICKED))
        and (gap := distance(word.box, value.box)) < _BESIDE
    ]
    if level:
        return min(level)[1]
    above = [(word.top, index) for index, word in near if word.right > value.left - 3 and word.left < value.right]
    if not above:
        return len(words)
    top, end = max(above)
    while end + 1 < len(words) and words[end + 1].top == top and words[end + 1].left - words[end].right < _LEVEL:
        end += 1
    return end + 1
