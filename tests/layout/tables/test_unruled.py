import pytest
from reportlab.platypus import Table

import docsluice
from docsluice.model import Merge
from tests.layout.tables.making import CHINESE, LOOKS, PROSE, drawn, flowed, only_table, prose, table, write_rows

ACCOUNTS = (
    ("", "2024", "2023"),
    ("Revenue", "", ""),
    ("Product sales", "12,400", "11,050"),
    ("Services and other income from customers abroad", "3,210", "2,980"),
    ("Cost of sales", "(8,120)", "(7,700)"),
    ("Net income", "7,490", "6,330"),
)
ROLES = (
    ("Role", "Duty", "Reports to"),
    ("Project lead", "Owns the plan and the budget, and signs off each stage", "Steering group"),
    ("Quality and release manager", "Runs the tests", "Head of Engineering"),
    ("Writer", "Keeps the manual and the release notes up to date", "Project lead"),
)
PLANS = (
    ("Feature", "Free", "Team", "Company"),
    ("Single sign-on", "", "", "Yes"),
    ("Audit log", "", "Yes", "Yes"),
    ("Support", "Forum", "Email", "Phone"),
)
RESULTS = (
    ("项目", "本期金额", "说明"),
    ("营业收入", "4,755.11", "主要系本期订单减少以及部分客户推迟验收所致"),
    ("归属于上市公司股东的净利润", "-7,889.34", "费用下降"),
    ("管理费用", "1,200.00", "无"),
)
SAMPLES = {
    "accounts": (ACCOUNTS, [160, 80, 80], "Helvetica"),
    "wrapped text": (ROLES, [110, 190, 120], "Helvetica"),
    "gaps": (PLANS, [110, 80, 80, 80], "Helvetica"),
    "Chinese": (RESULTS, [100, 90, 140], CHINESE),
}


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize("sample", SAMPLES)
def test_a_table_reads_the_same_however_it_is_ruled(sample, look):
    rows, widths, font = SAMPLES[sample]
    document = flowed(prose(), table(rows, LOOKS[look], widths, font), prose())
    assert [block.table.rows if block.table else block.text for block in document.blocks] == [PROSE, rows, PROSE]
    assert only_table(document).header_rows == 1


def test_a_heading_covers_the_columns_that_its_rule_does():
    def draw(canvas):
        for left, right, y in ((95, 440, 728), (195, 300, 712), (325, 440, 712), (95, 440, 695), (95, 440, 660)):
            canvas.line(left, y, right, y)
        write_rows(canvas, [("Home", "Abroad")], [232, 365], top=716)
        write_rows(canvas, [("Item", "Count", "Value", "Count", "Value"), *body], [100, 200, 270, 330, 400])

    body = (("Pens", "12", "18.00", "4", "6.00"), ("Ink", "7", "63.00", "1", "9.00"))
    found = only_table(drawn(draw))
    assert found.rows == (("Item", "Home", "", "Abroad", ""), ("", "Count", "Value", "Count", "Value"), *body)
    assert found.header_rows == 2
    assert Merge(row=0, column=1, columns=2) in found.merges


def test_currency_signs_and_dot_leaders_are_no_columns():
    rows = [
        ("Item", "", "Cost", "", "Tax"),
        ("Pens ................", "$", "1,200", "$", "240"),
        ("Ink . . . . . . . . . .", "", "700", "", "140"),
        ("Total ...............", "$", "1,900", "$", "380"),
    ]
    assert only_table(drawn(lambda canvas: write_rows(canvas, rows, [100, 200, 230, 300, 330]))).rows == (
        ("Item", "Cost", "Tax"),
        ("Pens", "$ 1,200", "$ 240"),
        ("Ink", "700", "140"),
        ("Total", "$ 1,900", "$ 380"),
    )


def test_a_label_wraps_down_to_its_figures_at_the_pitch_of_the_rows():
    rows = [
        ("Group", "Men", "Women"),
        ("Nurses", "12", "80"),
        ("Teachers who hold", "", ""),
        ("a second job", "31", "45"),
        ("Clerks", "9", "14"),
    ]
    found = only_table(drawn(lambda canvas: write_rows(canvas, rows, [100, 240, 300], pitch=12)))
    assert found.rows[2:] == (("Teachers who hold a second job", "31", "45"), rows[-1])


def test_a_worksheet_with_nothing_filled_in():
    rows = (("Sample", "Weight", "Colour"), ("Clay", "", ""), ("Sand", "", ""), ("Peat", "", ""))
    assert only_table(flowed(prose(), table(rows, LOOKS["three rules"], [90, 90, 90]))).rows == rows


def test_headings_set_left_over_figures_set_right():
    rows = (("Team", "Low", "High"), ("North", "12", "140"), ("South", "7", "95"), ("West", "31", "220"))
    look = [*LOOKS["rules across"], ("ALIGN", (1, 1), (-1, -1), "RIGHT")]
    assert only_table(flowed(Table(rows, [70, 150, 150], style=look))).rows == rows


def test_a_heading_covers_one_round_of_repeated_subheadings():
    rows = [("", "2023", "", "2024", ""), ("Team", "Sales", "Profit", "Sales", "Profit")]
    rows += [(team, "512,192", "413,086", "564,835", "952,089") for team in ("North", "South", "West")]
    found = only_table(drawn(lambda canvas: write_rows(canvas, rows, [72, 160, 240, 320, 400])))
    assert [merge for merge in found.merges if merge.columns > 1] == [
        Merge(row=0, column=1, rows=1, columns=2),
        Merge(row=0, column=3, rows=1, columns=2),
    ]


@pytest.mark.parametrize("level", ["TOP", "MIDDLE"])
def test_a_column_is_found_although_every_cell_before_it_wraps(level):
    duty = "Keeps the records of each order and reports any risk to the manager"
    rows = (("Team", "Duty", "Proof"), *((team, duty, "Signed list") for team in ("Sales", "Legal", "Customer Care")))
    look = [("VALIGN", (0, 0), (-1, -1), level), ("TOPPADDING", (0, 0), (-1, -1), 9)]
    assert only_table(flowed(prose(), table(rows, look, [66, 190, 90]), prose())).rows == rows


def test_a_last_row_with_gaps_under_the_last_rule():
    rows = (*PLANS, ("Backups", "", "Daily", "Daily"))
    look = [("LINEABOVE", (0, 0), (-1, -1), 0.5, "grey")]
    assert only_table(flowed(table(rows, look, [110, 80, 80, 80]), prose())).rows == rows


def test_a_header_above_the_first_rule_of_tall_rows():
    look = [*LOOKS["rules across"], *((side, (0, 0), (-1, -1), 12) for side in ("TOPPADDING", "BOTTOMPADDING"))]
    rows = (("", "Food", "Energy"), ("Leaves", "Ash", "50"), ("Berries", "Currant", "150"), ("Grain", "Corn", "200"))
    assert only_table(flowed(prose(), table(rows, look, [110, 110, 80]))).rows == rows


def test_chinese_wraps_in_the_narrowest_columns():
    duty = "公司应当在合同签订后三十日内完成交付并保留相关记录以供审核"
    rows = (("事项", "要求", "部门"), ("交付货物", duty, "财务部"), ("保存记录", duty, "法务部"))
    look = [("LINEABOVE", (0, 0), (-1, 0), 1, "black"), *LOOKS["rules across"]]
    assert only_table(flowed(table(rows, look, [44, 220, 34], CHINESE))).rows == rows


def test_a_shaded_first_column_does_not_hide_the_others():
    look = [*LOOKS["rules across"], ("BACKGROUND", (0, 0), (0, -1), "lightblue")]
    duty = "Keeps the records of each order and reports any risk to the manager"
    rows = (("Team", "Duty", "Proof", "Due"), *((team, duty, "List", "May") for team in ("Sales", "Legal", "Care")))
    assert only_table(flowed(table(rows, look, [60, 110, 60, 60]))).rows == rows


def test_the_order_of_drawing_tells_a_wrapped_label_from_a_row():
    rows = (("Region", "Sales"), ("Asia", "12"), ("Northern Europe", "7"), ("Africa", "31"), ("America", "9"))
    look = [*LOOKS["three rules"], *((side, (0, 0), (-1, -1), 0) for side in ("TOPPADDING", "BOTTOMPADDING"))]
    assert only_table(flowed(table(rows, look, [66, 70]))).rows == rows


def test_the_order_of_drawing_tells_a_wrapped_label_among_amounts():
    rows = (
        ("Region", "Sales"),
        ("Asia", "1,200"),
        ("Northern Europe", "7,050"),
        ("Africa", "3,100"),
        ("Peru", "9,400"),
    )
    look = [(side, (0, 0), (-1, -1), 0) for side in ("TOPPADDING", "BOTTOMPADDING")]
    assert only_table(flowed(table(rows, look, [66, 70]))).rows == rows


def test_a_list_of_definitions_keeps_its_first_and_longest_term():
    meaning = "means a day other than a Saturday, Sunday or public holiday", "in England when banks are open;"
    others = (("“Charges”", "means the sums set out in Schedule 2;"), ("“Term”", "means three years."))

    def draw(canvas):
        canvas.drawString(90, 718, "In this agreement the following words have the meanings that are given here.")
        write_rows(canvas, [("“Business Day”", meaning[0]), ("", meaning[1])], [90, 234], pitch=12)
        write_rows(canvas, others, [90, 234], top=670, pitch=18)
        write_rows(canvas, [("Signed", "for the Supplier")], [90, 150], top=634)

    found = only_table(drawn(draw))
    assert found.rows[:3] == (("“Business Day”", " ".join(meaning)), *others)
    assert found.header_rows == 0


def test_rows_under_one_label_between_two_rules():
    rows = [("Region", "Team", "Staff", "Budget")]
    rows += [(region * (team == "Sales"), team, "12", "3,400") for region in "ABC" for team in ("Sales", "Legal")]
    look = [("LINEABOVE", (0, row), (-1, row), 0.5, "black") for row in (0, 1, 3, 5)]
    found = only_table(flowed(table(rows, [*look, ("LINEBELOW", (0, -1), (-1, -1), 0.5, "black")], [70] * 4)))
    assert found.rows == tuple(rows)


def test_debits_and_credits_stay_apart_though_they_share_no_row():
    rows = [("Day", "Paid out", "Paid in")]
    rows += [(f"Day {day}", *(("20.76", "") if day % 2 else ("", "865.12"))) for day in range(1, 8)]

    def draw(canvas):
        write_rows(canvas, rows[:1], [100, 212, 262])
        write_rows(canvas, rows[1:], [100, 200, 256], top=684)

    assert only_table(drawn(draw)).rows == tuple(rows)


def test_sparse_figures_under_headings_that_are_set_off_keep_their_column():
    rows = [("Current", "", "12", "18"), ("Idle", "", "2", "3"), ("High", "2.0", "", "5.5"), ("Low", "0.3", "", "0.8")]
    rows = [("Mode", "Min", "Typ", "Max"), *rows, ("Sleep", "", "5", "9")]

    def draw(canvas):
        write_rows(canvas, rows[:1], [100, 340, 394, 445])
        write_rows(canvas, rows[1:], [100, 326, 382, 432], top=684)

    assert only_table(drawn(draw)).rows == tuple(rows)


def test_a_percent_sign_may_head_a_column():
    rows = (
        ("Item", "%", "Amount"),
        ("Cash", "12.3%", "1,555.90"),
        ("Tax", "31.9%", "205.83"),
        ("Fees", "22.9%", "3.26"),
    )

    def draw(canvas):
        write_rows(canvas, rows[:1], [100, 200, 300])
        write_rows(canvas, rows[1:], [100, 215, 300], top=684)

    assert only_table(drawn(draw)).rows == rows


@pytest.mark.parametrize("look", ["unruled", "zebra"])
@pytest.mark.parametrize("alignment", ["MIDDLE", "BOTTOM"])
def test_text_may_start_above_the_figures_of_the_first_and_last_rows(look, alignment):
    rows = (
        ("No.", "Item", "Amount", "Tax"),
        ("1", "Amounts owed to group undertakings", "1,425.12", "98.05"),
        ("2", "Cash", "516.46", "96.80"),
        ("3", "Trade and other receivables", "442.91", ""),
    )
    style = [*LOOKS[look], ("VALIGN", (0, 0), (-1, -1), alignment)]
    assert only_table(flowed(prose(), table(rows, style, [40, 110, 80, 80]), prose())).rows == rows


def test_a_header_may_stand_well_above_its_figures():
    def draw(canvas):
        write_rows(canvas, ACCOUNTS[:1], [100, 400, 470], top=734)
        write_rows(canvas, ACCOUNTS[2:], [100, 400, 470])
        canvas.lines([(95, y, 520, y) for y in (712, 696, 680, 664, 648)])

    assert only_table(drawn(draw)).rows == (ACCOUNTS[0], *ACCOUNTS[2:])


def test_an_invoices_items_may_have_long_descriptions():
    rows = [("No.", "Item", "Price")]
    for number in "123":
        rows += [(number, "Mailbox", "3.89"), ("", "Monthly fee", ""), ("", "User Jones", ""), ("", "May 2024", "")]

    def draw(canvas):
        write_rows(canvas, rows, [100, 160, 450], pitch=19)
        canvas.lines([(95, y, 520, y) for y in (712, 695, 465)])

    assert [row[2] for row in only_table(drawn(draw)).rows if row[0]] == ["Price", "3.89", "3.89", "3.89"]


def test_fields_between_two_rules_are_rows():
    rows = (("Summary", "May"), ("Invoice number:", "A-4218"), ("Invoice date:", "3 August 2024"), ("Due", "$4.11"))

    def draw(canvas):
        write_rows(canvas, rows, [100, 300], pitch=14)
        canvas.lines([(95, y, 420, y) for y in (711, 696, 668, 654)])

    assert only_table(drawn(draw)).rows == rows


def test_figures_set_right_part_from_the_words_set_left_beside_them():
    rows = (("Item", "Qty", "Owner"), ("Ink", "583", "Finance"), ("Pens", "4", "Sales"), ("Paper", "1,020", "Legal"))

    def draw(canvas):
        for number, (item, quantity, owner) in enumerate(rows):
            canvas.drawString(100, 700 - 14 * number, item)
            canvas.drawRightString(250, 700 - 14 * number, quantity)
            canvas.drawString(253, 700 - 14 * number, owner)

    assert only_table(drawn(draw)).rows == rows


def test_a_long_last_row_is_taken_whole():
    rows = (("TO:", "All managers"), ("FROM:", "Ada Okafor"), ("DATE:", "3 June 2025"))
    subject = ("Changes to the overtime rules and to the way in which weekend shifts are", "recorded from July")

    def draw(canvas):
        write_rows(canvas, [*rows, ("RE:", subject[0])], [90, 160], pitch=20)
        canvas.drawString(160, 628, subject[1])

    assert " ".join(subject) in docsluice.to_markdown(drawn(draw))
