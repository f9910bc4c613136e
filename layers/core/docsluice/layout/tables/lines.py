"""Words as lines of phrases. A phrase is words with no more than a space between them."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from docsluice.conventions.amounts import LEADING_SIGN, TRAILING_SIGN, is_amount, is_figure, is_value
from docsluice.geometry import Box
from docsluice.layout.page import Word, bounds
from docsluice.layout.tables import tolerances as tol
from docsluice.layout.tables.rulings import Ruling
from docsluice.layout.text import rows_of
from docsluice.markup.scripts import UNSPACED

_SIGN_ENDINGS = frozenset("$€£¥￥₹₩₽()%％")
_STRETCHED = (0.5, 2)  # font sizes
_SAME_SPACE = 0.2  # points
_LEADER_ENDINGS = frozenset(".…·_-=─$")
_LEADER = re.compile(r"[.…·_]{4,}|…{2,}|[-=─]{5,}")
_TRAILING_DOTS = re.compile(r"(?<=[^.])\.{4,}$")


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
    seams = _seams(rows) if len(rows) > 2 else set()
    return [line for row in rows if (line := line_of(row, verticals, seams))]


def _seams(rows: list[list[Word]]) -> set[int]:
    """Return where a column set left starts right beside one of figures set right, as on a printed sheet."""
    pairs = defaultdict(list)
    for before, word in (pair for row in rows for pair in pairwise(row) if pair[0].text[-1].isdecimal()):
        is_close = word.left - before.right < tol.WIDE_SPACE * word.font.size
        if is_close and word.text[0].isalpha() and not word.text[0].islower() and is_value(before.text):
            pairs[round(word.left), round(before.right)].append((len(before.text), word.text))
    # Texts that are alike, such as a number and its unit, line up in any column.
    return {
        x
        for (x, _), found in pairs.items()
        if len(found) > 2 and all(len(set(side)) > 1 for side in zip(*found, strict=True))
    }


def line_of(row: list[Word], verticals: Sequence[Ruling] = (), seams: Collection[int] = ()) -> TableLine | None:
    row = _without_leaders(row)
    if not row:
        return None
    font = row[0].font
    is_uniform = not [word for word in row if word.font is not font or word.top != row[0].top]  # as most are
    main = row[0] if is_uniform else max(row, key=lambda word: (len(word.text) > 1, word.font.size, len(word.text)))
    _, top, _, bottom = bounds(row) if main.font.angle else main.box
    stops = [vertical.at for vertical in verticals if vertical.covers((top + bottom) / 2)]
    if stops:
        row = [part for word in row for part in _cut_at(stops, word)]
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
        return rows_of(words)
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
    joins = dict.fromkeys(_stretched_spaces(row), True) | _signs(row)
    joins |= {index: False for index, word in enumerate(row if seams else ()) if round(word.left) in seams}
    for index, word in enumerate(row):
        before, room = room, bisect_left(stops, word.x) if stops else 0
        right = min(word.right, edges[room + 1])
        if room == before and (joins[index] if index in joins else _is_near(phrases[-1], word)):
            phrases[-1].words.append(word)
            phrases[-1].right = max(right, phrases[-1].right)
        else:
            left = (
                word.x if index in joins and LEADING_SIGN.fullmatch(word.text) else word.left
            )  # a sign may touch the figure before
            phrases.append(Phrase([word], max(left, edges[room]), right))
    return phrases


def _cut_at(stops: list[float], word: Word) -> list[Word]:
    """Return the word, or its parts where a vertical runs through it: Chinese cells may touch with no gap between."""
    inside = stops[bisect_left(stops, word.left + word.font.size) : bisect_left(stops, word.right - word.font.size)]
    if not inside or word.text.isascii() or not UNSPACED.search(word.text):
        return [word]
    ends = list(accumulate(1 if character.isascii() else 2 for character in word.text))
    scale = (word.right - word.left) / ends[-1]
    cut = 1 + min(range(len(ends)), key=lambda index: abs(word.left + scale * ends[index] - inside[0]))
    if cut == len(ends) or abs(word.left + scale * ends[cut - 1] - inside[0]) > tol.SPACE * word.font.size:
        return [word]
    rest = word._replace(text=word.text[cut:], left=inside[0])
    return [word._replace(text=word.text[:cut], right=inside[0]), *_cut_at(stops, rest)]


def _signs(row: list[Word]) -> dict[int, bool]:
    """Return, for words at and after a figure's sign, whether each joins the word before.

    Accounts set a currency sign at the far left of its column, often nearer to the figure before than to its own.
    """
    joins = {}
    for index, word in enumerate(row):
        if word.text[-1] in _SIGN_ENDINGS and len(word.text) < 5:
            size = word.font.size
            before, after = row[index - 1] if index else None, row[index + 1] if index + 1 < len(row) else None
            follows_figure = before is not None and is_figure(before.text)
            if TRAILING_SIGN.fullmatch(word.text):
                if before and follows_figure and word.left - before.right < tol.SIGN_REACH * size:
                    joins[index] = True
            elif after and LEADING_SIGN.fullmatch(word.text) and is_figure(after.text) and row[-1].text != word.text:
                gap = (after.left - word.right) / size
                joins[index + 1] = gap < tol.CURRENCY_REACH or (after is row[-1] and not follows_figure)
                if follows_figure or gap > tol.WIDE_SPACE:
                    joins[index] = False
    return joins


def _stretched_spaces(row: list[Word]) -> set[int]:
    """Return the indexes of the words that follow a space of justified text: wide, but as wide as the next."""
    found: set[int] = set()
    for index, (first, second, third) in enumerate(zip(row, row[1:], row[2:], strict=False), 2):
        gap = third.left - second.right
        is_wide = _STRETCHED[0] < gap / third.font.size < _STRETCHED[1]
        if is_wide and abs(gap - second.left + first.right) < _SAME_SPACE:
            texts = first.text, second.text, third.text
            if any(text[0].islower() for text in texts) and sum(map(is_value, texts)) < 2:
                found |= {index - 1, index}
    return found


def _is_near(phrase: Phrase, word: Word) -> bool:
    before = phrase.words[-1]
    gap = (word.left - phrase.right) / max(word.font.size, before.font.size)
    if not tol.SPACE <= gap < tol.TYPED_SPACE:
        return gap < tol.SPACE
    between_numbers = before.text[-1].isdigit() and is_value(word.text) and is_value(before.text)
    return not between_numbers and (word.font.monospace or gap < tol.WIDE_SPACE)


def _without_leaders(row: list[Word]) -> list[Word]:
    """Return the words without dot leaders and typed rulings, and with a "$" parted from the figure before it."""
    if not [word for word in row if word.text[-1] in _LEADER_ENDINGS]:
        return row
    spaced_out = sum(word.text == "." for word in row) > 3
    kept = []
    for word in row:
        if word.text[-1] not in _LEADER_ENDINGS:
            kept.append(word)
        elif word.text[-1] == "$" and word is not row[-1] and is_value(word.text[:-1]):
            edge = word.right - word.font.size / 2
            kept += [word._replace(text=word.text[:-1], right=edge), word._replace(text="$", left=edge)]
        elif dots := _TRAILING_DOTS.search(word.text):
            share = dots.start() / (dots.start() + len(dots[0]) * (1 if word.font.monospace else 0.5))
            kept.append(
                word._replace(text=word.text[: dots.start()], right=word.left + share * (word.right - word.left))
            )
        elif not (_LEADER.fullmatch(word.text) or (spaced_out and word.text == ".")):
            kept.append(word)
    return kept
