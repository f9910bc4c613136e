"""The rules that need the whole document, in the order they run. Each changes the drafts in place."""

from collections.abc import Callable

from docsluice.layout.document.continuations import mark_continuations
from docsluice.layout.document.furniture import mark_furniture
from docsluice.layout.document.headings import mark_headings
from docsluice.layout.document.hyphens import settle_hyphens
from docsluice.layout.document.levels import assign_levels
from docsluice.layout.document.nesting import nest_lists
from docsluice.layout.document.note_labels import make_note_labels_unique
from docsluice.layout.drafts import Draft

DOCUMENT_STEPS: tuple[Callable[[list[Draft]], None], ...] = (
    mark_furniture,
    mark_headings,
    assign_levels,
    mark_continuations,
    nest_lists,
    settle_hyphens,
    make_note_labels_unique,
)
