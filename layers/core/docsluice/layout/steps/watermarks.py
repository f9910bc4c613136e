"""Text set aslant across the page lies over everything and belongs to nothing."""

from collections import defaultdict

from docsluice.layout.page import Page, Word, bounds

_LARGE = 20  # points
_TILES = 3


def set_watermarks_aside(page: Page) -> None:
    """`page.watermarks` gets each wording once."""
    slanted = defaultdict(list)
    for word in page.words:
        if word.font.angle % 90:
            slanted[word.font.angle, word.font.size].append(word)
    for words in slanted.values():
        if words[0].font.size > _LARGE or _is_tiled(words, page):
            page.drop(words)
            text = "".join(" " * word.spaced + word.text for word in _first_tile(words)).strip()
            page.watermarks.append(Word(text, *bounds(words), words[0].font))


def _is_tiled(words: list[Word], page: Page) -> bool:
    """The slanting labels of a chart differ from each other, or stand in one row."""
    _, top, _, bottom = bounds(words)
    return len(words) >= _TILES * len({word.text for word in words}) and bottom - top > page.height / 2


def _first_tile(words: list[Word]) -> list[Word]:
    """Up to where the wording starts again. The page's edge may cut some tiles short."""
    texts = [word.text for word in words]
    again = (index for index in range(1, len(words)) if texts[index : index + 2] == texts[:2][: len(words) - index])
    first = words[: next(again, len(words))]
    return first + [word for word in {w.text: w for w in words}.values() if word.text not in texts[: len(first)]]
