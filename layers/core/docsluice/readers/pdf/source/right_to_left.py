"""Arabic and Hebrew words, built from where each letter stands: files draw them in any order."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from unicodedata import category

from docsluice.layout.page import Word
from docsluice.layout.text import rows_of
from docsluice.markup.scripts import RIGHT_TO_LEFT

_LAM = "ل"
_ALEFS = "اأإآ"
_TOUCHING = 0.15  # of the font's size
_SIGN_REACH = 8  # letters


def words_from_letters(letters: Iterable[Word]) -> list[Word]:
    """Return words, from left to right and row by row. Each is spelled in reading order and runs one way."""
    words: list[Word] = []
    for row in rows_of(_glyphs(letters)):
        words.append(row[0])
        for glyph in row[1:]:
            word = words[-1]
            direction = _direction(glyph.text)
            touches = glyph.left - word.right < _TOUCHING * glyph.font.size
            if touches and direction and direction == _direction(word.text):
                text = glyph.text + word.text if direction < 0 else word.text + glyph.text
                words[-1] = word._replace(text=text, right=max(word.right, glyph.right))
            else:
                words.append(glyph)
    return words


def _glyphs(letters: Iterable[Word]) -> Iterator[Word]:
    """Return the letters, with those of a ligature joined, and each vowel sign joined to the letter under it."""
    glyphs: list[Word] = []
    for _, group in groupby(letters, key=lambda letter: letter.box):
        first, *others = group
        text = first.text + "".join(letter.text for letter in others)
        # PDFium reverses a line to put it in reading order, and with it the letters inside a ligature.
        if others and RIGHT_TO_LEFT.match(text) and not (text[0] == _LAM and text[-1] in _ALEFS):
            text = text[::-1]
        glyphs.append(first._replace(text=text, spaced=False))
    signs = [index for index, glyph in enumerate(glyphs) if category(glyph.text[0]) == "Mn"]
    for index in signs:
        sign = glyphs[index]
        nearby = range(max(index - _SIGN_REACH, 0), min(index + _SIGN_REACH + 1, len(glyphs)))
        if bases := [other for other in nearby if glyphs[other].text[:1].isalpha()]:
            base = min(bases, key=lambda other: abs(glyphs[other].x - sign.x) + abs(glyphs[other].y - sign.y))
            glyphs[base] = glyphs[base]._replace(text=glyphs[base].text + sign.text)
            glyphs[index] = sign._replace(text="")
    return (glyph for glyph in glyphs if glyph.text)


def _direction(text: str) -> int:
    """Return -1 for leftward, 1 for rightward, and 0 for punctuation, which follows its neighbours."""
    return -1 if RIGHT_TO_LEFT.match(text) else int(text[0].isalnum())
