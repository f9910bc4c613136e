import pytest

from docsluice.geometry import Box
from docsluice.model import Block, Locator, Table
from docsluice.passes.unclear_tables import unclear_table_warnings

PLACE = Locator(page=7, bbox=Box(50, 100, 500, 300))
HEADER, ROW = ("", "2024", "2023"), ("Cash", "$ 1,200", "(3,400)")


def table(*rows, header_rows=1, locator=PLACE):
    return Block(kind="table", table=Table(rows=rows, header_rows=header_rows), locator=locator)


def paragraph(text):
    return Block(kind="paragraph", text=text, locator=PLACE)


@pytest.mark.parametrize(
    ("blocks", "fault"),
    [
        ([table(ROW, ROW, ROW, header_rows=0)], "have no header"),
        ([table(HEADER[1:], *[ROW[1:]] * 3)], "have no labels"),
        ([table(HEADER[:2], *[("Cash", "1,200 3,400")] * 3)], "ran together"),
        ([paragraph("Cash and deposits $ 1,200 3,400")] * 3, "read as text"),
        ([paragraph("Discount"), *[paragraph("10% 5% 5%")] * 3], "stands alone"),
    ],
)
def test_a_fault_is_named_with_its_place(blocks, fault):
    (warning,) = unclear_table_warnings(blocks)
    assert fault in warning.message and "page 7" in warning.message
    assert warning.locator == PLACE


@pytest.mark.parametrize(
    "blocks",
    [
        [table(HEADER, ROW, ROW, ROW)],
        [table(*[ROW[:2]] * 5, header_rows=0)],
        [table(("Height", "Weight"), *[("1.82", "77.50")] * 5)],
        [table(("Trait", "Mean (SD)"), *[("Age", "41.5 (3.2)")] * 5)],
        [table(ROW, ROW, ROW, header_rows=0, locator=Locator(sheet="Data"))],
        [paragraph("Sales rose from 1,200 to 3,400")] * 4,
    ],
)
def test_what_can_be_read_gets_no_warning(blocks):
    assert not list(unclear_table_warnings(blocks))
