from io import BytesIO
from zipfile import ZipFile

import pytest

from tests.readers.word.build import NEW_PAGE, cell, docx, p, prop, read, row, table
from tests.support import convert

TYPED = '<w:r><w:br w:type="page"/></w:r>'


def section(start):
    return f"<w:sectPr>{prop('type', start)}</w:sectPr>"


@pytest.mark.parametrize(
    ("body", "pages"),
    [
        ([p("a", TYPED), p("b")], [None, None]),
        ([p("a"), p(NEW_PAGE, "b"), p("c", NEW_PAGE, "d"), p("e")], [1, 2, 2, 3]),
        ([p("a"), p(TYPED), p(NEW_PAGE, "b"), p(NEW_PAGE, "c")], [1, 2, 3]),
        ([p("a", TYPED), p(), p("b"), p(NEW_PAGE, "c")], [1, 2, 3]),
        ([p("a", TYPED), p(NEW_PAGE, TYPED), p(NEW_PAGE, "b")], [1, 3]),
        ([p("a"), p(NEW_PAGE, "b", props=prop("pageBreakBefore")), p("c", props=prop("pageBreakBefore"))], [1, 2, 3]),
        ([p("a", props=section("continuous")), p("b"), p(NEW_PAGE, "c"), section("nextPage")], [1, 2, 3]),
        ([p("a", props=section("nextPage")), p("b"), p(NEW_PAGE, "c"), section("continuous")], [1, 1, 2]),
        ([p("a", f"<w:del>{NEW_PAGE}</w:del>"), p("b")], [1, 2]),
    ],
)
def test_blocks_carry_the_page_that_they_start_on(body, pages):
    assert [block.locator.page for block in read(*body).blocks] == pages


def test_a_break_marked_in_several_cells_counts_once():
    starts, cut = cell(p(NEW_PAGE, "top")), cell(p("above", NEW_PAGE, "below"))
    rows = row("a", "b"), row(starts, starts), row(cut, cut), row(starts, "c"), row(starts, "d")
    first, found, last = read(p("Before"), table(*rows), p("After")).blocks
    assert found.table.row_pages == (1, 2, 2, 3, 4)
    assert [block.locator.page for block in (first, found, last)] == [1, 1, 4]


def test_pages_end_where_words_marks_stop():
    unmarked = [p("word " * 400) for _ in range(20)]
    document = read(p("a"), p(NEW_PAGE, "b"), p(NEW_PAGE, "c"), *unmarked, p(NEW_PAGE, "d"))
    assert [block.locator.page for block in document.blocks] == [1, 2, *[None] * 22]


@pytest.mark.parametrize(("stated", "pages"), [(3, [1, 2, 3]), (4, [1, 2, 3]), (2, [1, 2, None]), (9, [None] * 3)])
def test_pages_are_held_to_words_own_total(stated, pages):
    packed = BytesIO(docx(p("a"), p(NEW_PAGE, "b"), p(NEW_PAGE, "c")))
    with ZipFile(packed, "a") as archive:
        archive.writestr("docProps/app.xml", f"<Properties><Pages>{stated}</Pages></Properties>")
    assert [block.locator.page for block in convert(packed.getvalue(), "a.docx").document.blocks] == pages
