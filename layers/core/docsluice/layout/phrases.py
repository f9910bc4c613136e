"""What the order in which a file draws its words says about them."""

from itertools import pairwise
from statistics import median

from docsluice.layout import tolerances
from docsluice.layout.page import Page, Run, Word, bounds
from docsluice.layout.text import laid_level

Phrase = list[Word]

# In font sizes.
_WIDEST_SPACE = 1.0  # less than the gap between two columns
_WIDEST_PITCH = 2.2
_WIDEST_STRETCH = 4


def find_runs(page: Page) -> None:
    """Group the words into phrases, and phrases that are drawn one under the other into runs."""
    page.widest_space = _widest_space(page.words)
    # Without a drawing order, a line that follows another to its right is as likely to be in the next column.
    lines = [page.words] if page.has_drawing_order else _given_lines(page.words)
    page.runs = runs_of([phrase for words in lines for phrase in phrases(words, page.widest_space)])


def _given_lines(words: list[Word]) -> list[list[Word]]:
    cuts = [
        index
        for index, (before, word) in enumerate(pairwise(words), 1)
        if word.top != before.top and abs(word.left - before.right) > tolerances.NARROWEST_GUTTER * word.font.size
    ]
    return [words[start:end] for start, end in pairwise([0, *cuts, len(words)])]


def runs_of(phrases: list[Phrase]) -> list[Run]:
    groups: list[list[Phrase]] = []
    for phrase in phrases:
        if groups and _is_under(phrase, groups[-1][-1]):
            groups[-1].append(phrase)
        else:
            groups.append([phrase])
    return [Run(group, bounds([word for phrase in group for word in (phrase[0], phrase[-1])])) for group in groups]


def _widest_space(words: list[Word]) -> float:
    """Typed and justified text, as in the text layer of an old scan, has spaces as wide as other pages' gutters."""
    gaps = [
        (b.left - a.right) / b.font.size
        for a, b in pairwise(words[:120])
        if -3 < a.top - b.top < 3 and a.text.islower() and b.text.islower()
    ]
    usual = median(gaps) if len(gaps) > 10 else 0
    return min(5 * usual, 4) if usual > 0.55 else _WIDEST_SPACE


def phrases(words: list[Word], widest_space: float) -> list[Phrase]:
    """Cut the words wherever the next does not carry on along the same line. `widest_space` is in font sizes."""
    cuts = [0]
    level = [laid_level(word) if word.font.angle else word for word in words]
    for index, (before, word) in enumerate(pairwise(level), 1):
        gap, size = word.left - before.right, word.font.size
        if word.top == before.top and -1 <= gap < widest_space * size:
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
            and (_level_with(word, before) or _level_with(word, level[cuts[-1]]))
        ):
            cuts.append(index)
    return _bridged([words[start:end] for start, end in pairwise([*cuts, len(words)])]) if words else []


def _is_justified(words: list[Word], gap: float) -> bool:
    """A justified line stretches all its spaces alike."""
    return sum(abs(word.left - before.right - gap) < 0.1 * gap for before, word in pairwise(words)) > 1


def _bridged(parts: list[Phrase]) -> list[Phrase]:
    """A wide space is no gutter if the line above or below runs across it."""
    joined = parts[:1]
    for index, part in enumerate(parts[1:], 1):
        before, word = joined[-1][-1], part[0]
        size = word.font.size
        if 0 < word.left - before.right < _WIDEST_STRETCH * size and abs(word.top - before.top) < 0.2 * size:
            spanning = [
                other
                for other in (*joined[-2:-1], *parts[index + 1 : index + 2])
                if other[0].left < before.right and other[-1].right > word.left
            ]
            if any(_is_under(part, other) or _is_under(other, part) for other in spanning):
                joined[-1] += part
                continue
        joined.append(part)
    return joined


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
