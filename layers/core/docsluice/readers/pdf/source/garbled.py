"""Fonts whose text is nonsense, because the file does not say what their glyphs mean."""

import re
from collections import defaultdict

from docsluice.layout.page import Word

_UNREADABLE = re.compile("[\x00-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_LETTERS = re.compile("[a-zA-ZÀ-ÿ]")
_VOWELS = re.compile("(?i)[aeiouyà-åè-ïò-öù-ü]")
_FIGURES = re.compile(r"[\d.,]")
_MIN_CHARACTERS = 20
_MIN_WORD_LENGTH = 2.5  # bullets, icons and the signs of mathematics stand alone


def garbled_words(words: list[Word]) -> list[Word]:
    has_unreadable = bool(_UNREADABLE.search("".join([word.text for word in words])))
    by_font = defaultdict(list)
    for word in words:
        if has_unreadable or word.font.unmapped:
            by_font[word.font.name, word.font.unmapped].append(word)
    return [word for its_words in by_font.values() if _is_nonsense(its_words) for word in its_words]


def _is_nonsense(words: list[Word]) -> bool:
    text = "".join([word.text for word in words])
    if len(text) < max(_MIN_CHARACTERS, _MIN_WORD_LENGTH * len(words)) or len(set(text)) < 6:
        return False
    if len(_UNREADABLE.findall(text)) > 0.3 * len(text):
        return True
    # With no Unicode map, PDFium gives the font's own codes. Many old fonts use ASCII, and then the text has vowels.
    letters, figures = len(_LETTERS.findall(text)), len(_FIGURES.findall(text))
    is_prose = letters + figures > 0.75 * len(text) and len(_VOWELS.findall(text)) > 0.27 * letters
    return words[0].font.unmapped and not is_prose and figures < 0.6 * len(text)
