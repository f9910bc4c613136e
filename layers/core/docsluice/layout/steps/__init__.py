"""The steps that turn a page's words into regions, in the order they run. Each changes the page in place."""

from collections.abc import Callable

from docsluice.layout.characters import mend_characters
from docsluice.layout.page import Page
from docsluice.layout.phrases import find_runs
from docsluice.layout.steps.code import mark_code
from docsluice.layout.steps.figures import find_drawings, mark_captions, place_figures
from docsluice.layout.steps.footnotes import mark_footnotes
from docsluice.layout.steps.line_numbers import set_line_numbers_aside
from docsluice.layout.steps.lines import split_into_phrases
from docsluice.layout.steps.lists import mark_lists
from docsluice.layout.steps.order import put_in_order, untangle_columns
from docsluice.layout.steps.overprints import drop_text_printed_twice, set_watermarks_aside
from docsluice.layout.steps.paragraphs import join_into_paragraphs
from docsluice.layout.steps.strays import attach_strays
from docsluice.layout.tables import find_tables

PAGE_STEPS: tuple[Callable[[Page], None], ...] = (
    mend_characters,
    drop_text_printed_twice,
    set_watermarks_aside,
    set_line_numbers_aside,
    find_runs,
    untangle_columns,
    find_tables,
    split_into_phrases,
    attach_strays,
    find_drawings,
    put_in_order,
    join_into_paragraphs,
    mark_code,
    mark_footnotes,
    mark_lists,
    mark_captions,
    place_figures,
)
