"""What a line's words alone say of whether it can be a title."""

import re

from docsluice.conventions.captions import is_period_line, is_remark, is_unit_line, says_continued
from docsluice.conventions.headings import tolerances as limit
from docsluice.conventions.numbering import SectionNumber, section_number
from docsluice.conventions.page_numbers import is_contents_entry
from docsluice.markup.scripts import UNSPACED

_WORD = re.compile(r"[^\W\d_]{3}|[\u3040-\ud7ff]\s*[\u3040-\ud7ff]|^[A-Z]{2}(?!$)|^I[PT]$")
_FIGURE = re.compile(
    r"(?i)[~+>-]?[A-Z]{0,3}[$€£¥￥]? ?\d[\d.,]*\+? ?(?:%|x|k|m|bn?|[mb]illion|trillion|thousand|years|[万亿]元?)?\+?"
)
_SIGNS = re.compile(r"[=∈≤≥∑∫⇒@☐☒□☑]|://|www\.|/s/|_{4}")
_ASIDE = re.compile(r"[(（][^()（）]*[)）]")
_ABBREVIATION = re.compile(r"(?:\b(?:Inc|Ltd|Co|Corp|etc|INC|LTD|CO|CORP)|\.[A-Za-z])\.$")
_SMALL_WORD = 4  # letters: "of", "and" and "with" stay small in a title


def length(text: str) -> int:
    """Return the text's length, with a Chinese character counted as three."""
    return len(text) if text.isascii() else len(text) + 2 * len(UNSPACED.findall(text))


def why_no_title(text: str, number: SectionNumber | None) -> str:
    """Return why these words cannot be a heading, or nothing if they can."""
    is_named = number is not None and bool(number.word)
    if len(text) > limit.MAX_NAMED_TITLE or length(text) > (limit.MAX_NAMED_TITLE if is_named else limit.MAX_TITLE):
        return "too long"
    title = number.title if number else text
    if not (is_named or (number and len(number.counts) > 1 and title[:1].isupper())):
        if not _WORD.search(text) or sum(map(str.isalpha, text)) <= 0.4 * len(title.replace(" ", "")):
            return "too few letters"
        if _FIGURE.fullmatch(text):
            return "a figure"
    if _SIGNS.search(text) or text.endswith((",", ";", "，", "；", "、")):
        return "a formula, an address or part of a sentence"
    if is_unit_line(text) or is_period_line(text) or is_remark(text) or _ASIDE.fullmatch(text):
        return "a unit, a date or a remark"
    if says_continued(text):
        return "continued from another page"
    if is_contents_entry(text):
        return "an entry in a table of contents"
    return ""


def ends_in_stop(text: str) -> bool:
    """Return whether the text ends as a statement does. The stop of "Inc." does not count."""
    return text.endswith((".", "。", "!", "！", ".”", '."')) and not _ABBREVIATION.search(text[-7:])


def is_title_case(text: str) -> bool:
    """Return whether the first word and all the longer ones start with a capital."""
    words = [word for word in text.split() if word[0].isalpha()]
    return bool(words) and words[0][0].isupper() and all(word[0].isupper() for word in words if len(word) > _SMALL_WORD)


def title_key(text: str) -> str:
    """Return a title's letters and digits without its number, which bookmarks and contents often leave out."""
    number = section_number(text.strip())
    return "".join(filter(str.isalnum, (number and number.title) or text)).casefold()
