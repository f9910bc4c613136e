"""What the steps for pictures and for drawings share: grouping marks, and setting them aside."""

from collections.abc import Iterable
from typing import TypeVar

from docsluice.geometry import Box, holds
from docsluice.layout import tolerances
from docsluice.layout.page import Page, Picture, Shape, Word
from docsluice.layout.trace import note

Mark = TypeVar("Mark", bound=Shape | Picture)

_MAX_OPEN_CLUSTERS = 60


def clusters(marks: Iterable[Mark], gap: float) -> list[tuple[Box, list[Mark]]]:
    """Group the marks that lie within `gap` of each other, in one sweep down the page."""
    closed: list[tuple[Box, list[Mark]]] = []
    reachable: list[tuple[Box, list[Mark]]] = []
    for mark in sorted(marks, key=lambda mark: mark.box.top):
        (left, top, right, bottom), members = mark.box, [mark]
        apart: list[tuple[Box, list[Mark]]] = []
        for cluster in reachable:
            box, others = cluster
            if box.bottom + gap <= mark.box.top:
                closed.append(cluster)
            elif box.left - gap < right and left < box.right + gap:
                left, top = min(left, box.left), min(top, box.top)
                right, bottom = max(right, box.right), max(bottom, box.bottom)
                members, others = (members, others) if len(members) > len(others) else (others, members)
                members += others
            else:
                apart.append(cluster)
        closed += apart[:-_MAX_OPEN_CLUSTERS]
        reachable = [*apart[-_MAX_OPEN_CLUSTERS:], (Box(left, top, right, bottom), members)]
    return closed + reachable


def words_on(box: Box, page: Page) -> list[Word]:
    left, top, right, bottom = box
    near = [
        word
        for word in page.words
        if word.top < bottom and word.bottom > top and word.left < right and word.right > left
    ]
    return [word for word in near if holds(box, word.x, word.y)]


def is_in_margin(box: Box, page: Page, slack: float) -> bool:
    margin = tolerances.MARGIN * page.height + slack
    return box.bottom < margin or box.top > page.height - margin


def decorate(page: Page, box: Box, what: str) -> None:
    """Record that what is drawn in the box is left out on purpose."""
    note(box, "decoration: %s", what)
    page.decoration.append(box)
