"""Words as lines of phrases. A phrase is words with no more than a space between them."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import median

from docsluice.conventions.amounts import LEADING_SIGN, TRAILING_SIGN, is_figure, is_value
from docsluice.geometry import Box
from docsluice.layout.page import Word, bounds
from docsluice.layout.tables.rulings import Ruling
from docsluice.layout.text import rows_of

_AMOUNT = re.compile(r"[-−(]?[$€£¥￥]?(?:\d{1,3}(?:,\d{3})+(?:\.\d\d?)?|\d+\.\d\d)[%)]?")
_SIGN_ENDINGS = frozenset("$€£¥￥₹₩₽()%％")
_LEADER = re.compile(r"[.…·_]{4,}|…{2,}|[-=─]{5,}")
_TRAILING_DOTS = re.compile(r"(?<=[^.])\.{4,}$")


@dataclass(slots=True)
class Phrase:
    """`first` and `last` are the columns that it covers, once those are known."""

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
    """`top` and `bottom` are those of its main text, not of a raised footnote mark."""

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


def is_cut_amount(parts: list[str]) -> bool:
    """Whether these lines are one number that a narrow cell has wrapped, as 1,234,5 and 67.89 are."""
    return len(parts) > 1 and not parts[0].isdecimal() and bool(_AMOUNT.fullmatch("".join(parts)))


def lines_of(words: list[Word], verticals: Sequence[Ruling] = ()) -> list[TableLine]:
    """A phrase also ends at any of the upright `verticals`. Dot leaders and typed rules are left out."""
    return [line for row in word_rows(words) if (line := line_of(row, verticals))]


def line_of(row: list[Word], verticals: Sequence[Ruling] = ()) -> TableLine | None:
    row = _without_leaders(row)
    if not row:
        return None
    main = max(row, key=lambda word: (len(word.text) > 1, word.font.size, len(word.text)))
    _, top, _, bottom = bounds(row) if main.font.angle else main.box
    stops = [vertical.at for vertical in verticals if vertical.start <= (top + bottom) / 2 <= vertical.end]
    return TableLine(_phrases(row, stops), top, bottom, main.font.size)


def is_flush(phrase: Phrase, lines: list[TableLine]) -> bool:
    """Whether text starts just where that of a later column does, as the lines of a tall cell do."""
    font = phrase.words[0].font
    alike = (other for line in lines for other in line.phrases if other.words[0].font.size == font.size)
    return phrase.first > 0 and sum(abs(other.left - phrase.left) < 0.5 and not other.is_value for other in alike) > 1


def words_in(words: Iterable[Word], box: Box) -> list[Word]:
    left, top, right, bottom = (2 * side for side in box)
    return [
        word for word in words if top <= word.top + word.bottom <= bottom and left <= word.left + word.right <= right
    ]


def text_size(lines: Iterable[TableLine]) -> float:
    return median(line.size for line in lines)


def word_rows(words: list[Word]) -> list[list[Word]]:
    """Sideways headings that stand next to each other make one row, however long each is."""
    sideways = [word for word in words if word.font.angle]
    if not sideways:
        return rows_of(words)
    rows: list[list[Word]] = []
    floor = float("-inf")
    for word in sorted(sideways, key=lambda word: word.top):
        if word.top > floor + word.font.size:
            rows.append([])
        rows[-1].append(word)
        floor = max(floor, word.bottom)
    rows = [sorted(row, key=lambda word: word.left) for row in rows]
    return sorted(rows + rows_of(word for word in words if not word.font.angle), key=lambda row: row[0].y)


def _phrases(row: list[Word], stops: list[float]) -> list[Phrase]:
    """Text that overflows its cell is measured only up to the cell's verticals."""
    phrases: list[Phrase] = []
    edges = [float("-inf"), *stops, float("inf")]
    room = -1
    joins = dict.fromkeys(_stretched_spaces(row), True) | _signs(row)
    for index, word in enumerate(row):
        before, room = room, bisect_left(stops, word.x) if stops else 0
        right = min(word.right, edges[room + 1])
        if room == before and (joins[index] if index in joins else _is_near(phrases[-1], word)):
            phrases[-1].words.append(word)
            phrases[-1].right = max(right, phrases[-1].right)
        else:
            left = word.left if joins.get(index, True) else word.x  # a sign may touch the figure before
            phrases.append(Phrase([word], max(left, edges[room]), right))
    return phrases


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
                if before and follows_figure and word.left - before.right < 2 * size:
                    joins[index] = True
            elif after and LEADING_SIGN.fullmatch(word.text) and is_figure(after.text) and row[-1].text != word.text:
                joins[index + 1] = after.left - word.right < 12 * size or (after is row[-1] and not follows_figure)
                if follows_figure or after.left - word.right > 0.5 * size:
                    joins[index] = False
    return joins


def _stretched_spaces(row: list[Word]) -> set[int]:
    """The indexes of the words that follow a space of justified text: wide, but just as wide as the next."""
    found: set[int] = set()
    for index, (first, second, third) in enumerate(zip(row, row[1:], row[2:], strict=False), 2):
        gap = third.left - second.right
        if 0.5 < gap / third.font.size < 2 and abs(gap - second.left + first.right) < 0.2:
            texts = first.text, second.text, third.text
            if any(text[0].islower() for text in texts) and sum(map(is_value, texts)) < 2:
                found |= {index - 1, index}
    return found


def _is_near(phrase: Phrase, word: Word) -> bool:
    before = phrase.words[-1]
    gap = (word.left - phrase.right) / max(word.font.size, before.font.size)
    if not 0.36 <= gap < 0.9:
        return gap < 0.36
    between_numbers = before.text[-1].isdigit() and is_value(word.text) and is_value(before.text)
    return not between_numbers and gap < (0.9 if word.font.monospace else 0.62)


def _without_leaders(row: list[Word]) -> list[Word]:
    spaced_out = sum(word.text == "." for word in row) > 3
    kept = []
    for word in row:
        if word.text[-1] not in ".…·_-=─$":
            kept.append(word)
        elif word.text[-1] == "$" and word is not row[-1] and is_value(word.text[:-1]):  # the next figure's
            edge = word.right - 0.5 * word.font.size
            kept += [word._replace(text=word.text[:-1], right=edge - 0.1), word._replace(text="$", left=edge)]
        elif dots := _TRAILING_DOTS.search(word.text):
            share = dots.start() / (dots.start() + len(dots[0]) * (1 if word.font.monospace else 0.5))
            kept.append(
                word._replace(text=word.text[: dots.start()], right=word.left + share * (word.right - word.left))
            )
        elif not (_LEADER.fullmatch(word.text) or (spaced_out and word.text == ".")):
            kept.append(word)
    return kept
