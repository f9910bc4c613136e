"""Tables that stand close together, or in one frame."""

import pytest
from reportlab.platypus import Spacer

from tests.layout.tables.making import CHINESE, LOOKS, drawn, flowed, paragraph, table, tables_of, write_rows

SEGMENTS = (("Segment", "2024", "2023"), ("Retail", "6,418", "6,719"), ("Trade", "4,815", "8,978"))
SITES = (("Site", "Staff", "Agency", "Total"), ("Leeds", "448", "95", "543"), ("York", "977", "14", "991"))


def rows_of(document):
    return [found.rows for found in tables_of(document)]


@pytest.mark.parametrize("look", ["three rules", "rules across", "unruled"])
def test_a_second_header_starts_a_second_table(look):
    tables = table(SEGMENTS, LOOKS[look], [200, 100, 100]), table(SITES, LOOKS[look], [100] * 4)
    assert rows_of(flowed(tables[0], Spacer(0, 8), tables[1])) == [SEGMENTS, SITES]


def test_a_large_title_parts_tables_with_the_same_columns():
    def draw(canvas):
        write_rows(canvas, SEGMENTS, [100, 300, 400])
        write_rows(canvas, SEGMENTS, [100, 300, 400], top=625)
        canvas.lines([(95, y, 450, y) for y in (712, 696, 680, 621, 605, 589)])
        canvas.setFont("Helvetica", 15)
        canvas.drawString(100, 645, "Last year")

    document = drawn(draw)
    assert rows_of(document) == [SEGMENTS, SEGMENTS]
    assert document.blocks[1].text == "Last year"


def test_a_numbered_title_parts_chinese_notes():
    products = (("产品", "本期", "上期"), ("软件", "1,894.04", "7,925.61"), ("硬件", "3,806.37", "6,452.40"))
    regions = (
        ("地区", "收入", "成本", "毛利率"),
        ("华东", "286.38", "126.60", "12.5%"),
        ("华南", "154.10", "60.62", "9.5%"),
    )
    look = LOOKS["three rules"]
    title = paragraph("（2）按地区分类", CHINESE, leftIndent=26, spaceBefore=4, spaceAfter=4)
    document = flowed(table(products, look, [200, 100, 100], CHINESE), title, table(regions, look, [100] * 4, CHINESE))
    assert rows_of(document) == [products, regions]


def test_a_subheading_over_the_same_columns_does_not_part_a_table():
    rows = (*SEGMENTS, ("Abroad", "Plan", "Actual"), *SEGMENTS[1:])
    look = [*LOOKS["rules across"], ("FONT", (0, 3), (-1, 3), "Helvetica-Bold", 10)]
    assert rows_of(flowed(table(rows, look))) == [rows]


def test_the_items_in_an_invoices_frame_have_their_own_columns():
    items = (
        ("Item", "Model", "Qty", "Price", "Tax"),
        ("Server", "R740", "2", "350.00", "91.00"),
        ("Support", "Gold", "1", "50.00", "3.00"),
    )

    parties = (("Buyer", "Acme Supplies and Services Ltd", "Seller", "Globex Trading Corporation of Bath"),) * 2

    def draw(canvas):
        canvas.grid([90, 135, 300, 345, 520], [760, 740, 720])
        write_rows(canvas, parties, [95, 140, 305, 350], top=746, pitch=20)
        canvas.rect(90, 655, 430, 65)
        write_rows(canvas, items, [100, 180, 240, 380, 460])

    assert rows_of(drawn(draw)) == [parties, items]


def test_a_table_beside_another_keeps_its_last_column():
    def draw(canvas):
        write_rows(canvas, [("Name:", "Jane Doe", "Date:", "28 March")] * 3, [72, 170, 300, 400], top=750)
        write_rows(canvas, [("Pay", "3,200.00"), ("Overtime", "240.00"), ("Bonus", "500.00")], [72, 200])
        write_rows(canvas, [("Tax", "578.40"), ("Insurance", "231.36"), ("Pension", "160.00")], [300, 500])

    assert ["Tax", "578.40"] in [list(filter(None, row))[-2:] for rows in rows_of(drawn(draw)) for row in rows]


def test_a_running_header_stays_out_of_the_table_under_it():
    def draw(canvas):
        write_rows(canvas, [("Annual review", "19")], [100, 480], top=728)
        write_rows(canvas, SITES, [100, 200, 300, 400])

    assert rows_of(drawn(draw)) == [SITES]


def test_currency_signs_make_no_panel_of_a_body_without_upright_rules():
    def draw(canvas):
        canvas.grid([90, 300, 520], [732, 714])
        canvas.rect(90, 675, 430, 39)
        write_rows(canvas, [("Item", "Cost")], [100, 310], top=720)
        write_rows(canvas, [("Rent", "$", "1,200"), ("Power", "$", "1,310")], [100, 310, 470])

    assert rows_of(drawn(draw)) == [(("Item", "Cost"), ("Rent", "$ 1,200"), ("Power", "$ 1,310"))]


def test_a_bold_last_row_of_words_is_no_header():
    rows = (*SITES, ("Verdict", "Enough", "", "Agreed"))
    assert rows_of(flowed(table(rows, [*LOOKS["rules across"], ("FONT", (0, 3), (-1, 3), "Helvetica-Bold", 10)]))) == [
        rows
    ]


def test_no_row_is_in_two_tables_when_the_parts_of_one_side_grow_together():
    def draw(canvas):
        write_rows(canvas, SEGMENTS, [100, 300, 400], top=780)
        canvas.setFont("Helvetica", 15)
        canvas.drawString(100, 725, "Sites")
        canvas.setFont("Helvetica", 10)
        write_rows(canvas, SITES, [100, 200, 300, 400], pitch=40)
        canvas.setFont("Helvetica", 9)
        write_rows(canvas, SITES[1:], [100, 200, 300, 400], top=578, pitch=38)
        canvas.lines([(95, y, 450, y) for y in (792, 776, 760, 696, 525)])

    assert rows_of(drawn(draw)) == [SEGMENTS, SITES + SITES[1:]]
