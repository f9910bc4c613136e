import re

import pytest
from reportlab.graphics import renderPDF
from reportlab.graphics.charts.barcharts import VerticalBarChart
from reportlab.graphics.shapes import Drawing
from reportlab.lib.colors import black

import docsluice
from tests.layout.tables.making import PROSE, drawn, tables_of, write_rows

WORDS = PROSE.split()


def bar_chart(canvas):
    chart = VerticalBarChart()
    chart.x, chart.y, chart.width, chart.height = 40, 30, 300, 160
    chart.data, chart.barLabelFormat, chart.barLabels.nudge = [(13, 35, 22, 48), (27, 9, 41, 30)], "%d", 7
    chart.categoryAxis.categoryNames = ["North", "South", "East", "West"]
    chart.valueAxis.valueMin, chart.valueAxis.visibleGrid, chart.strokeColor = 0, True, black
    renderPDF.draw(Drawing(400, 220, chart), canvas, 80, 500)


def framed_text(canvas):
    canvas.grid([90, 400], [715, 694, 620])
    write_rows(canvas, [[" ".join(WORDS[at : at + 8])] for at in range(0, 32, 8)], [100], pitch=20)


def two_columns_between_rules(canvas):
    canvas.line(70, 715, 520, 715)
    canvas.line(70, 625, 520, 625)
    for x in (72, 310):
        write_rows(canvas, [[" ".join(WORDS[at : at + 7])] for at in range(0, 35, 7)], [x])


def text_layer_of_a_scan(canvas):
    """Each word stands where the typewriter put it, in a narrower font."""
    for line, start in enumerate(range(0, 35, 7)):
        x = 72
        for word in WORDS[start : start + 7]:
            canvas.drawString(x, 700 - 14 * line, word)
            x += 7.2 * (len(word) + 1)


def numbered_list(canvas):
    write_rows(canvas, [("1.", "Open the lid"), ("2.", "Add water"), ("3.", "Wait"), ("4.", "Pour")], [100, 136])


def numbers_and_bullets(canvas):
    items = [("1.", "Open the lid"), ("2.", "Add these"), ("•", "water"), ("•", "tea"), ("3.", "Pour")]
    write_rows(canvas, items, [100, 136])


def lists_side_by_side(canvas):
    for x, name in ((72, "Plan"), (190, "Build"), (310, "Test"), (430, "Ship")):
        write_rows(canvas, [[f"• {name} step {letter}"] for letter in "ABCD"], [x])


def flow_chart(canvas):
    steps = [(230, 700, "Order comes in"), (230, 630, "Check stock"), (90, 560, "Buy more"), (370, 560, "Pack it")]
    for x, y, label in [*steps, (230, 490, "Send the bill")]:
        canvas.rect(x, y, 120, 30)
        canvas.drawString(x + 20, y + 11, label)
    canvas.lines([(290, 700, 290, 660), (290, 630, 290, 520), (210, 575, 370, 575)])


def axis_labels_in_brackets(canvas):
    canvas.grid([100, 160, 220, 280], [712, 696])
    canvas.grid([100, 280], [696, 680])
    write_rows(canvas, [("July", "October", "January"), ("", "Tourism", "")], [108, 168, 228])


def contents(canvas):
    write_rows(canvas, [("Summary", "4"), ("The law", "6"), ("Voting", "11"), ("Advice", "39")], [100, 450])


def contents_with_leaders(canvas):
    titles = [("A", "", "Basics"), ("", "1", "Install"), ("", "2", "Upgrade"), ("B", "", "Usage"), ("", "3", "Fonts")]
    rows = [(*title, ". " * 40, str(page)) for page, title in enumerate(titles, 5)]
    write_rows(canvas, [("", "", "Topic", "", "See"), *rows], [72, 100, 130, 200, 450])


def code_in_columns(canvas):
    canvas.setFont("Courier", 10)
    rows = [
        ("int", "count", "= 0;", "// seen"),
        ("float", "total", "= 0.0;", "// sum"),
        ("char", "name", "= 0;", "// last"),
    ]
    write_rows(canvas, rows, [72, 132, 192, 282], pitch=12)


def index_in_two_columns(canvas):
    write_rows(canvas, [["Apples"], ["Beans"], ["Cress"], ["Dates"]], [100])
    write_rows(canvas, [["Endive"], ["Figs"], ["Grapes"], ["Hops"]], [320])


@pytest.mark.parametrize(
    ("draw", "expected"),
    [
        (bar_chart, "North South East West"),
        (framed_text, " ".join(WORDS[:32])),
        (two_columns_between_rules, " ".join(WORDS[:35])),
        (text_layer_of_a_scan, " ".join(WORDS[:35])),
        (numbered_list, "Open the lid"),
        (numbers_and_bullets, "Open the lid"),
        (lists_side_by_side, "Ship step D"),
        (flow_chart, "Send the bill"),
        (axis_labels_in_brackets, "Tourism"),
        (contents, "Summary 4"),
        (contents_with_leaders, "Upgrade"),
        (code_in_columns, "float total = 0.0; // sum"),
        (index_in_two_columns, "Hops"),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_what_only_lines_up_is_text(draw, expected):
    document = drawn(draw)
    assert tables_of(document) == []
    assert expected in re.sub(r"\s+", " ", docsluice.to_markdown(document))


def test_a_table_may_count_down_in_even_steps_like_an_axis():
    rows = (("Mark", "Grade"), ("90", "Best"), ("80", "Good"), ("70", "Fair"), ("60", "Pass"), ("50", "Poor"))
    assert [found.rows for found in tables_of(drawn(lambda canvas: write_rows(canvas, rows, [100, 200])))] == [rows]


def test_a_colour_behind_the_whole_page_does_not_draw_its_headings_into_a_table():
    facts = (("Class", "Income shares"), ("Currency", "Sterling"), ("Year end", "30 June"), ("Report", "October")) * 8

    def draw(canvas):
        canvas.setFillColor("green")
        canvas.rect(30, 30, 535, 780, stroke=0, fill=1)
        canvas.setFillColor("black")
        write_rows(canvas, [("Appendix 1",), ("America Fund",), ("Its objective is growth.",)], [100], top=784)
        write_rows(canvas, facts, [100, 300], top=730, pitch=21)

    assert [table.rows for table in tables_of(drawn(draw))] == [facts]


@pytest.mark.parametrize(("heading", "size"), [(("Input drivers", ""), 14), (("4.7.1", "Input drivers"), 11)])
def test_the_rulings_of_a_header_and_a_footer_make_no_table_of_a_heading_between_them(heading, size):
    rows = (("Driver", "Device"), ("evdev", "Kernel events"), ("kbd", "Keyboards"), ("void", "Nothing"))

    def draw(canvas):
        for y in (716, 696, 560):
            canvas.line(72, y, 540, y)
        write_rows(canvas, rows, [72, 200])
        write_rows(canvas, rows, [72, 200], top=614)
        canvas.setFont("Helvetica-Bold", size)
        write_rows(canvas, [heading], [72, 200], top=632)

    blocks = drawn(draw).blocks
    assert any("Input drivers" in block.text for block in blocks if not block.table)
