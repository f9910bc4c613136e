"""The mark or number with which a line of plain text may start a heading."""

import re
from typing import NamedTuple

from docsluice.conventions.numbering import Rank, SectionNumber, section_number

_HASHES = re.compile(r"(#{1,6}) +(?=\S)")
_MAX_MARKED = 6
_WORDS_OF_LISTS = frozenset({"item", "note", "rule", "unit", "title", "book"})


class Label(NamedTuple):
    rank: int
    """From the outermost in: the levels that `#` or an underline marks, and then the ranks of numbers."""
    title: str
    number: SectionNumber | None = None

    @property
    def may_be_item(self) -> bool:
        """Whether lists are numbered in this form too."""
        return self.number is not None and (not self.number.word or self.number.word in _WORDS_OF_LISTS)


def find_label(line: str) -> Label | None:
    """Return the line's label, if it has one of a form that headings use."""
    if hashes := _HASHES.match(line):
        return Label(len(hashes[1]), line[hashes.end() :])
    number = section_number(line)
    if number is None or number.rank >= Rank.BRACKETED or number.style == "A" or number.text[0] == "0":
        return None
    if number.word == "条" and line[len(number.text) :][:1].isalpha():  # an article's own text, wrapped
        return None
    return Label(_MAX_MARKED + number.rank, number.title, number)
