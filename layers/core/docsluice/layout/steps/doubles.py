"""Text printed twice, a hair apart, to look bold or to cast a shadow."""

from docsluice.layout.page import Page, Word

_OFFSET = 0.15  # of the font's size


def drop_text_printed_twice(page: Page) -> None:
    kept: list[Word] = []
    # By text and by a coarse band of the page, so that each word meets few others.
    seen: dict[tuple[str, float], list[Word]] = {}
    for word in page.words:
        twins = seen.setdefault((word.text, word.top // 32), [])
        if not (twins and any(_covers(twin, word) for twin in twins[-50:])):
            twins.append(word)
            kept.append(word)
    page.words = kept


def _covers(a: Word, b: Word) -> bool:
    reach = _OFFSET * a.font.size
    return abs(a.top - b.top) < reach and abs(a.left - b.left) < min(reach, (a.right - a.left) / 2)
