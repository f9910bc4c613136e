"""Words as lines of phrases. A phrase is words with no more than a space between them."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from docsluice.conventions.amounts import LEADING_SIGN, is_amount, is_value
from docsluice.geometry import Box
from docsluice.layout.page import Word, bounds
from docsluice.layout.tables import tolerances as tol
from docsluice.layout.tables.gaps import cut_at, seams_of, sign_joins, stretched_spaces, without_leaders
from docsluice.layout.tables.rulings import Ruling
from docsluice.layout.text import level_rows, rows_of


@dataclass(slots=True)
class Phrase:
    """Words side by side. `first` and `last` are the columns that it covers, once those are known."""

    words: list[Word]
    left: float
    right: float
    first: int = 0
    last: int = 0

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def text(self) -> str:
        return self.words[0].text if len(self.words) == 1 else " ".join([word.text for word in self.words])

    @property
    def is_value(self) -> bool:
        return is_value(self.text)

    @property
    def is_bold(self) -> bool:
        return self.words[0].font.bold and self.words[-1].font.bold


@dataclass(slots=True)
class TableLine:
    """The phrases at one height. `top` and `bottom` are those of its main text, not of a raised footnote mark."""

    phrases: list[Phrase]
    top: float
    bottom: float
    size: float

    @property
    def words(self) -> list[Word]:
        return [word for phrase in self.phrases for word in phrase.words]

    @property
    def text(self) -> str:
        return " ".join([phrase.text for phrase in self.phrases])

    @property
    def box(self) -> Box:
        return Box(self.phrases[0].left, self.top, self.phrases[-1].right, self.bottom)

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def is_labelled(self) -> bool:
        """Whether it has text in the first column, and more beside that."""
        return self.phrases[0].first == 0 and len(self.phrases) > 1

    def gap_under(self, above: "TableLine") -> float:
        """Return the gap between another line and this one, in font sizes."""
        return (self.top - above.bottom) / self.size


def is_cut_amount(parts: list[str]) -> bool:
    """Whether these lines are one number that a narrow cell has wrapped, as 1,234,5 and 67.89 are."""
    return len(parts) > 1 and not parts[0].isdecimal() and is_amount("".join(parts))


def lines_of(words: list[Word], verticals: Sequence[Ruling] = ()) -> list[TableLine]:
    """Return the words as lines, without dot leaders and typed rulings. A phrase also ends at any of `verticals`."""
    rows = word_rows(words)
    seams = seams_of(rows) if len(rows) > 2 else set()
    return [line for row in rows if (line := line_of(row, verticals, seams))]


def line_of(row: list[Word], verticals: Sequence[Ruling] = (), seams: Collection[int] = ()) -> TableLine | None:
    row = without_leaders(row)
    if not row:
        return None
    font = row[0].font
    is_uniform = not [word for word in row if word.font is not font or word.top != row[0].top]  # as most are
    main = row[0] if is_uniform else max(row, key=lambda word: (len(word.text) > 1, word.font.size, len(word.text)))
    _, top, _, bottom = bounds(row) if main.font.angle else main.box
    stops = [vertical.at for vertical in verticals if vertical.covers((top + bottom) / 2)]
    if stops:
        row = [part for word in row for part in cut_at(stops, word)]
    return TableLine(_phrases(row, stops, seams), top, bottom, main.font.size)


def is_flush(phrase: Phrase, lines: list[TableLine]) -> bool:
    """Whether text starts just where that of a later column does, as the lines of a tall cell do."""
    font = phrase.words[0].font
    alike = (other for line in lines for other in line.phrases if other.words[0].font.size == font.size)
    return (
        phrase.first > 0
        and sum(abs(other.left - phrase.left) < tol.FLUSH and not other.is_value for other in alike) > 1
    )


def words_in(words: Iterable[Word], box: Box) -> list[Word]:
    left, top, right, bottom = (2 * side for side in box)
    return [
        word for word in words if top <= word.top + word.bottom <= bottom and left <= word.left + word.right <= right
    ]


def word_rows(words: list[Word]) -> list[list[Word]]:
    """Return the words in rows. Sideways headings next to each other make one row, however long each is."""
    sideways = [word for word in words if word.font.angle]
    if not sideways:
        return level_rows(words)
    rows: list[list[Word]] = []
    reached = float("-inf")
    for word in sorted(sideways, key=lambda word: word.top):
        if word.top > reached + word.font.size:
            rows.append([])
        rows[-1].append(word)
        reached = max(reached, word.bottom)
    rows = [sorted(row, key=lambda word: word.left) for row in rows]
    return sorted(rows + rows_of(word for word in words if not word.font.angle), key=lambda row: row[0].y)


def _phrases(row: list[Word], stops: list[float], seams: Collection[int]) -> list[Phrase]:
    """Return the row's phrases. Text that overflows its cell is measured only up to the cell's borders."""
    space = tol.SPACE * row[0].font.size
    if not (stops or seams) and not [1 for before, word in pairwise(row) if not 0 <= word.left - before.right < space]:
        return [Phrase(row, row[0].left, row[-1].right)]  # prose, mostly
    phrases: list[Phrase] = []
    edges = [float("-inf"), *stops, float("inf")]
    room = -1
    joins = dict.fromkeys(stretched_spaces(row), True) | sign_joins(row)
    joins |= {index: False for index, word in enumerate(row if seams else ()) if round(word.left) in seams}
    for index, word in enumerate(row):
        before, room = room, bisect_left(stops, word.x) if stops else 0
        right = min(word.right, edges[room + 1]) if stops else word.right
        if room == before and (joins[index] if index in joins else _is_near(phrases[-1], word)):
            phrases[-1].words.append(word)
            if right > phrases[-1].right:
                phrases[-1].right = right
        else:
            left = (
                word.x if index in joins and LEADING_SIGN.fullmatch(word.text) else word.left
            )  # a sign may touch the figure before
            phrases.append(Phrase([word], max(left, edges[room]), right))
    return phrases


def _is_near(phrase: Phrase, word: Word) -> bool:
    before = phrase.words[-1]
    size = word.font.size if word.font is before.font else max(word.font.size, before.font.size)
    gap = (word.left - phrase.right) / size
    if not tol.SPACE <= gap < tol.TYPED_SPACE:
        return gap < tol.SPACE
    between_numbers = before.text[-1].isdigit() and is_value(word.text) and is_value(before.text)
    return not between_numbers and (word.font.monospace or gap < tol.WIDE_SPACE)
