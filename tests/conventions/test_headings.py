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


def test_an_appendix_is_no_part_of_the_last_chapter_whose_number_has_its_own_line():
    chapters = [
        ("Chapter 1", "Leave", "1.1 Days"),
        ("Chapter 2", "Pay", "2.1 Rates"),
        ("Appendix A", "Forms", "A.1 Tax"),
    ]
    paragraphs = []
    for page, (label, title, section) in enumerate(chapters, 1):
        paragraphs += [line(label, 20, "b", page), line(title, 25, "b", page), *over_text(line(section, 14, "b", page))]
    assert levels(paragraphs) == [1, 2, 3] * 3


def test_the_label_of_a_warning_heads_nothing():
    titles = [line("Cleaning", 12, "b"), line("Warning", 14, "b"), line("Storage", 12, "b"), line("Note:", 14, "b")]
    assert outline(over_text(*titles)) == [(1, "Cleaning"), (1, "Storage")]


def test_small_capitals_stand_over_titles_of_the_text_s_size():
    titles = [("SCOPE OF WORK", 8, "bc"), ("DELIVERY", 8, "bc"), ("CONTRACT PRICE", 8, "bc")]
    *others, last = (line(*title) for title in titles)
    assert levels([*over_text(*others), last, *over_text(line("Firm supply", 10, "bi"))]) == [1, 1, 1, 2]


def test_a_wrapped_title_is_known_by_the_others_in_its_style():
    titles = [line(title, style="i") for title in ("Methods", "Findings", "Discussion")]
    titles.append(line("What the findings mean for the makers of policy", style="i", lines=2))
    assert levels(over_text(*titles)) == [1] * 4


def test_a_bold_sentence_is_no_heading_among_bold_titles():
    titles = [line(title, style="b") for title in ("Setup", "Use", "Care", "Do not open the case.")]
    assert [text for _, text in outline(over_text(*titles))] == ["Setup", "Use", "Care"]


@pytest.mark.parametrize("titles", [("alimask", "hmmalign", "hmmbuild"), ("debian目录中的内容",)])
def test_a_title_may_start_with_a_program_s_name(titles):
    assert outline(over_text(*(line(title, 12) for title in titles))) == [(1, title) for title in titles]


def test_a_quiet_title_over_its_first_section_is_a_heading():
    found = outline([line(TEXT), line("Knowledge base", style="i"), *over_text(line("2.1 Mail", style="b"))])
    assert [text for _, text in found] == ["Knowledge base", "2.1 Mail"]


def test_a_paper_s_long_title_heads_it_and_the_journal_s_name_does_not():
    title = "Structural analysis of " + "a clone and of " * 10 + "its genes"
    sections = over_text(line("1. Introduction", style="b"), line("2. Methods", style="b", page=2))
    paragraphs = [line("Journal of Botany", 17), line("www.example.org"), line(title, 16, lines=3), *sections]
    assert outline(paragraphs) == [(1, "Journal of Botany"), (1, title), (2, "1. Introduction"), (2, "2. Methods")]


def test_a_chart_s_title_does_not_take_over_the_sections_after_it():
    sections = [line(f"Topic {name}", 12, "b", page) for page, name in enumerate("ABCDEFG", 1)]
    chart = [
        Paragraph("Mean yield", Appearance(16, font="Plot"), BODY, page=3),
        line("Figure 1. Yield by year.", page=3),
    ]
    paragraphs = [*over_text(*sections[:3]), *chart, *over_text(*sections[3:])]
    assert outline(paragraphs) == [(1, section.text) for section in sections]


def test_a_centred_annex_may_take_several_lines_in_body_type():
    titles = [f"附录 {letter} (规范性附录) 牌号命名规则" for letter in "AB"]
    assert outline(over_text(*(line(title, style="c", lines=3) for title in titles))) == [
        (1, title) for title in titles
    ]


def test_a_bold_title_that_its_series_lacks_is_a_heading_whole():
    titles = [line(f"Item {n}. {name}", style="b") for n, name in enumerate(("Business", "Risks", "A = B", "Pay"), 1)]
    assert levels(over_text(*titles)) == [1] * 4
    assert not titles[2].has_no_title


def test_a_clause_out_of_its_order_is_known_by_its_bold_title():
    titles = ["2.1 Fees.", "2.2 Terms.", "2.3 Notice.", "2.5 Law.", "2.6 Costs.", "7.4 Tax."]
    clauses = [line(f"{title} {TEXT}", run_in=line(title, style="b")) for title in titles]
    assert levels(over_text(*clauses)) == [1] * 6


def test_a_title_with_no_number_holds_the_sections_that_start_right_under_it():
    paragraphs = []
    for page, title in enumerate(("Scope", "Archive"), 1):
        sections = (line(f"{page}.{count} Rules", 14, "b", page) for count in (1, 2))
        paragraphs += [line(title, 14, "b", page), *over_text(*sections)]
    assert levels(paragraphs) == [1, 2, 2] * 2


def test_slightly_larger_numbered_sections_may_hold_only_short_lines():
    titles = ["1. Overview", "1.1 Version", "1.2 Contact", "2. Calls", "2.1 Orders", "2.2 Users"]
    paragraphs = []
    for title in titles:
        paragraphs += [line(title, 11), line("None yet")] if title[2] != " " else [line(title, 11)]
    assert outline(paragraphs) == list(zip([1, 2, 2] * 2, titles, strict=True))
