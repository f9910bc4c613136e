import pytest
from reportlab.platypus import Spacer

from docsluice.layout.page import Font, Page, Shape, Word
from docsluice.layout.tables import find_tables
from docsluice.model import Merge
from tests.layout.tables.making import (
    CHINESE,
    GRID,
    PROSE,
    drawn,
    flowed,
    only_table,
    prose,
    table,
    tables_of,
    write_rows,
)

STOCK = (("Item", "Count", "Price"), ("Pens", "12", "1.50"), ("Ink", "7", "9.00"), ("Paper", "300", "0.02"))
XS, YS = [95, 195, 295, 395], [712, 696, 680, 664, 648]


def test_merged_cells_and_a_header_of_two_rows():
    rows = (
        ("Region", "Town", "Sales", ""),
        ("", "", "Spring", "Autumn"),
        ("North", "York", "10", "20"),
        ("", "Leeds", "30", "40"),
        ("Total", "", "40", "60"),
    )
    spans = [((0, 0), (0, 1)), ((1, 0), (1, 1)), ((2, 0), (3, 0)), ((0, 2), (0, 3)), ((0, 4), (1, 4))]
    found = only_table(flowed(table(rows, GRID + [("SPAN", *span) for span in spans])))
    assert (found.rows, found.header_rows) == (rows, 2)
    assert found.merges == (
        Merge(row=0, column=0, rows=2),
        Merge(row=0, column=1, rows=2),
        Merge(row=0, column=2, columns=2),
        Merge(row=2, column=0, rows=2),
        Merge(row=4, column=0, columns=2),
    )


def test_a_cell_box_is_its_ruled_rectangle():
    found = only_table(drawn(lambda canvas: (canvas.grid(XS, YS), write_rows(canvas, STOCK, [100, 200, 300]))))
    assert found.cell_boxes[1][2] == pytest.approx((295, 841.9 - 696, 395, 841.9 - 680), abs=0.5)


def test_a_table_keeps_its_place_between_paragraphs():
    document = flowed(prose(), table(STOCK), prose())
    assert [block.table.rows if block.table else block.text for block in document.blocks] == [PROSE, STOCK, PROSE]


def test_chinese_wraps_without_spaces_and_the_second_header_row_stays_apart():
    rows = (
        ("股东名称", "质押或冻结情况", ""),
        ("", "股份状态", "数量"),
        ("北京海鸿源投资管理有限公司", "质押", "81,494"),
        ("深圳市证券登记结算有限公司", "冻结", "3,550"),
    )
    look = [*GRID, ("SPAN", (0, 0), (0, 1)), ("SPAN", (1, 0), (2, 0))]
    found = only_table(flowed(table(rows, look, widths=[70, 70, 70], font=CHINESE)))
    assert (found.rows, found.header_rows) == (rows, 2)


def test_sideways_headings_and_labels_outside_the_frame():
    def draw(canvas):
        canvas.grid([195, 235, 275, 315], [780, 696, 680, 664, 648])
        canvas.saveState()
        canvas.rotate(90)
        for x, name in ((218, "Ann Lee"), (258, "Robert Stevenson"), (298, "Cy")):
            canvas.drawString(700, -x, name)
        canvas.restoreState()
        write_rows(canvas, votes, [140, 200, 240, 280], top=684)

    votes = (("York", "31", "7", "12"), ("Leeds", "5", "88", "40"), ("Hull", "19", "2", "63"))
    assert only_table(drawn(draw)).rows == (("", "Ann Lee", "Robert Stevenson", "Cy"), *votes)


@pytest.mark.parametrize("degrees", [90, 270])
def test_a_sideways_table_with_a_rule_every_third_row(degrees):
    rows = (("State", "Permits", "Checks"), *((f"State {name}", f"{7 * ord(name)}", "3") for name in "ABCDEFGHI"))

    def draw(canvas):
        canvas.translate(300, 400)
        canvas.rotate(degrees)
        canvas.grid([-105, -5, 95, 195], [110, 97, 61, 25, -11])
        write_rows(canvas, rows, [-100, 0, 100], top=100, pitch=12)

    assert only_table(drawn(draw)).rows == rows


def test_arabic_columns_are_read_from_the_right():
    font = Font("Naskh", 10)
    rows = (("الأصوات", "القائمة"), ("426", "الشعب"), ("387", "الوفاء"))
    words = [
        Word(text, x, 103 + 16 * number, x + 40, 113 + 16 * number, font)
        for number, row in enumerate(rows)
        for x, text in zip((110, 210), row, strict=True)
    ]
    boxes = [*((100, y, 300, y) for y in (100, 116, 132, 148)), *((x, 100, x, 148) for x in (100, 200, 300))]
    rules = [Shape(box, None, stroked=True, curved=False) for box in boxes]
    find_tables(page := Page(1, 600, 800, words, rules))
    (region,) = page.regions
    assert region.table.rows == tuple(row[::-1] for row in rows)
    assert region.table.cell_boxes[0][0] == (200, 100, 300, 116)


def test_rules_drawn_as_one_filled_path():
    def draw(canvas):
        path = canvas.beginPath()
        for x in XS:
            path.rect(x, 648, 0.8, 64)
        for y in YS:
            path.rect(95, y, 300, 0.8)
        canvas.drawPath(path, stroke=0, fill=1, fillMode=1)
        write_rows(canvas, rows, [100, 200, 300])

    rows = (("Item", "Count", "Price"), ("Pens", "", ""), ("Ink", "", ""), ("", "", ""))
    assert only_table(drawn(draw)).rows == rows


def test_shading_behind_each_line_of_a_cell_makes_no_rows():
    def draw(canvas):
        canvas.setFillGray(0.85)
        for rectangle in ((95, 680, 300, 32), (100, 696, 90, 14), (100, 682, 90, 14)):
            canvas.rect(*rectangle, stroke=0, fill=1)
        canvas.setFillGray(0)
        canvas.grid(XS, [712, 680, 664, 648])
        write_rows(canvas, [("Stock", "Count", "Price"), ("Item", "", ""), *STOCK[1:3]], [100, 200, 300])

    assert only_table(drawn(draw)).rows == (("Stock Item", "Count", "Price"), *STOCK[1:3])


def test_a_title_and_a_note_inside_the_frame_are_not_rows():
    rows = (("Table 4: Stock", "", ""), *STOCK, ("Source: the ledger", "", ""))
    document = flowed(table(rows, [*GRID, ("SPAN", (0, 0), (2, 0)), ("SPAN", (0, 5), (2, 5))]))
    assert (only_table(document).rows, only_table(document).caption) == (STOCK, "Table 4: Stock")
    assert document.blocks[-1].text == "Source: the ledger"


def test_list_items_in_a_cell_keep_their_lines():
    rows = (("For", "Against"), ("• Cheap\n• Quick\n• Light", "• Loud\n• Ugly\n• Frail"), ("Buy", "Wait"))
    assert only_table(flowed(table(rows))).rows == rows


def test_text_in_a_cell_stays_text():
    found = only_table(flowed(table((("Pattern", "Means"), ("*.py", "<b>code</b>")))))
    assert found.rows[1] == (r"\*.py", r"\<b>code\</b>")


def test_two_tables_close_together_stay_two():
    assert [found.rows for found in tables_of(flowed(table(STOCK), Spacer(0, 10), table(STOCK)))] == [STOCK, STOCK]


def test_totals_in_a_frame_of_their_own_belong_to_the_table():
    rows = (("Town", "Yes", "No"), ("York", "12", "7"), ("Hull", "30", "9"), ("Total", "42", "16"))

    def draw(canvas):
        canvas.grid([90, 190, 250, 310], [712, 696, 680, 664])
        canvas.grid([90, 190, 250, 310], [652, 634])
        write_rows(canvas, rows[:3], [94, 194, 254])
        write_rows(canvas, rows[3:], [94, 194, 254], top=639)

    assert tuple(filter(any, only_table(drawn(draw)).rows)) == rows


@pytest.mark.parametrize("cut", ["1,234,5<br/>67.89", "1,234,567.<br/>89", "-<br/>1,234.50", "1,23<br/>4,56<br/>7.89"])
def test_a_number_that_wraps_in_its_cell_is_one_number(cut):
    rows = [("Item", "2024", "2023"), ("Cash", cut, cut), ("Tax", "1.00", "2.00")]
    whole = cut.replace("<br/>", "")
    assert only_table(flowed(table(rows, GRID, [80] * 3))).rows[1:] == (("Cash", whole, whole), rows[2])


def test_two_numbers_in_a_cell_stay_two():
    rows = [("Group", "Count and share"), ("Staff", "12<br/>3.45%"), ("Others", "9")]
    assert only_table(flowed(table(rows, GRID, [90] * 2))).rows[1] == ("Staff", "12 3.45%")


def test_chinese_lines_that_do_not_wrap_stay_lines():
    rows = [
        ("购买方", "名称：华远科技有限公司<br/>纳税人识别号：9131"),
        ("联系人", "张伟<br/>上海市浦东新区张江路"),
        ("备注", "无"),
    ]
    found = only_table(flowed(table(rows, GRID, [80, 200], CHINESE)))
    assert [row[1] for row in found.rows] == [row[1].replace("<br/>", "\n") for row in rows]


def test_a_large_title_in_the_frame_is_no_row():
    rows = (("State", "Permits"), ("Ohio", "18"), ("Utah", "23"))
    look = [*GRID, ("SPAN", (0, 0), (1, 0)), ("FONT", (0, 0), (1, 0), "Helvetica", 18)]
    document = flowed(table([("Checks", ""), *rows], look))
    assert (document.blocks[0].text, only_table(document).rows) == ("Checks", rows)


def test_chinese_cells_that_touch_are_parted_at_their_border():
    def draw(canvas):
        canvas.setFont(CHINESE, 10)
        canvas.grid([100, 160, 190, 300], [714, 698, 682, 666])
        write_rows(canvas, [("科目", "变动", "原因")], [102, 162, 192], top=702)
        write_rows(canvas, [("存货", "大幅度订单增加"), ("费用", "小幅度汇兑收益")], [102, 160], top=686)

    assert only_table(drawn(draw)).rows[1:] == (("存货", "大幅度", "订单增加"), ("费用", "小幅度", "汇兑收益"))


def test_a_band_across_a_frame_starts_a_table_with_other_columns():
    holders = (("Holder", "Kind", "Shares"), ("Acme", "Company", "1,200"), ("Doe", "Person", "300"))
    classes = (("Class", "Votes"), ("Common", "1,400"), ("Preferred", "100"))

    def draw(canvas):
        canvas.grid([95, 195, 295, 400], [712, 696, 680, 664])
        canvas.rect(95, 648, 305, 16)
        canvas.grid([95, 245, 400], [648, 632, 616, 600])
        write_rows(canvas, holders, [100, 200, 300])
        write_rows(canvas, [("By class", ""), *classes], [100, 250], top=652)

    first, second = (block.table.rows for block in drawn(draw).blocks if block.table)
    assert (first, second[-3:]) == (holders, classes)
