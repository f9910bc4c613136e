"""Hold what a page's blocks say to PDFium's own text."""

from collections import Counter
from dataclasses import dataclass, field

from docsluice.layout.drafts import Draft
from docsluice.layout.page import Page
from docsluice.model import Locator
from docsluice.reading import Reading

_MIN_KEPT = 0.995


@dataclass
class Audit:
    """Counts letters and digits."""

    reading: Reading = field(repr=False)
    total: int = 0
    lost: int = 0

    def check(self, page: Page, drafts: list[Draft]) -> None:
        source = Counter("".join([word.text for word in page.words]))
        cells = [cell for draft in drafts if draft.table for row in draft.table.rows for cell in row]
        kept = Counter("".join([*cells, *(draft.text for draft in drafts if draft.kind != "figure")]))
        total, lost = _letters(source) + page.unreadable, _letters(source - kept) + page.unreadable
        self.total += total
        self.lost += lost
        if lost > (1 - _MIN_KEPT) * total:
            message = f"{lost:,} of the {total:,} letters and digits on page {page.number} were lost or garbled."
            self.reading.warn("text_lost", message, Locator(page=page.number))

    @property
    def share_kept(self) -> float:
        return round(1 - self.lost / self.total, 4) if self.total else 1.0


def _letters(characters: Counter[str]) -> int:
    return sum(count for character, count in characters.items() if character.isalnum())
