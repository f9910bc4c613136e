import pytest
from reportlab.platypus import PageBreak

from tests.layout.tables.making import LOOKS, PROSE, flowed, only_table, prose, table, tables_of

HEADER = ("Company", "Town", "Staff")
BODY = tuple((f"Firm {number}", ("York", "Leeds", "Hull")[number % 3], str(number * 7)) for number in range(90))


def furniture(canvas, document):
    canvas.drawString(72, 805, "Notices of closure")
    canvas.drawString(280, 35, f"Page {document.page}")


@pytest.mark.parametrize("repeats", [0, 1])
@pytest.mark.parametrize("look", ["grid", "rules across", "zebra", "unruled"])
def test_a_long_table_is_one_table(look, repeats):
    long = table((HEADER, *BODY), LOOKS[look], [140, 120, 80], repeatRows=repeats)
    found = only_table(flowed(long, onFirstPage=furniture, onLaterPages=furniture))
    assert (found.rows, found.header_rows) == ((HEADER, *BODY), 1)
    assert (found.row_pages[0], found.row_pages[45], found.row_pages[-1]) == (1, 2, 3)
    assert len(found.cell_boxes) == len(found.rows)


def test_a_table_of_words_goes_on_without_its_header():
    rows = tuple(row[:2] for row in (HEADER, *BODY[:50]))
    assert only_table(flowed(table(rows, widths=[140, 120]))).rows == rows


def test_a_last_row_alone_on_its_page_is_still_a_row():
    rows = (HEADER, *BODY[:38])
    found = only_table(flowed(table(rows, widths=[140, 120, 80])))
    assert (found.rows, found.row_pages[-2:]) == (rows, (1, 2))


def test_a_table_with_its_own_header_is_another_table():
    first, second = (HEADER, *BODY[:36]), (("Supplier", "Port", "Ships"), *BODY[:3])
    document = flowed(table(first, widths=[140, 120, 80]), PageBreak(), table(second, widths=[140, 120, 80]))
    assert [found.rows for found in tables_of(document)] == [first, second]


# With 12 rows, the rest of the last is alone on its page.
@pytest.mark.parametrize(
    ("length", "look", "repeats"),
    [(16, "grid", 0), (16, "rules across", 0), (16, "rules across", 1), (16, "zebra", 0), (12, "grid", 0)],
)
def test_a_row_that_the_page_break_cuts_is_one_row(length, look, repeats):
    rows = (("Item", "Minute", "Owner"), *((f"A{number}", PROSE, "Ann") for number in range(length)))
    long = table(rows, LOOKS[look], [50, 240, 60], repeatRows=repeats, splitInRow=1, splitByRow=0)
    assert only_table(flowed(prose(), long)).rows == rows


def test_a_piece_may_start_with_a_row_that_has_only_its_label():
    rows = (HEADER, *BODY[:37], ("Others", "", ""), *BODY[37:40])
    found = only_table(flowed(table(rows, widths=[140, 120, 80])))
    assert (found.rows, found.row_pages[37:39]) == (rows, (1, 2))
