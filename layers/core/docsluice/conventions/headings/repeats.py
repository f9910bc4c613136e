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
        if not (upper.declared_level or upper.is_given or upper.number or upper.is_listed)
    ]
    counts = Counter(upper.text for upper, lower in stacked if upper.style == lower.style)
    for upper, lower in stacked:
        if lower.appearance.size > limit.LARGER * upper.appearance.size:
            upper.refuse("set over a larger heading")
        elif counts[upper.text] >= limit.MIN_REPEATS:
            upper.refuse("repeated over several headings")
