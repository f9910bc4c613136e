"""The ways in which a line of plain text can be numbered as a heading."""

import re
from enum import IntEnum
from typing import NamedTuple


class Rank(IntEnum):
    """From the outermost in. Ranks below `PART` are marked with # or underlined."""

    PART = 7
    CHAPTER = 8
    SECTION = 9
    ARTICLE = 10
    CHINESE = 11
    BRACKETED = 12
    NUMBER = 13
    """1.2 is one further in, and 1.2.3 two."""


class Label(NamedTuple):
    rank: int
    title: str
    number: tuple[int, ...] = ()
    """For the forms that lists use too."""


_DIGITS = "一二三四五六七八九"
_NTH = rf"第\s?[\d〇零两十百千{_DIGITS}]+\s?"
_WORD_NUMBER = r"\s+(?:\d+(?:\.\d+)*|[IVXLC]+|[A-Z]|(?i:one|two|three|four|five|six|seven|eight|nine|ten))\b"
_FORMS = {
    Rank.PART: rf"{_NTH}(?:部分|[编篇卷])|(?:Part|PART){_WORD_NUMBER}",
    Rank.CHAPTER: rf"{_NTH}(?:章|回(?!\w))|附[录件]\s?[A-Z\d{_DIGITS}]+(?!\w)"
    rf"|(?:Chapter|CHAPTER|Appendix|APPENDIX){_WORD_NUMBER}",
    Rank.SECTION: rf"{_NTH}节(?!课)|(?:Section|SECTION){_WORD_NUMBER}",
    Rank.ARTICLE: rf"{_NTH}条(?!\w)|(?:Article|ARTICLE){_WORD_NUMBER}",
    Rank.CHINESE: rf"[十{_DIGITS}]{{1,3}}[、.．]",
    Rank.BRACKETED: rf"[(（][十{_DIGITS}]{{1,3}}[)）]",
    Rank.NUMBER: r"[1-9１-９]\d?(?:[.．]\d\d?){0,5}(?:[.．、](?!\d)|(?=[\s\u4e00-\u9fff]))",
}
_LABEL = re.compile("|".join(f"(?P<{rank.name}>{form})" for rank, form in _FORMS.items()))
_HASHES = re.compile(r"(#{1,6}) +(?=\S)")


def find_label(line: str) -> Label | None:
    if hashes := _HASHES.match(line):
        return Label(len(hashes[1]), line[hashes.end() :])
    match = _LABEL.match(line)
    if not match or not match.lastgroup:
        return None
    rank, title = Rank[match.lastgroup], line[match.end() :].lstrip(" \t\u3000:：.、-–—")
    if rank is Rank.NUMBER:
        number = tuple(map(int, re.findall(r"\d+", match[0])))
        number = number[:1] if number[1:] == (0,) else number  # "2.0" stands over "2.1"
        return Label(rank + len(number) - 1, title, number)
    if rank in (Rank.CHINESE, Rank.BRACKETED):
        return Label(rank, title, (_chinese_value(match[0].strip("(（)）、.．")),))
    return Label(rank, title)


def _chinese_value(numeral: str) -> int:
    tens, ten, ones = numeral.rpartition("十")
    return (10 * (_DIGITS.find(tens or "一") + 1) if ten else 0) + (_DIGITS.find(ones) + 1 if ones else 0)
