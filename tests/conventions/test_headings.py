"""The rules that every format shares, on paragraphs described in a few letters."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docsluice.conventions.appearance import Appearance
from docsluice.conventions.headings import Paragraph, find_headings

BODY = Appearance()
TEXT = "The parties shall keep these terms, and each shall tell the other of any change without undue delay."


def line(text, size=10, style="", page=1, **facts):
    appearance = Appearance(size, "b" in style, "i" in style, "u" in style, "c" in style)
    return Paragraph(text, appearance, BODY, page=page, **facts)


def over_text(*titles):
    return [paragraph for title in titles for paragraph in (title, line(TEXT, page=title.page))]


def outline(paragraphs):
    find_headings(paragraphs)
    return [(paragraph.level, paragraph.text) for paragraph in paragraphs if paragraph.is_heading]


def levels(paragraphs):
    return [level for level, _ in outline(paragraphs)]


def test_a_numbered_section_holds_titles_in_its_own_type_until_the_next_number():
    titles = ["PART I", "Item 1. Business.", "Employees", "Item 1A. Risks", "Markets", "PART II", "Item 2. Shares"]
    assert levels(over_text(*(line(title, style="b") for title in titles))) == [1, 2, 3, 2, 3, 1, 2]


def test_references_are_no_part_of_the_last_section():
    titles = ["1. Method", "2. Results", "References", "3. Appendix"]
    assert levels(over_text(*(line(title, 12, "b") for title in titles))) == [1, 1, 1, 1]


def test_a_series_in_body_type_is_an_outline_and_a_list_inside_it_is_not():
    steps = [line(f"{number}. Click OK.") for number in (1, 2)]
    titles = ["1 Scope", "1.1 Staff", "2 Terms of pay", "3 Leave"]
    first, second, *others = map(line, titles)
    found = outline([first, *over_text(second), *steps, *over_text(*others)])
    assert found == list(zip([1, 2, 1, 1], titles, strict=True))


@pytest.mark.parametrize("style", ["i", "u", "c"])
def test_a_quiet_style_counts_once_the_document_keeps_to_it(style):
    titles = ["Past performance", "Credit risk", "Dealing"]
    assert [text for _, text in outline(over_text(*(line(title, style=style) for title in titles)))] == titles


def test_one_italic_line_is_no_heading():
    assert outline(over_text(line("Past performance", style="i"))) == []


def test_small_capitals_rank_over_larger_type_if_the_document_sets_them_first():
    section = [("Setup", 14), ("THE NETWORK", 9), ("Cables", 10), ("THE PRINTER", 9), ("Paper", 10)]
    assert levels(over_text(*(line(text, size, "b") for text, size in section * 3))) == [1, 2, 3, 2, 3] * 3


@pytest.mark.parametrize(
    "text",
    ["$968MILLION", "11.5%", "(In millions)", "单位：万元", "For the Year Ended June 30, 2016", "Table 2: Costs"],
)
def test_a_figure_a_unit_a_date_or_a_caption_is_no_heading(text):
    assert outline(over_text(line(text, 30, "b"))) == []


def test_a_contents_title_heads_nothing():
    assert levels(over_text(line("Contents", 20), line("Leave", 14), line("Pay", 14))) == [1, 1, 1]


def test_a_front_page_s_large_type_does_not_head_the_report():
    front = [line("Annual Report", 40), line("Our highlights", 30, page=2)]
    sections = [line(f"Market {page}", 12, "b", page=page) for page in range(3, 30)]
    assert levels(over_text(*front, *sections)) == [1] + [2] * 28


def test_the_authors_do_not_head_the_paper():
    titles = [line("On Moss", 18), line("Ann Lee", 14), line("Method", 12), line("Results", 12, page=2)]
    assert levels(over_text(*titles)) == [1, 2, 2, 2]


def test_a_statement_on_its_own_page_is_no_part_of_the_auditor_s_report():
    report = over_text(line("Report of the Auditors", 11, "bc", 2), line("Basis for Opinion", 10, "bi", 2))
    statement = [line("Statement of Cash Flows", 10, "b", page=3, stands_alone=True), line("", page=3, is_table=True)]
    assert levels([*over_text(line("Accounts", 11, "bc")), *report, *statement]) == [1, 1, 2, 1]


def test_an_attachment_ends_the_last_clause():
    titles = [line("1. Term", 12, "b"), line("2. Fees", 12, "b"), line("Exhibit 1: Services", 11, "b")]
    assert levels(over_text(*titles)) == [1, 1, 1]


TITLES = ["Part I", "Part II", "1. Scope", "2. Pay", "2.1 Tax", "(a) Fees", "I.", "Leave", "CONTENTS", "一、范围", TEXT]


@given(st.lists(st.tuples(st.sampled_from(TITLES), st.sampled_from([9, 10, 12, 20]), st.sampled_from(["", "b", "ic"]))))
def test_levels_start_at_one_and_skip_none(specs):
    found = levels([line(*spec, page=1 + index // 4) for index, spec in enumerate(specs)])
    assert all(1 <= level <= before + 1 for before, level in zip([0, *found], found, strict=False))


def test_the_times_of_an_agenda_are_no_section_numbers():
    assert outline(over_text(line("9.00 Welcome"), line("10.30 Break"))) == []
    assert len(outline(over_text(line("2.9 Fees"), line("2.10 Notices")))) == 2
