"""Page numbers, from the marks that Word leaves where pages began when it last laid the file out."""

from dataclasses import dataclass, field
from itertools import pairwise

from docsluice.model import Locator
from docsluice.readers.office.xml import Element, W, attribute
from docsluice.readers.word.properties import VAL

RENDERED_BREAK = f"{W}lastRenderedPageBreak"


@dataclass(slots=True)
class Pages:
    """The page that the reading has reached. Unless `counting`, it stays where it is."""

    locator: Locator = field(default_factory=Locator)
    counting: bool = False
    page_ending_sections: frozenset[Element] = frozenset()
    at_top: bool = True
    """Nothing stands on the page yet, not even an empty paragraph."""
    blank: bool = True
    """No text has come since a typed break. Word usually marks that break too, and it must not count twice."""

    def rendered_break(self) -> None:
        if not self.blank:
            self._turn()
        self.blank = False

    def typed_break(self) -> None:
        self._turn()
        self.at_top = self.blank = True

    def start_page(self) -> None:
        if not self.at_top:
            self.typed_break()

    def _turn(self) -> None:
        if self.counting:
            self.locator = Locator(page=(self.locator.page or 0) + 1)


def pages_of(body: Element) -> Pages:
    """Without Word's marks there are no page numbers: typed breaks alone would give wrong ones."""
    if next(body.iter(RENDERED_BREAK), None) is None:
        return Pages()
    # A section's properties stand at its end, but say how it starts.
    ending = frozenset(
        section
        for section, following in pairwise(sections_of(body))
        if attribute(following, f"{W}type", VAL) not in ("continuous", "nextColumn")
    )
    return Pages(Locator(page=1), counting=True, page_ending_sections=ending)


def sections_of(body: Element) -> list[Element]:
    return [found for found in body.iter(f"{W}sectPr") if next(found.iterancestors(f"{W}sectPrChange"), None) is None]
