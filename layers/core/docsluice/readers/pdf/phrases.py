"""What the order in which a file draws its words says about them."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from docsluice.readers.pdf.page import Word
from docsluice.readers.pdf.text import laid_level

Phrase = list[Word]

# In font sizes.
_WIDEST_PITCH = 2.2
_WIDEST_STRETCH = 3


def phrases(words: list[Word], widest_space: float) -> Iterator[Phrase]:
    """Cut the words wherever the next does not carry on along the same line. `widest_space` is in font sizes."""
    start = 0
    level = [laid_level(word) if word.font.angle else word for word in words]
    for index, (before, word) in enumerate(pairwise(level), 1):
        gap, size = word.left - before.right, word.font.size
        if word.top == before.top and 0 <= gap < widest_space * size:
            continue
        size = max(size, before.font.size)
        # Typists put two spaces after a full stop.
        reach = widest_space * size * (2 if widest_space > 1 and before.text[-1] == "." else 1)
        is_near = -size < gap < reach or (
            0 < gap < _WIDEST_STRETCH * size and _is_justified(level[max(index - 2, 0) : index + 2], gap)
        )
        if not (
            is_near
            and word.font.angle == before.font.angle
            and (_level_with(word, before) or _level_with(word, level[start]))
        ):
            yield words[start:index]
            start = index
    if words:
        yield words[start:]


def _is_justified(words: list[Word], gap: float) -> bool:
    """A justified line stretches all its spaces alike."""
    return sum(abs(word.left - before.right - gap) < 0.1 * gap for before, word in pairwise(words)) > 1


def runs(phrases: Iterable[Phrase]) -> Iterator[list[Phrase]]:
    """Group phrases that each stand right under the one before, as the lines of a paragraph do."""
    run: list[Phrase] = []
    for phrase in phrases:
        if run and not _is_under(phrase, run[-1]):
            yield run
            run = []
        run.append(phrase)
    if run:
        yield run


def _is_under(phrase: Phrase, above: Phrase) -> bool:
    word, over = phrase[len(phrase) // 2], above[len(above) // 2]
    size = word.font.size
    return (
        0.7 * size < word.top - over.top < _WIDEST_PITCH * size
        and abs(size - over.font.size) < 0.2 * size
        and phrase[0].left < above[-1].right
        and above[0].left < phrase[-1].right
    )


def _level_with(a: Word, b: Word) -> bool:
    """Loose enough for a superscript, but not for a drop capital."""
    small, large = sorted((a.bottom - a.top, b.bottom - b.top))
    return min(a.bottom, b.bottom) - max(a.top, b.top) > 0.35 * small and large < 2.5 * small
