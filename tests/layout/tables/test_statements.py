"""Financial statements as filings set them: shaded bands, blank rows, loose signs and tiers of headings."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import docsluice
from tests.layout.tables.making import PROSE, drawn, only_table, tables_of, write_rows

RIGHTS = (380, 460, 540)
YEARS = ("", "2024", "2023", "2022")
REVENUE = ("Revenue", "$ 39,403", "$ 39,528", "$ 40,339")
COSTS = ("Cost of sales", "(29,963)", "—", "31,292")
PROFIT = ("Gross profit", "9,440", "9,191", "47")
SECTION = ("Earnings per share:", "", "", "")
BASIC = ("Basic", "$ 3.79", "$ (2.33)", "$ 3.57")


def write(canvas, rows, top=700, pitch=14, shaded=False):
    """A row of None is blank. A currency sign stands at its column's left, close to the figure before."""
    for number, row in enumerate(rows):
        y = top - pitch * number
        if shaded and number % 2:
            canvas.setFillColorRGB(0.8, 0.93, 1)
            for left, width in ((58, 244), (302, 2), *((right - 76, 80) for right in RIGHTS)):
                canvas.rect(left, y - 4, width, pitch, stroke=0, fill=1)
            canvas.setFillColorRGB(0, 0, 0)
        label, *figures = row or ("",)
        canvas.drawString(60, y, label)
        for right, figure in zip(RIGHTS, figures, strict=False):
            if figure.startswith("$"):
                canvas.drawString(right - 76, y, "$")
            canvas.drawRightString(right, y, figure.removeprefix("$ "))


@pytest.mark.parametrize("shaded", [False, True])
def test_one_table_across_blank_rows_and_sections(shaded):
    rows = (YEARS, REVENUE, COSTS, None, PROFIT, None, None, SECTION, BASIC, None, BASIC)
    table = only_table(drawn(lambda canvas: write(canvas, rows, shaded=shaded)))
    assert (table.rows, table.header_rows) == (tuple(filter(None, rows)), 1)


@settings(max_examples=25)
@given(
    st.lists(st.sampled_from([REVENUE, COSTS, PROFIT, BASIC, SECTION, None]), max_size=8),
    st.sampled_from([12, 14, 17]),
    st.booleans(),
)
def test_any_mix_of_rows_comes_back_as_written(middle, pitch, shaded):
    rows = [YEARS, REVENUE, *(row for each in middle for row in (each, COSTS)), PROFIT]
    table = only_table(drawn(lambda canvas: write(canvas, rows, pitch=pitch, shaded=shaded)))
    assert table.rows == tuple(filter(None, rows))


@pytest.mark.parametrize("underlined", [False, True])
def test_a_heading_spans_the_years_under_it(underlined):
    def draw(canvas):
        canvas.drawCentredString(430, 714, "Year Ended May 31,")
        if underlined:
            canvas.line(304, 711, 540, 711)
        write(canvas, (YEARS, REVENUE, COSTS, PROFIT))

    table = only_table(drawn(draw))
    assert table.rows[: table.header_rows] == (("", "Year Ended May 31,", "", ""), YEARS)
    assert [(merge.row, merge.column, merge.columns) for merge in table.merges if merge.columns > 1] == [(0, 1, 3)]


def test_dates_that_wrap_are_one_heading_each():
    rows = (("", "December", "December", "December"), ("", "31, 2024", "31, 2023", "31, 2022"), REVENUE, COSTS, PROFIT)
    table = only_table(drawn(lambda canvas: write(canvas, rows, pitch=12)))
    assert table.rows[: table.header_rows] == (("", "December 31, 2024", "December 31, 2023", "December 31, 2022"),)


def test_a_wrapped_label_stays_with_its_figures():
    rows = (YEARS, REVENUE, ("Changes in assets and liabilities, net of",), ("acquisitions", *PROFIT[1:]), COSTS)
    table = only_table(drawn(lambda canvas: write(canvas, rows)))
    assert table.rows[2] == ("Changes in assets and liabilities, net of acquisitions", *PROFIT[1:])


def test_a_label_that_ends_in_a_stop_does_not_end_the_table():
    rows = (YEARS, REVENUE, COSTS, ("Earnings that are attributable to Acme Inc.", "", "", ""), BASIC, PROFIT)
    assert only_table(drawn(lambda canvas: write(canvas, rows))).rows == rows


def test_brackets_and_percent_signs_that_stand_apart_stay_with_their_figure():
    def draw(canvas):
        write(canvas, (YEARS, ("Growth", "4.5", "(1.5", "2.0"), COSTS, PROFIT))
        write_rows(canvas, [("%", ")%", "%")], [right + 9 for right in RIGHTS], top=686)

    assert only_table(drawn(draw)).rows[1] == ("Growth", "4.5 %", "(1.5 )%", "2.0 %")


def test_a_second_header_starts_a_second_table():
    earlier = ("", "2021", "2020", "2019")
    document = drawn(lambda canvas: write(canvas, (YEARS, REVENUE, COSTS, None, earlier, REVENUE, PROFIT)))
    assert [table.rows for table in tables_of(document)] == [(YEARS, REVENUE, COSTS), (earlier, REVENUE, PROFIT)]


def test_a_column_of_prose_beside_the_table_stays_prose():
    rows = (("Item", "2024"), *(row[:2] for row in (PROFIT, COSTS, PROFIT, COSTS)))
    lines = [" ".join(PROSE.split()[start : start + 7]) for start in range(0, 42, 7)]

    def draw(canvas):
        write_rows(canvas, [(line,) for line in lines], [50], pitch=12)
        write_rows(canvas, rows, [320, 500], pitch=15)

    document = drawn(draw)
    assert (only_table(document).rows, document.blocks[0].text) == (rows, PROSE)


def test_a_note_beside_the_totals_stays_one_paragraph():
    note = [
        "Please quote the number of this invoice",
        "with every payment, and report any damage",
        "within seven days.",
    ]
    items = (("Item", "Qty", "Rate", "Amount"), ("Oars", "4", "12.00", "48.00"), ("Polish", "2", "21.50", "43.00"))
    totals = (("", "", "Subtotal", "91.00"), ("", "", "Tax", "9.10"), ("", "", "Total", "100.10"))

    def draw(canvas):
        write(canvas, items)
        write_rows(canvas, [(line,) for line in note], [60], top=650, pitch=12)
        write(canvas, totals, top=650)

    document = drawn(draw)
    assert only_table(document).rows == items + totals
    assert [block.text for block in document.blocks if not block.table] == [" ".join(note)]


@pytest.mark.parametrize("angle", [90, 270])
def test_a_table_set_sideways_on_an_upright_page(angle):
    rows = (YEARS, REVENUE, COSTS, PROFIT)

    def draw(canvas):
        write_rows(canvas, [(PROSE[:60],)] * 30, [280])
        canvas.translate(*((820, 100) if angle == 90 else (-560, 740)))
        canvas.rotate(angle)
        write(canvas, rows)

    (block,) = (block for block in drawn(draw).blocks if block.table)
    assert block.table.rows == rows
    assert block.locator.bbox.right < 280 and block.locator.bbox.height > block.locator.bbox.width


@pytest.mark.parametrize("repeats_header", [False, True])
def test_each_chunk_has_the_title_the_units_and_the_header_on_both_pages(repeats_header):
    def draw(canvas):
        for page in range(2):
            if not page or repeats_header:
                canvas.drawString(60, 735, "Statements of income")
                canvas.drawString(60, 720, "(In millions)")
            write(canvas, [YEARS] * (not page or repeats_header) + [REVENUE, COSTS] * 22)
            canvas.showPage()

    document = drawn(draw)
    assert len(only_table(document).rows) == 89
    chunks = [chunk for chunk in docsluice.chunk(document, max_tokens=300) if "Revenue" in chunk.text]
    assert {locator.page for chunk in chunks for locator in chunk.locators} == {1, 2}
    for chunk in chunks:
        assert "Statements of income" in chunk.embed_text
        assert "(In millions)" in chunk.text and "| 2024 | 2023 | 2022 |" in chunk.text


def test_only_figures_with_no_header_get_a_warning():
    rows = (REVENUE, COSTS, REVENUE, BASIC)
    assert not drawn(lambda canvas: write(canvas, (YEARS, *rows))).warnings
    (warning,) = drawn(lambda canvas: write(canvas, rows)).warnings
    assert (warning.code, warning.locator.page) == ("table_unclear", 1)
    assert "no header" in warning.message


def test_what_a_browser_prints_at_the_edges_of_the_page_is_no_row():
    rows = (YEARS, *(REVENUE, COSTS) * 28)

    def draw(canvas):
        write(canvas, rows, top=800, pitch=13.6)
        canvas.setFont("Helvetica", 8)
        write_rows(canvas, [("12/31/26, 8:29 PM", "Statement")], [60, 400], top=818)
        write_rows(canvas, [("example.com/statement", "1/3")], [60, 530], top=20)

    assert only_table(drawn(draw)).rows == rows


def test_the_last_row_keeps_the_rest_of_its_description():
    rows = [("Date", "Description", "Out", "Balance"), *[("5 June", "Card payment", "23.04", "1,502.46")] * 3]
    table = only_table(drawn(lambda c: write_rows(c, [*rows, ("", "ACME LTD", "", "")], [60, 130, 300, 380], pitch=12)))
    assert table.rows == (*rows[:-1], ("5 June", "Card payment ACME LTD", "23.04", "1,502.46"))
