"""The rules that turn a laid-out page into blocks, in the order they run. Each changes the page in place."""

from collections.abc import Callable

from docsluice.readers.pdf.characters import mend_characters
from docsluice.readers.pdf.page import PdfPage
from docsluice.readers.pdf.phrases import find_runs
from docsluice.readers.pdf.rules.code import mark_code
from docsluice.readers.pdf.rules.doubles import drop_text_printed_twice
from docsluice.readers.pdf.rules.figures import place_figures
from docsluice.readers.pdf.rules.footnotes import mark_footnotes
from docsluice.readers.pdf.rules.lines import split_into_lines
from docsluice.readers.pdf.rules.lists import mark_lists
from docsluice.readers.pdf.rules.order import mend_order
from docsluice.readers.pdf.rules.paragraphs import join_into_paragraphs
from docsluice.readers.pdf.rules.placing import place_words
from docsluice.readers.pdf.rules.seating import seat_values
from docsluice.readers.pdf.rules.strays import attach_strays
from docsluice.readers.pdf.rules.watermarks import set_watermarks_aside
from docsluice.readers.pdf.tables import mend_tables


def find_tables(page: PdfPage) -> None:
    page.regions = mend_tables(page)


# These come before the layout, because what they find decides whether the page needs one.
WORD_RULES: tuple[Callable[[PdfPage], None], ...] = (
    mend_characters,
    drop_text_printed_twice,
    set_watermarks_aside,
    find_runs,
    seat_values,
)

PAGE_RULES: tuple[Callable[[PdfPage], None], ...] = (
    place_words,
    find_tables,
    split_into_lines,
    attach_strays,
    mend_order,
    join_into_paragraphs,
    mark_code,
    mark_footnotes,
    mark_lists,
    place_figures,
)
