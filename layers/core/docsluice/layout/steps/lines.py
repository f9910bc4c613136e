"""Make each line of text a region. The layout's own paragraphs run into each other, and across columns."""

from itertools import pairwise

from docsluice.layout.markers import NUMBERED
from docsluice.layout.page import Page, Region, Word, bounds
from docsluice.layout.phrases import phrases
from docsluice.layout.steps.columns import columns_of
from docsluice.layout.text import laid_level, line_of, rows_of

Phrases = dict[Word, list[Word]]
"""Each phrase under a stand-in: a word with the box of the whole, and the baseline of its main words."""


def split_into_lines(page: Page) -> None:
    regions = []
    for region in page.regions:
        if region.table:
            regions.append(region)
            continue
        found: Phrases = {}
        for phrase in phrases(region.words, page.widest_space):
            found.setdefault(_stand_in(phrase), []).extend(phrase)
        for column in columns_of(list(found)):
            for row in rows_of(column):
                words = [word for stand_in in row for word in found[stand_in]]
                if len(row) > 1 and _interleave(row):
                    words = _merged(words)
                if len(row) > 1 and _is_heading_and_remark(row[0], row[-2], row[-1]):
                    remark = found[row[-1]]
                    regions += [line_region(words[: -len(remark)]), line_region(remark)]
                else:
                    regions.append(line_region(words))
    page.regions = regions


def line_region(words: list[Word]) -> Region:
    line = line_of(words)
    return Region("paragraph", bounds(words), line.words, lines=[line])


def _stand_in(phrase: list[Word]) -> Word:
    main = max(phrase[:4], key=lambda word: word.font.size)
    if main.font.angle:
        return Word(main.text, *bounds(phrase), main.font)
    return Word(main.text, phrase[0].left, main.top, phrase[-1].right, main.bottom, main.font)


def _merged(words: list[Word]) -> list[Word]:
    """From left to right, unless they are two texts printed over each other."""
    merged = sorted(words, key=lambda word: laid_level(word).left)
    level = [laid_level(word) for word in merged]
    collisions = sum(word.left < before.right - word.font.size for before, word in pairwise(level))
    return words if collisions > len(words) / 5 else merged


def _is_heading_and_remark(first: Word, before: Word, last: Word) -> bool:
    """A numbered heading may share its line with the unit of the table under it, and a masthead with its date."""
    if last.left - before.right < 8 * last.font.size:
        return False
    if before.font.size > 1.7 * last.font.size and not last.text.isdecimal():
        return True
    is_remark = before.font.bold and not last.font.bold and last.text[0].isalpha()
    return is_remark and (first.text[0].isdigit() or bool(NUMBERED.match(first.text)))


def _interleave(row: list[Word]) -> bool:
    """Whether a phrase stands inside another, as when a file draws all the Latin words of a line last."""
    return any(word.left < before.right - word.font.size for before, word in pairwise(row))
