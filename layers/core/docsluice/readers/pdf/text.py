"""Words as text."""

from collections.abc import Iterable

from docsluice.markup.inline import escape
from docsluice.readers.pdf.page import Word


def rows_of(words: Iterable[Word]) -> list[list[Word]]:
    """Sort words into rows from the top down, each from left to right."""
    rows: list[list[Word]] = []
    floor = 0.0
    for word in sorted(words, key=lambda word: word.top + word.bottom):
        if rows and word.top + 0.4 * (word.bottom - word.top) < floor:
            rows[-1].append(word)
        else:
            rows.append([word])
            floor = word.bottom
    return [sorted(row, key=lambda word: word.left) for row in rows]


def text_of(words: Iterable[Word], emphasis: bool = True) -> str:
    """Inline Markdown for words in any order, such as a cell's, with wrapped lines joined."""
    return escape(" ".join(word.text for row in rows_of(words) for word in row))
