import pytest

from tests.readers.word.build import NEW_PAGE, cell, p, prop, read, row, table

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
