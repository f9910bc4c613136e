"""Which of two headings ranks higher, by their sizes, their forms of number and the document's own habits."""

from collections import Counter
from itertools import pairwise
from operator import attrgetter

from docsluice.conventions.headings import tolerances as limit
from docsluice.conventions.headings.paragraph import Paragraph, Style
from docsluice.conventions.numbering import Rank

_MAX_STYLES_IN_SECTION = 12


class Ranking:
    """Of two styles of much the same size, the higher is the one that the document sets first, or over the other."""

    def __init__(self, headings: list[Paragraph]) -> None:
        self._votes: Counter[tuple[Style, Style]] = Counter()
        for upper, lower in pairwise(headings):
            if lower.index == upper.index + 1:
                self._votes[upper.style, lower.style] += 1
        seen: list[Paragraph] = []  # the first heading of each style since a larger one
        for heading in headings:
            seen = [other for other in seen[-_MAX_STYLES_IN_SECTION:] if not self.is_larger(heading, other)]
            if all(other.style != heading.style for other in seen):
                self._votes.update((other.style, heading.style) for other in seen)
                seen.append(heading)

    @staticmethod
    def is_larger(a: Paragraph, b: Paragraph) -> bool:
        return _size(a) > limit.NEAR_SIZE * _size(b)

    def is_above(self, a: Paragraph, b: Paragraph) -> bool:
        """Return whether a section headed as `a` holds those headed as `b`."""
        if a.number and b.number and a.number.rank != b.number.rank:
            outer = min(a.number, b.number, key=attrgetter("rank"))
            if outer.word and (outer.rank <= Rank.CHAPTER or (a.number.word and b.number.word)):
                return outer is a.number
            if not (self.is_larger(a, b) or self.is_larger(b, a)) and (
                a.style == b.style or a.style.size == b.style.size
            ):
                return a.number.rank < b.number.rank
        if self.is_larger(a, b) or self.is_larger(b, a):
            return _size(a) > _size(b)
        if a.style == b.style:
            return bool(b.number and not a.number and b.number.rank >= Rank.BRACKETED)
        ours, theirs = self._votes[a.style, b.style], self._votes[b.style, a.style]
        if abs(ours - theirs) >= limit.MIN_VOTES and max(ours, theirs) >= 2 * min(ours, theirs):
            return ours > theirs
        return _prominence(a) > _prominence(b)


def _size(heading: Paragraph) -> float:
    """Return the size of its type. Bold capitals below the text's size are small capitals, and count as that size."""
    style = heading.style
    return max(style.size, heading.body.size) if style.capitals and style.bold else style.size


def _prominence(heading: Paragraph) -> tuple[float, bool, bool, bool, bool, bool]:
    style = heading.style
    return _size(heading), style.centred, style.capitals, style.bold, not style.italic, style.underlined
