"""Level tables side by side, as on a pay stub."""

from itertools import zip_longest

import pytest

from tests.layout.tables.making import drawn, only_table, tables_of, write_rows

PAY = (
    ("Earnings", "This period", "Year to date"),
    ("Regular", "320.00", "16,640.00"),
    ("Overtime", "15.00", "780.00"),
    ("Holiday", "80.00", "4,160.00"),
    ("Tuition", "37.43", "1,946.80"),
    ("Bonus", "50.00", "600.00"),
    ("Travel", "12.10", "145.20"),
    ("Meals", "8.00", "96.00"),
    ("Gross pay", "522.53", "24,368.00"),
)
TAX = (("Deductions", *PAY[0][1:]), ("Income tax", "40.60", "2,111.20"), ("Pension", "28.85", "1,500.20"))
LEAVE = (("Leave", "Taken", "Left"), ("Annual", "12.50", "14.50"), ("Sickness", "2.00", "8.00"))
NOTE = ("FROM THIS PAY PERIOD YOUR REGULAR", "HOURLY RATE HAS BEEN RAISED FROM", "$8.00 TO $10.00 AN HOUR.")
XS = [40, 130, 210, 310, 410, 490]


def level(left, right):
    return [one + other for one, other in zip_longest(left, right, fillvalue=("", "", ""))]


def rule_each_side(canvas):
    canvas.line(40, 696, 270, 696)
    canvas.line(310, 696, 550, 696)


@pytest.mark.parametrize(("right", "is_ruled"), [(TAX, False), (TAX, True), (LEAVE, True), (LEAVE, False)])
@pytest.mark.parametrize("by_rows", [True, False])
def test_two_tables_and_the_note_under_the_shorter_are_read_apart(right, is_ruled, by_rows):
    beside = [*right, ("", "", ""), ("", "", ""), *((line, "", "") for line in NOTE)]

    def draw(canvas):
        for rows, xs in [(level(PAY, beside), XS)] if by_rows else [(PAY, XS[:3]), (beside, XS[3:])]:
            write_rows(canvas, rows, xs, pitch=14)
        if is_ruled:
            rule_each_side(canvas)

    document = drawn(draw)
    assert [(table.rows, table.header_rows) for table in tables_of(document)] == [(PAY, 1), (right, 1)]
    assert [block.text for block in document.blocks if not block.table] == [" ".join(NOTE)]


def test_tables_of_one_length_are_told_apart_by_their_repeated_headings():
    document = drawn(lambda canvas: write_rows(canvas, level(PAY[:3], TAX), XS))
    assert [table.rows for table in tables_of(document)] == [PAY[:3], TAX]


def test_a_note_to_the_right_of_both_tables_is_a_paragraph():
    note = ("Your hourly rate has been raised", "from this pay period, and the new", "rate is shown on the left.")

    def draw(canvas):
        canvas.setFont("Helvetica", 8)
        rows = [(*row, line) for row, line in zip_longest(level(PAY, TAX), ("", *note), fillvalue="")]
        write_rows(canvas, rows, [30, 90, 150, 230, 300, 360, 440], pitch=11)

    document = drawn(draw)
    assert [table.rows for table in tables_of(document)] == [PAY, TAX]
    assert [block.text for block in document.blocks if not block.table] == [" ".join(note)]


def test_one_table_may_have_words_between_its_figures_and_rows_left_unfilled():
    rows = tuple(level(PAY, [("Paid by", "Fee", "Net"), *LEAVE[1:]]))
    assert only_table(drawn(lambda canvas: write_rows(canvas, rows, XS))).rows == rows


def test_a_section_name_under_a_column_of_figures_is_no_new_header():
    def draw(canvas):
        rows = [("Earnings", "Rate", *PAY[0][1:]), *((label, "10.00", *sums) for label, *sums in PAY[1:4])]
        write_rows(canvas, rows, [40, 120, 260, 340], pitch=14)
        write_rows(canvas, [("", *row) for row in TAX[1:]], [40, 120, 260, 340], top=616, pitch=14)
        canvas.setFont("Helvetica-Bold", 10)
        write_rows(canvas, [("Deductions", "Statutory")], [40, 120], top=630)

    found = only_table(drawn(draw))
    assert (found.rows[0][-1], found.rows[-1][-1]) == ("Year to date", "1,500.20")
