"""The numbers that start headings and clauses: "Article 5", "Item 7A.", "IV.", "1 范围", "第三章" and "（一）"."""

import re
from enum import IntEnum
from typing import NamedTuple

from docsluice.conventions.numerals import (
    CHINESE,
    CIRCLED,
    LOWER_ROMAN,
    SPELLED,
    UPPER_ROMAN,
    is_roman,
    letter_value,
    value_of,
)


class Rank(IntEnum):
    """The usual order of the forms of number, from the outermost in."""

    PART = 1
    CHAPTER = 2
    SECTION = 3
    ARTICLE = 4
    ROMAN = 5
    """Also "一、"."""
    LETTER = 6
    """Also "（一）"."""
    DECIMAL = 7
    """1.2 is one further in, and 1.2.3 two."""
    BRACKETED = 14
    SMALL_LETTER = 15
    SMALL_ROMAN = 16


class SectionNumber(NamedTuple):
    """The number that a line starts with."""

    style: str
    """The first number of its form, such as "item 1" for "Item 7A." and "1.1" for "3.4"."""
    rank: int
    counts: tuple[int, ...]
    """(3, 4) for "3.4", and (7,) for "Item 7A."."""
    text: str
    """As typed."""
    title: str
    """The rest of the line."""
    word: str = ""
    """What it names its section, such as "item" or "章". A list's numbers have no such word."""

    @property
    def is_first(self) -> bool:
        return self.counts[-1] <= 1

    def follows(self, before: "SectionNumber") -> bool:
        """Return whether this is the next number after `before`, as 2.4 and 3.1 are after 2.3, and 7A after 7."""
        if self.style != before.style:
            return False
        if self.counts == before.counts:
            return self.text.casefold() > before.text.casefold() or self.text.rstrip(".:")[-1] in "AB"
        if self.counts[:-1] == before.counts[:-1]:
            return self.counts[-1] == before.counts[-1] + 1
        return self.counts > before.counts and self.is_first

    def extends(self, outer: "SectionNumber") -> bool:
        """Return whether this numbers a part of `outer`, as 2.3 does of 2 and of "Article 2"."""
        if self.style.startswith("A") and not (outer.style.startswith("A") or outer.word):
            return False
        return len(self.counts) > len(outer.counts) and self.counts[: len(outer.counts)] == outer.counts


ATTACHMENTS = frozenset({"appendix", "annex", "annexure", "schedule", "exhibit", "attachment", "附录", "附件"})
_WORD_RANKS = {
    **dict.fromkeys(("part", "book", "title", "部分", "编", "篇", "卷"), Rank.PART),
    **dict.fromkeys(("chapter", "unit", "章", "回", *sorted(ATTACHMENTS)), Rank.CHAPTER),
    **dict.fromkeys(("section", "节", "節"), Rank.SECTION),
    **dict.fromkeys(("article", "clause", "item", "note", "rule", "§", "条", "條"), Rank.ARTICLE),
}
_WORDS = "|".join(f"{word.title()}|{word.upper()}" for word in _WORD_RANKS if word.isascii())
_IDEOGRAPH = "[\u4e00-\u9fff]"
_TAIL = r"(?:[.．]\d{1,3}){0,5}"
_NAMED = (
    re.compile(
        rf"(?P<word>{_WORDS}|§)\s*(?P<count>\d{{1,4}}{_TAIL}|(?<=\s)(?:{UPPER_ROMAN}|{SPELLED}|[A-Z]{_TAIL}))"
        r"(?:(?<=\d)[A-D])?(?![^\W\u4e00-\u9fff]|[,'’]|\.\d)[.:]?"
    ),
    re.compile(rf"第\s?(?P<count>\d{{1,4}}|{CHINESE})\s?(?P<word>部分|[编篇卷章節條条]|节(?!课)|回(?!\w))"),
    re.compile(rf"(?P<word>附\s*[录件])\s*(?P<count>\d{{1,2}}|[A-Z]|{CHINESE})(?!\w)"),
)
_COUNT = rf"\d{{1,3}}|{CHINESE}|{LOWER_ROMAN}|{UPPER_ROMAN}|[a-zA-Z]"
_PLAIN = (
    re.compile(rf"(?P<open>[(（])\s?(?P<count>{_COUNT})\s?(?P<close>[)）])"),
    re.compile(rf"(?P<count>{_COUNT}) ?(?P<close>[)）])"),
    re.compile(
        rf"(?P<count>\d{{1,2}}{_TAIL}|[A-Z](?=\.\d){_TAIL})(?: ?[.．、](?!\d)|(?=\s|$|{_IDEOGRAPH}|[A-Z][a-z]{{4}}))"
    ),
    re.compile(rf"(?P<count>{CHINESE}) ?[、.．]"),
    re.compile(rf"(?P<count>{UPPER_ROMAN}|{LOWER_ROMAN}|[a-zA-Z])[.．、](?=\s|$|{_IDEOGRAPH})"),
    re.compile(rf"(?P<count>{CIRCLED})"),
)
_FORMS = (*_NAMED, *_PLAIN)
# Most lines are turned away by this one look: a word that names no section, or a Chinese character that counts nothing.
_MAY_START_NUMBER = re.compile(rf"{_WORDS}|[第附]|{CHINESE}|(?![A-Za-z]{{8}}|[A-Z][a-z]|[a-z]+ [^)）]|{_IDEOGRAPH}).")
_DOT = re.compile("[.．]")
_SEPARATORS = " \t\xa0\u3000:：.、-–—|"
_PLAIN_RANKS = {
    "I": Rank.ROMAN,
    "一": Rank.ROMAN,
    "A": Rank.LETTER,
    "1": Rank.DECIMAL,
    "①": Rank.SMALL_LETTER,
    "a": Rank.SMALL_LETTER,
    "i": Rank.SMALL_ROMAN,
}
_UNIT = re.compile(
    r"[万亿元倍米吨克升岁个%]|[千百]万|公[里斤顷]|[美欧]元|小时|分钟|等于|约为|[年月日天秒](?:[前后内\d]|\s\d|$)"
    r"|(?:[KMGT]i?(?:B|Hz|W|bps)|(?i:[mb]illion|percent)|USD|EUR|RMB)\b"
)


def section_number(line: str) -> SectionNumber | None:
    """Return the number that the line starts with, if any. Whether the line is a heading is the caller's to judge."""
    if not _MAY_START_NUMBER.match(line):
        return None
    for form in _PLAIN if line[0].isdecimal() else _FORMS:
        if match := form.match(line):
            break
    else:
        return None
    parts = match.groupdict()
    numerals = _DOT.split(parts["count"])
    if len(numerals) == 2 and numerals[1] == "0":  # "2.0" stands over "2.1"
        numerals.pop()
    word = "".join(parts.get("word", "").lower().split())
    first = "1" if word else _first_of_kind(numerals[0])
    if len(numerals) > 1:
        style, rank = f"{word} {first}{'.1' * (len(numerals) - 1)}".strip(), Rank.DECIMAL + len(numerals) - 1
        rank = Rank.CHAPTER if word in ATTACHMENTS else rank
    elif word:
        style, rank = f"{word} 1", _WORD_RANKS[word]
    elif "close" in parts:
        style = f"({first})" if "open" in parts else f"{first})"
        rank = Rank.LETTER if first == "一" else max(_PLAIN_RANKS[first], Rank.BRACKETED)
    else:
        style, rank = first, _PLAIN_RANKS[first]
    title = line[match.end() :].lstrip(_SEPARATORS)
    return SectionNumber(style, rank, tuple(map(value_of, numerals)), match[0], title, word)


def as_letter(number: SectionNumber) -> SectionNumber | None:
    """Return the other reading of "I.", "(v)" or "x)", which may count letters and not be Roman."""
    letter = number.text.strip("(（)）.．、 ")
    if letter not in ("I", "V", "X", "i", "v", "x"):
        return None
    first = section_number(number.text.replace(letter, "A" if letter.isupper() else "a"))
    return first and first._replace(counts=(letter_value(letter),), text=number.text, title=number.title)


def is_quantity(number: SectionNumber) -> bool:
    """Return whether the number measures something, as in "3.5 million" or "2 万元"."""
    return not number.word and number.text[-1].isdecimal() and bool(_UNIT.match(number.title))


def _first_of_kind(numeral: str) -> str:
    if numeral.isdecimal():
        return "1"
    if not (numeral.isascii() or is_roman(numeral)):
        return "①" if numeral <= "⒛" else "一"
    first = "i" if is_roman(numeral) else "a"
    return first.upper() if numeral.isupper() else first
