"""Whether a phrase goes on from the one above it in its column."""

import re
from typing import NamedTuple

from docsluice.readers.pdf.scripts import UNSPACED
from docsluice.readers.pdf.tables.lines import Line, Phrase, is_value
from docsluice.readers.pdf.tables.prose import word_count

_UNFINISHED = re.compile(r"(?:[,/&(，、（]|\w-|\b(?:and|or|of|the|for|to|in|by|with))$")

Widths = dict[int, float]
"""The room for text in each column."""


class Pair(NamedTuple):
    upper: Phrase
    lower: Phrase
    room: float

    @property
    def gap(self) -> float:
        """In ems."""
        upper, lower = self.upper.words[-1], self.lower.words[0]
        return (lower.top - upper.bottom) / lower.font.size

    @property
    def are_figures(self) -> bool:
        """Two figures are two rows, unless the second ends a range or is a remark in brackets."""
        if not self.lower.is_value or (self.lower.text[0] in "([" and self.upper.text[0] not in "(["):
            return False
        ending = self.upper.words[-1].text
        return (self.upper.is_value or is_value(ending)) and not (len(ending) > 1 and ending[-1] in ",-–/")

    @property
    def reads_on(self) -> bool:
        """Whether the wording shows one text."""
        ending, start = self.upper.text, self.lower.text
        if self._is_title():
            return False
        if start[0].islower():
            return not ending[0].islower() or (len(self.upper.words) > 2 and self.is_full())
        return bool(_UNFINISHED.search(ending[-8:])) or (start[0] in "(（" and len(start) > 3 and start[2] != ")")

    @property
    def may_wrap(self) -> bool:
        return self.reads_on or self.is_full(words=2)

    @property
    def may_break_a_word(self) -> bool:
        """Chinese wraps after any character, so even the shortest text may go on."""
        return bool(UNSPACED.match(self.upper.words[-1].text[-1])) and self.is_full()

    def is_full(self, words: int = 1) -> bool:
        """Whether the upper phrase has at least so many words, and left no room for the lower one's first."""
        word = self.lower.words[0]
        needed = word.font.size if UNSPACED.match(word.text) else word.right - word.left + 0.3 * word.font.size
        fills = self.upper.right - self.upper.left + needed > self.room + 0.1
        return fills and word_count(self.upper) >= words and not self._is_title()

    def _is_title(self) -> bool:
        return self.upper.is_bold != self.lower.is_bold or self.upper.words[-1].text[-1] in ":："


def column_widths(lines: list[Line]) -> Widths:
    widths: Widths = {}
    for line in lines:
        for phrase in line.phrases:
            if phrase.first == phrase.last:
                widths[phrase.first] = max(widths.get(phrase.first, 0), phrase.right - phrase.left)
    return widths


def pairs_with(above: dict[int, Phrase], line: Line, widths: Widths) -> list[Pair]:
    """`above` is the last phrase so far in each column."""
    return [Pair(above[p.first], p, widths.get(p.first, 0)) for p in line.phrases if p.first in above]


def by_column(line: Line) -> dict[int, Phrase]:
    return {phrase.first: phrase for phrase in line.phrases}
