"""Lines as OCR gives them, laid out. No model runs here."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docsluice.model import Merge
from docsluice.recognition.layout import lay_out
from docsluice.recognition.layout.lines import TextLine, ems

SIZE = 30


def line(text, left, row, size=SIZE):
    """Rows are 34 pixels apart."""
    return TextLine(text, (left, 34 * row, left + 0.8 * size * ems(text), 34 * row + size), 0.9)


def stack(*texts, left=100, row=0):
    return [line(text, left, row + index) for index, text in enumerate(texts) if text]


def laid_out(lines, rules=()):
    return [(block.kind, block.table.rows if block.table else block.text) for block in lay_out(lines, list(rules))]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (
            ("本公司成立于2020年，是一家专注于人工智能", "技术研发的企业。"),
            "本公司成立于2020年，是一家专注于人工智能技术研发的企业。",
        ),
        (
            ("The compiler can make many trans-", "formations of a program for the", "Linux kernel."),
            "The compiler can make many transformations of a program for the Linux kernel.",
        ),
        (
            ("The vote for the new board is held on", "23. February in the old town hall."),
            "The vote for the new board is held on 23. February in the old town hall.",
        ),
        (("Use a*b*c with <T> in every new file",), "Use a\\*b\\*c with \\<T> in every new file"),
    ],
)
def test_wrapped_lines_are_one_paragraph(texts, expected):
    assert laid_out(stack(*texts)) == [("paragraph", expected)]


def test_a_short_line_an_indent_and_a_gap_each_end_a_paragraph():
    full = "Words that run right up to the margin here."
    lines = [*stack(full, "The end.", full), line(full[2:].title(), 124, 3), *stack(full, "", full, row=4)]
    assert [len(text.split()) for _, text in laid_out(lines)] == [11, 9, 18, 9]


def test_columns_are_read_in_turn_between_what_spans_them():
    def column(name, left):
        return stack(*(f"{name} line {number} of a column of prose" for number in range(6)), left=left, row=1)

    wide = (
        "A line that spans all three of the columns on this page, from the left margin to the right one, as titles do."
    )
    lines = [line(wide, 100, 0), *column("east", 1060), *column("west", 100), *column("core", 580), line(wide, 100, 7)]
    assert [text.split()[0] for _, text in laid_out(lines)] == ["A", "west", "core", "east", "A"]


def test_labels_stay_with_their_values():
    lines = [*stack("姓名：", "部门："), *stack("张三", "财务部", left=400)]
    assert laid_out(lines) == [("paragraph", "姓名： 张三"), ("paragraph", "部门： 财务部")]


def test_headings_lists_and_the_page_number():
    body = "这是一段足够长的正文，用来确定页面上正文字体的大小。"
    lines = [line("年度报告", 100, 0, size=60), *stack("第一章 概况", "", body, "1. 自然语言", "2. 机器学习", row=3)]
    lines += [line("•", 100, 8), line("其他", 150, 8), line("- 7 -", 400, 20)]
    assert [(block.kind, block.level, block.text) for block in lay_out(lines, [])] == [
        ("heading", 1, "年度报告"),
        ("heading", 2, "第一章 概况"),
        ("paragraph", None, body),
        ("list", 1, "1. 自然语言"),
        ("list", 1, "2. 机器学习"),
        ("list", 1, "其他"),
        ("footer", None, "- 7 -"),
    ]


def test_a_table_without_rules_keeps_its_rows():
    rows = (("Item", "Count", "Price"), ("Kite", "2", "20.00"), ("Flyer", "5", "40.00"), ("Gift", "1", "0.00"))
    lines = [line(text, 100 + 300 * x, 3 + y) for y, row in enumerate(rows) for x, text in enumerate(row)]
    assert laid_out([line("Your order:", 100, 0), *lines, line("Thank you.", 100, 10)]) == [
        ("paragraph", "Your order:"),
        ("table", rows),
        ("paragraph", "Thank you."),
    ]


def test_a_ruled_table_keeps_its_merged_cells():
    rules = [
        *((90, y, 690, y + 2) for y in (20, 88, 156, 224, 292)),
        (90, 20, 92, 292),
        (688, 20, 690, 292),
        (390, 224, 392, 292),
        (390, 20, 392, 156),
    ]
    lines = [
        line("Area", 100, 1),
        line("Sales", 400, 1),
        line("East", 100, 3),
        line("12", 400, 3),
        line("None", 360, 5),
        line("West", 100, 7),
        line("34", 400, 7),
    ]
    [block] = lay_out(lines, rules)
    assert block.table.rows == (("Area", "Sales"), ("East", "12"), ("None", ""), ("West", "34"))
    assert block.table.merges == (Merge(row=2, column=0, columns=2),)
    assert block.table.cell_boxes[1][1] == pytest.approx((391, 89, 689, 157), abs=3)


TEXTS = st.sampled_from(["7", "Total", "收入合计", "1. First item", "a line of ordinary prose that runs on"])


@given(
    st.lists(
        st.builds(line, TEXTS, st.integers(0, 1500), st.floats(0, 20), st.integers(8, 90)), min_size=1, max_size=25
    )
)
def test_wherever_lines_stand_no_letter_is_lost_or_doubled(lines):
    texts = (" ".join(map(" ".join, found)) if kind == "table" else found for kind, found in laid_out(lines))
    assert Counter(filter(str.isalnum, "".join(texts))) == Counter(
        filter(str.isalnum, "".join(each.text for each in lines))
    )
