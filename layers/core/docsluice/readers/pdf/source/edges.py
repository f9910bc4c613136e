"""Only what shows within the page's edges is read."""

from docsluice.geometry import Box, intersection
from docsluice.layout.page import Page, Word, bounds

_FAR = 20_000  # points; the largest page that PDF allows is 14,400


def keep_shown_words(page: Page, words: list[Word]) -> None:
    page.has_extreme_coordinates = max(page.width, page.height, *map(abs, bounds(words) if words else ())) > _FAR
    width, height = page.width, page.height
    page.words = [word for word in words if not word.text.isspace() and _shows(word, width, height)]
    if page.has_extreme_coordinates:
        page.words = [_trimmed(word, page) for word in page.words if word.font.size < _FAR]


def _shows(word: Word, width: float, height: float) -> bool:
    if word.font.invisible:  # Acrobat leaves invisible alphabets that run off the page
        return 0 < word.x < width and 0 < word.y < height
    return word.right > 0 and word.bottom > 0 and word.left < width and word.top < height


def _trimmed(word: Word, page: Page) -> Word:
    left, top, right, bottom = intersection(word.box, Box(0, 0, page.width, page.height))
    return word._replace(left=left, top=top, right=right, bottom=bottom)
