"""Lines that are set as headings but open no section of their own."""

from collections import Counter
from itertools import pairwise

from docsluice.conventions.headings import tolerances as limit
from docsluice.conventions.headings.paragraph import Paragraph


def refuse_repeats(paragraphs: list[Paragraph]) -> None:
    """Refuse a line over a larger heading, and one that stands over many, such as the company's name."""
    stacked = [
        (upper, lower)
        for upper, lower in pairwise(paragraphs)
        if upper.is_heading and lower.is_heading and upper.page == lower.page
        if not (upper.declared_level or upper.is_given or upper.number)
    ]
    overs = Counter(
        text
        for text, _ in {(upper.text, lower.text) for upper, lower in stacked if _may_be_name(upper, lower, paragraphs)}
    )
    unders = Counter(text for _, text in {(upper.text, lower.text) for upper, lower in stacked if lower.stands_alone})
    for upper, lower in stacked:
        if lower.appearance.size > limit.LARGER * upper.appearance.size and not upper.is_listed:
            upper.refuse("set over a larger heading")
        elif overs[upper.text] >= limit.MIN_REPEATS and not upper.is_listed:
            upper.refuse("repeated over several headings")
        elif unders[lower.text] >= limit.MIN_REPEATS:
            lower.refuse("repeated under the titles of several tables")


def _may_be_name(upper: Paragraph, lower: Paragraph, paragraphs: list[Paragraph]) -> bool:
    return upper.style == lower.style or (upper.stands_alone and paragraphs[upper.index - 1].page < upper.page)
