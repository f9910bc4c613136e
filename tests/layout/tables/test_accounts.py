"""Financial statements: groups of rows under titles, with rules only around the totals."""

import pytest

from tests.layout.tables.making import drawn, only_table, write_rows

XS = [100, 330, 420]
HEADER = ("Item", "2024", "2023")
TITLE = ("Current assets", "", "")
CASH, STOCK, TOTAL = ("Cash", "44,140.10", "376.69"), ("Stock", "(803.51)", "-"), ("Total", "43,336.59", "376.69")


def write(canvas, rows, top=700):
    for number, row in enumerate(rows):
        canvas.setFont("Helvetica-Bold" if row in (HEADER, TITLE, TOTAL) else "Helvetica", 10)
        write_rows(canvas, [row], XS, top - 16 * number)


def rule_above(canvas, *numbers, left=95):
    canvas.lines([(left, 712 - 16 * number, 480, 712 - 16 * number) for number in numbers])


def test_labels_stay_with_figures_that_are_ruled_only_at_the_total():
    rows = (HEADER, CASH, STOCK, CASH, TOTAL)

    def draw(canvas):
        write(canvas, rows)
        rule_above(canvas, 4, 5, left=325)

    assert only_table(drawn(draw)).rows == rows


@pytest.mark.parametrize("group", [(TITLE, CASH), (CASH, STOCK), (TITLE, CASH, STOCK)])
def test_a_few_rows_between_two_rules_stay_apart(group):
    rows = (HEADER, CASH, TOTAL, *group, TOTAL)

    def draw(canvas):
        write(canvas, rows)
        rule_above(canvas, 0, 1, 2, 3, len(rows) - 1, len(rows))

    assert only_table(drawn(draw)).rows == rows


def test_a_title_with_room_above_it_does_not_end_the_table():
    upper, lower = (HEADER, CASH, STOCK, TOTAL), (TITLE, CASH, STOCK, CASH, STOCK, TOTAL)

    def draw(canvas):
        write(canvas, upper)
        write(canvas, lower, top=620)
        rule_above(canvas, 0, 1, 2, 3, 4, *range(6, 12))

    assert only_table(drawn(draw)).rows == upper + lower


@pytest.mark.parametrize("cut", [5, 6, 7, 8])
def test_a_page_may_break_anywhere_in_a_group(cut):
    rows = (HEADER, TITLE, CASH, STOCK, TOTAL, TITLE, CASH, STOCK, TOTAL, TITLE, CASH, STOCK, TOTAL)

    def draw(canvas):
        write(canvas, rows[:cut], top=60 + 16 * cut)
        canvas.showPage()
        write(canvas, rows[cut:], top=770)

    document = drawn(draw)
    assert (len(document.blocks), only_table(document).rows) == (1, rows)
