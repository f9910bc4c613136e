"""What each paragraph is: a heading, a list item, a page number or plain text."""

import re
from collections import defaultdict
from itertools import chain
from statistics import fmean, median

from docsluice.geometry import enclosing_box
from docsluice.markup.inline import escape
from docsluice.model import Block, Kind, Locator
from docsluice.ocr.layout.lines import TextLine, ems
from docsluice.ocr.layout.paragraphs import NUMBERED, joined
from docsluice.readers.provider_markdown import without_bullet
from docsluice.readers.text.headings import find_headings
from docsluice.readers.text.labels import Rank, find_label

_HEADING_SIZE = 1.35  # times the body's
_TITLE_SIZE = 1.8
_THICKER = 1.1  # times the width of the body's strokes
_BOLD = 1.22
_LARGE_AND_BOLD = 1.7
_HEADING_EMS = 50
_TITLE = re.compile(r"(?=.*[^\W\d]{2}).*[^.,;。，；]")
_PAGE_NUMBER = re.compile(r"(?i)[-–— ]*(?:page |第 ?)?\d{1,3}(?: ?(?:/|of) ?\d{1,4})?(?: ?页.{0,10})?[-–— ]*")
# Each page is read by itself, so a form of number must mean the same level on all of them.
_LEVELS: dict[int, int] = {
    Rank.PART: 1,
    Rank.CHAPTER: 2,
    Rank.SECTION: 3,
    Rank.ARTICLE: 4,
    Rank.CHINESE: 4,
    Rank.BRACKETED: 5,
}


def text_blocks(paragraphs: list[list[TextLine]], body_size: float) -> list[Block]:
    texts = [joined(paragraph) for paragraph in paragraphs]
    numbered = find_headings([line for text in texts for line in (text, "")])
    weights = _weights(paragraphs)
    blocks = []
    for index, (paragraph, text) in enumerate(zip(paragraphs, texts, strict=True)):
        kind: Kind = "paragraph"
        level = _numbered_level(text) if 2 * index in numbered else None
        if not level and _may_be_title(text, paragraph):
            level = _size_level(paragraph, body_size, weights[index]) or _weight_level(
                text, *weights[index : index + 2]
            )
        if level:
            kind = "heading"
        elif item := without_bullet(text) or (NUMBERED.match(text) and text):
            kind, level, text = "list", 1, item
        elif index == len(texts) - 1 > 0 and _is_page_number(paragraph[0], paragraphs[-2][-1]):
            kind = "footer"
        locator = Locator(bbox=enclosing_box(line.box for line in paragraph))
        confidence = round(fmean(line.confidence for line in paragraph), 3)
        blocks.append(Block(kind=kind, text=escape(text), level=level, locator=locator, confidence=confidence))
    return blocks


def _numbered_level(text: str) -> int:
    label = find_label(text)
    if label and label.rank >= Rank.NUMBER:  # in Chinese, "1." comes under "（一）"
        return len(label.number) + (1 if label.title[:1].isascii() else 5)
    return _LEVELS.get(label.rank, 1) if label else 1


def _may_be_title(text: str, paragraph: list[TextLine]) -> bool:
    is_short = paragraph[0].parts == 1 and ems(text) <= _HEADING_EMS
    return is_short and bool(_TITLE.fullmatch(text)) and not without_bullet(text)


def _size_level(paragraph: list[TextLine], body_size: float, weight: float) -> int | None:
    """A box is taller for a "g" or a skew too, but only larger type has thicker strokes."""
    size = min(line.size for line in paragraph) / body_size
    return 1 if size >= _TITLE_SIZE else 2 if size >= _HEADING_SIZE and weight >= _THICKER else None


def _weight_level(text: str, weight: float, next_weight: float = _BOLD) -> int | None:
    """Bold type of the body's size is a heading only if plain text follows it."""
    is_large = weight >= _LARGE_AND_BOLD
    if not (is_large or weight >= _BOLD > next_weight):
        return None
    label = find_label(text)
    return _numbered_level(text) if label and (NUMBERED.match(text) or not text[0].isdigit()) else 2 if is_large else 3


def _weights(paragraphs: list[list[TextLine]]) -> list[float]:
    """Each paragraph's thinnest line against the usual one of its script: Chinese has finer strokes than English."""
    strokes: defaultdict[bool, list[float]] = defaultdict(list)
    for line in chain.from_iterable(paragraphs):
        strokes[line.is_chinese] += [line.stroke] * len(line.text)
    usual = {is_chinese: median(widths or [0]) or 1 for is_chinese, widths in strokes.items()}
    return [min(line.stroke / usual[line.is_chinese] for line in paragraph) for paragraph in paragraphs]


def _is_page_number(last: TextLine, before: TextLine) -> bool:
    return bool(_PAGE_NUMBER.fullmatch(last.text)) and last.middle - before.middle > 2.5 * last.size
