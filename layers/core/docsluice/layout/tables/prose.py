"""Signs that lines are running text, captions or mathematics."""

import re

from docsluice.layout.page import Word
from docsluice.layout.tables.lines import Phrase, TableLine

_CAPTION = re.compile(
    r"(?i:table|tab\.|tableau|tabelle|exhibit|figure|fig\.|chart|diagram|example|listing|algorithm)\s*(?:[A-Z]{0,2}[-.]?\d|[IVX]+\b|[A-Z]\b|:)"
    r"|附?[图表]\s*[\d一二三四五六七八九十]|(?i:sources?|notes?)\s*:|(?:注|(?:资料|数据)?来源)\s*[:：]"
)
_OPERATORS = frozenset("=+()")
_MATHS_FONT = re.compile(r"(?i)CM(?:MI|SY|EX)|math|MT(?:MI|SY|EX)|MSBM|[tp]x(?:mi|sy|ex)")


def is_caption(line: TableLine) -> bool:
    """A table's or figure's title, or the note under it."""
    return len(line.phrases) < 3 and bool(_CAPTION.match(line.text))


def maths_share(words: list[Word]) -> float:
    fonts = set(filter(_MATHS_FONT.search, {word.font.name for word in words}))
    return sum(word.text in _OPERATORS or word.font.name in fonts for word in words) / len(words)


def is_maths(words: list[Word]) -> bool:
    return maths_share(words) > 0.25


def word_count(phrase: Phrase) -> int:
    """Two Chinese characters count as a word."""
    return sum(1 if word.text.isascii() else max(1, sum(c > "\u2e7f" for c in word.text) // 2) for word in phrase.words)


def interrupts(line: TableLine, left: float, right: float) -> bool:
    """Whether a line runs across the place of a table's columns, so that the table cannot go on past it."""
    phrase = line.phrases[0]
    width = right - left
    runs_across = phrase.left < left + 0.15 * width and phrase.right - phrase.left > 0.75 * width
    return is_caption(line) or (runs_across and word_count(phrase) > 4 and not line.phrases[-1].is_value)


def is_running(column: list[Phrase]) -> bool:
    """Whether the lines of a column are running text: long, or mostly started in mid-sentence."""
    words = sum(map(word_count, column)) / len(column)
    mid_sentence = sum(phrase.text[0].islower() for phrase in column) / len(column)
    return words > 7 or (words > 3 and mid_sentence > 0.45)
