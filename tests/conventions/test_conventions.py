import pytest

from docsluice.conventions.captions import is_caption, is_unit_line
from docsluice.conventions.lists import is_list_marker
from docsluice.conventions.numbering import is_quantity, section_number
from docsluice.conventions.page_numbers import page_number
from docsluice.conventions.sentences import ends_sentence


@pytest.mark.parametrize(
    ("line", "style", "counts", "title"),
    [
        ("Article 5 Payment", "article 1", (5,), "Payment"),
        ("ARTICLE XIV", "article 1", (14,), ""),
        ("Annex C: Prices", "annex 1", (3,), "Prices"),
        ("Item 7A. Market Risk", "item 1", (7,), "Market Risk"),
        ("NOTE 6 — DEBT", "note 1", (6,), "DEBT"),
        ("Chapter Twelve", "chapter 1", (12,), ""),
        ("Section 2.01. Loans", "section 1.1", (2, 1), "Loans"),
        ("IV. Results", "I", (4,), "Results"),
        ("B. Scope", "A", (2,), "Scope"),
        ("1 范围", "1", (1,), "范围"),
        ("2.0 Scope", "1", (2,), "Scope"),
        ("3.4.1 Loads", "1.1.1", (3, 4, 1), "Loads"),
        ("A.2 Tests", "A.1", (1, 2), "Tests"),
        ("第一百零三条 定义", "条 1", (103,), "定义"),
        ("第三章总则", "章 1", (3,), "总则"),
        ("十二、其他", "一", (12,), "其他"),
        ("（一）目标", "(一)", (1,), "目标"),
        ("附录 B（资料性）", "附录 1", (2,), "（资料性）"),
        ("(iv) Taxes", "(i)", (4,), "Taxes"),
        ("③ 结论", "①", (3,), "结论"),
    ],
)
def test_section_numbers(line, style, counts, title):
    number = section_number(line)
    assert (number.style, number.counts, number.title) == (style, counts, title)


@pytest.mark.parametrize(
    "line", ["Particular risks", "A report", "2023 in review", "Notes", "U.S. sales", "Part Ideas", ""]
)
def test_a_line_without_a_number(line):
    assert section_number(line) is None


def test_ranks_run_from_the_outermost_in():
    for lines in (
        ["Part I", "Chapter 1", "Article 1", "Section 1.1", "(a) x", "(i) x"],
        ["第一章", "第一节", "第一条", "一、x", "（一）x", "1. x", "1.1 x", "（1）x", "① x"],
    ):
        ranks = [section_number(line).rank for line in lines]
        assert ranks == sorted(set(ranks))


@pytest.mark.parametrize(
    ("before", "after", "follows"),
    [
        ("Item 7.", "Item 7A.", True),
        ("Item 7A.", "Item 8.", True),
        ("2.3 x", "3.1 x", True),
        ("九、x", "十、x", True),
        ("2.3 x", "2.5 x", False),
        ("Note 1", "Item 2", False),
        ("Note 1", "Note 1", False),
    ],
)
def test_sequences(before, after, follows):
    assert section_number(after).follows(section_number(before)) == follows


def test_quantities():
    assert is_quantity(section_number("3.5 million users"))
    assert not is_quantity(section_number("3.5 Users"))


def test_captions():
    assert is_caption("Table 2: Costs", "table")
    assert is_caption("图 3-1 流程", "figure")
    assert is_caption("Exhibit 4. Sales", "figure")
    assert not is_caption("Table 2: Costs", "figure")
    assert not is_caption("Table 2 shows the costs")


def test_unit_lines():
    lines = ["(In millions, except per share data)", "$ in millions", "(Dollars in thousands)", "单位：万元", "€m"]
    assert all(map(is_unit_line, lines))
    assert not any(map(is_unit_line, ["Investing in people", "Units sold"]))


def test_page_numbers():
    texts = ["12", "- iv -", "F-3", "Page 2 of 9", "第 3 页 共 9 页"]
    assert [page_number(text) for text in texts] == [("", 12), ("i", 4), ("F", 3), ("", 2), ("", 3)]
    assert not any(map(page_number, ["12 months", "ill", "(3)", "-"]))


def test_list_markers():
    assert all(map(is_list_marker, ["•", "–", "3.", "(iv)", "（二）", "2.1"]))
    assert not any(map(is_list_marker, ["3", "No.", "• x"]))


def test_a_footnote_may_follow_a_stop_but_a_decimal_or_a_time_ends_no_sentence():
    assert all(map(ends_sentence, ["as shown.12", "in 2019.", "as shown.”123"]))
    assert not any(map(ends_sentence, ["received at 9.00", "rose by 12.5", "until 10:30"]))
