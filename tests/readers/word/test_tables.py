import pytest

from docsluice.model import Merge
from tests.readers.word.build import cell, control, markdown, p, prop, read, row, run, table, warning_codes

STARTS, CONTINUES = prop("vMerge", "restart"), prop("vMerge")


def read_table(*rows):
    (block,) = read(table(*rows)).blocks
    return block.table


def bold(text, *props):
    return cell(p(run(text, prop("b"))), *props)


def span(columns):
    return prop("gridSpan", columns)


def test_merges_across_and_down_make_a_header_of_two_rows():
    found = read_table(
        row(cell("Site", STARTS), cell("Sales", span(2))), row(cell("", CONTINUES), "Q1", "Q2"), row("Hull", "1", "2")
    )
    assert found.rows == (("Site", "Sales", ""), ("", "Q1", "Q2"), ("Hull", "1", "2"))
    assert found.merges == (Merge(row=0, column=0, rows=2), Merge(row=0, column=1, columns=2))
    assert found.header_rows == 2


def test_the_older_way_to_merge_across():
    found = read_table(row(cell("Both", prop("hMerge", "restart")), cell("", prop("hMerge"))), row("1", "2"))
    assert found.merges == (Merge(row=0, column=0, columns=2),)


@pytest.mark.parametrize(("covered", "codes"), [("Hull", []), ("Leeds", ["hidden_skipped"])])
def test_text_that_a_merge_covers_is_not_shown(covered, codes):
    document = read(table(row(cell("Hull", STARTS), "1"), row(cell(covered, CONTINUES), "2")))
    assert (document.blocks[0].table.rows, warning_codes(document)) == ((("Hull", "1"), ("", "2")), codes)


def test_a_cell_cannot_continue_one_that_is_not_merged():
    assert read_table(row("a", "1"), row(cell("b", CONTINUES), "2")).rows == (("a", "1"), ("b", "2"))


def test_a_late_row_keeps_its_columns():
    found = read_table(row("a", "b", "c"), row("Total", "9", props=prop("gridBefore", 1)), row("short"))
    assert found.rows[1:] == (("", "Total", "9"), ("short", "", ""))


def test_borders_a_hair_apart_make_no_column():
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in (2000, 15, 2000))
    rows = row(cell("Item", span(2)), "Price"), row("Bolt", cell("4", span(2)))
    assert read_table(f"<w:tblGrid>{grid}</w:tblGrid>", *rows).rows == (("Item", "Price"), ("Bolt", "4"))


def test_a_huge_span_costs_nothing():
    assert read_table(row(cell("a", span(10**9)), "b"), row("c", props=prop("gridBefore", 10**9))).rows[1] == ("", "c")


def test_deleted_and_empty_rows_go_and_wrapped_ones_stay():
    wrapped = control(row(control(cell("c")), "d"))
    found = read_table(row("", ""), row("a", "b"), row("old", "old", props="<w:del/>"), row("", ""), wrapped)
    assert (found.rows, found.header_rows) == ((("a", "b"), ("c", "d")), 1)


def test_rows_that_repeat_on_each_page_are_the_header_and_are_not_bold():
    repeats = prop("tblHeader")
    found = read_table(row(bold("Load"), "Span", props=repeats), row("kN", "m", props=repeats), row(bold("4"), "2"))
    assert (found.rows, found.header_rows) == ((("Load", "Span"), ("kN", "m"), ("**4**", "2")), 2)


def test_a_title_row_does_not_displace_the_header():
    assert read_table(row(cell("Stock", span(2))), row(bold("Part"), bold("Count")), row("Bolt", "4")).header_rows == 2


def test_a_form_has_no_header():
    assert read_table(row(bold("Name"), "Li"), row(bold("Team"), "Sales")).header_rows == 0


def test_a_table_that_only_frames_its_content_is_unwrapped():
    inner = table(row("a", "b"))
    assert markdown(table(row(cell(p("Warning", style="Heading1") + p("Hot."))))) == "# Warning\n\nHot."
    assert markdown(table(row("Intro"), row(cell(inner + p())))) == "Intro\n\n| a | b |\n| --- | --- |"


def test_a_caption_goes_with_its_table():
    assert read(p("Costs", style="Caption"), table(row("a", "b"))).blocks[1].table.caption == "Costs"


@pytest.mark.parametrize(
    ("rows", "header_rows"),
    [
        ([row("", cell("2023", span(2))), row("Site", "Plan", "Actual"), row("Hull", "1", "2")], 2),
        ([row(cell("费用表", span(2))), row("项目", "金额"), row("差旅", "300")], 2),
        ([row("Site", cell("Load", span(2))), row("York", "shut", "shut"), row("Hull", "1", "2")], 1),
        ([row("Client:", "Beta"), row("日期：", "五月")], 0),
    ],
)
def test_header_rows_with_nothing_in_bold(rows, header_rows):
    assert read_table(*rows).header_rows == header_rows


def test_columns_of_a_page_made_with_a_table_are_unwrapped():
    columns = (
        cell(p(name, props=prop("outlineLvl", 0)) + p(text)) for name, text in (("Skills", "Welding"), ("Work", "Acme"))
    )
    assert markdown(table(row(*columns))) == "# Skills\n\nWelding\n\n# Work\n\nAcme"
