"""The rules that need the whole document, in the order they run. Each changes the drafts in place."""

from collections.abc import Callable

from docsluice.readers.pdf.drafts import Draft
from docsluice.readers.pdf.whole.continuations import mark_continuations
from docsluice.readers.pdf.whole.furniture import mark_furniture
from docsluice.readers.pdf.whole.headings import mark_headings
from docsluice.readers.pdf.whole.hyphens import settle_hyphens
from docsluice.readers.pdf.whole.levels import assign_levels
from docsluice.readers.pdf.whole.nesting import nest_lists
from docsluice.readers.pdf.whole.note_labels import make_note_labels_unique

DOCUMENT_RULES: tuple[Callable[[list[Draft]], None], ...] = (
    mark_furniture,
    mark_headings,
    assign_levels,
    mark_continuations,
    nest_lists,
    settle_hyphens,
    make_note_labels_unique,
)
