"""Where text may be cut, from the best place to the worst."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from docsluice.chunking.tokens import TokenCounter

Separators = Sequence[re.Pattern[str]]
"""A cut falls at the end of a match."""

_ABBREVIATIONS = ("Mr", "Mrs", "Ms", "Dr", "Prof", "St", "No", "Fig", "vs", "al", r"e\.g", r"i\.e", "[A-Z]")
_NO_ABBREVIATION = "".join(rf"(?<!\b{word}\.)" for word in _ABBREVIATIONS)

SENTENCE = re.compile(rf"""[.!?؟]{_NO_ABBREVIATION}["'”’)\]*]{{0,4}}\s++(?![a-z])|[。！？…]+[”’」』）》*]*\s*""")
WORD = re.compile(r"\s+")
_PARAGRAPH = re.compile(r"\n[ \t]*\n\s*")
_SENTENCE_AT_LINE_END = re.compile(r"""[.!?。！？]["'”’)]?[ \t]*\n\s*""")
_LINE = re.compile(r"\n+")
_CLAUSE = re.compile(r"[.,;:]\s+|[，；：、]")

PROSE: Separators = (_PARAGRAPH, _SENTENCE_AT_LINE_END, SENTENCE, _LINE, _CLAUSE, WORD)
CODE: Separators = (re.compile(r"\n\n+(?=\S)"), _LINE, re.compile(r"(?<=\S)\s+"))

_LAST_RESORTS = (re.compile(r"(?s)[A-Za-z0-9]+|."), re.compile(r"(?s)."))
_UNBREAKABLE = re.compile(
    r"!?\[(?:[^\[\]\\]|\\.|\[(?:[^\[\]\\]|\\.)*+\])*+\]\([^()\s]*\)"  # a link or a picture
    r"|https?://[!-~]+|`[^`\n]+`|\\[!-~]|\w{0,20}<(su[pb])>[^<]*</\1>|</?\w+>"
)
_LEAST_ROOM = 4  # with less, ordinary words would be cut
_ZERO_WIDTH_JOINER = "\u200d"


class Cut(NamedTuple):
    start: int
    end: int
    tokens: int
    depth: int
    """Which separator the cut at `start` came from: the deeper, the worse a place to end a chunk."""


def cut_to_fit(text: str, room: int, separators: Separators, count: TokenCounter) -> list[Cut]:
    """Cover the text with stretches of at most `room` tokens, each cut no finer than it must be."""
    room = max(room, _LEAST_ROOM)
    tokens = count(text)
    if tokens <= room:
        return [Cut(0, len(text), tokens, 0)]
    kept_whole = [match.span() for match in _UNBREAKABLE.finditer(text) if count(match[0]) <= room]

    def cut(start: int, end: int, depth: int, start_depth: int) -> Iterator[Cut]:
        places = _places(text, start, end, separators, depth)
        edges = [start, *(place for place in places if not _inside(kept_whole, place)), end]
        for left, right in pairwise(edges):
            left_depth = start_depth if left == start else depth + 1
            size = count(text[left:right])
            if size <= room or depth > len(separators):
                yield Cut(left, right, size, left_depth)
            else:
                yield from cut(left, right, depth + 1, left_depth)

    return list(cut(0, len(text), 0, 0))


def head(text: str, room: int, count: TokenCounter) -> str:
    """Return as much of the start of the text as fits."""
    return text[
        : max((cut.end for cut in _while_fitting(cut_to_fit(text, room, PROSE, count), room)), default=0)
    ].strip()


def tail_start(text: str, room: int, count: TokenCounter, whole_sentences: bool = False) -> int:
    """Return where the longest ending that fits begins: whole sentences, unless the last alone is too long."""
    fitting = list(_while_fitting(cut_to_fit(text, room, PROSE, count)[::-1], room))
    best_depth = PROSE.index(SENTENCE) + 1
    if not whole_sentences:
        best_depth = max(best_depth, min((cut.depth for cut in fitting), default=0))
    starts = (cut.start for cut in fitting if cut.depth <= min(best_depth, len(PROSE)))  # never inside a word
    return min(starts, default=len(text))


def _while_fitting(cuts: list[Cut], room: int) -> Iterator[Cut]:
    for cut in cuts:
        room -= cut.tokens
        if room < 0:
            return
        yield cut


def _places(text: str, start: int, end: int, separators: Separators, depth: int) -> Iterator[int]:
    """Past the last separator comes any place outside a Latin word or number, and then any at all."""
    pattern = separators[depth] if depth < len(separators) else _LAST_RESORTS[depth - len(separators)]
    places = (match.end() for match in pattern.finditer(text, start, end) if start < match.end() < end)
    return places if depth < len(separators) else (place for place in places if _starts_character(text, place))


def _starts_character(text: str, place: int) -> bool:
    """False before an accent, and inside an emoji or flag made of several code points."""
    before, here = text[place - 1], text[place]
    if _ZERO_WIDTH_JOINER in (before, here) or unicodedata.category(here)[0] == "M":
        return False
    if _is_flag_half(here):
        return not _is_flag_half(before)
    return not "\U0001f3fb" <= here <= "\U0001f3ff"  # skin tones


def _is_flag_half(character: str) -> bool:
    return "\U0001f1e6" <= character <= "\U0001f1ff"


def _inside(spans: list[tuple[int, int]], place: int) -> bool:
    index = bisect_left(spans, (place,))
    return index > 0 and place < spans[index - 1][1]
