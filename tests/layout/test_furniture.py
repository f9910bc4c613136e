import pytest

from tests.readers.pdf.pages import BOLD, PROSE, blocks, markdown, numbered


def with_line(text, y, count=4, **style):
    def draw(sheet, number):
        sheet.write(text.format(page=number, serial=1000 + number, total=number * 37), y=y, **style)
        sheet.prose(y=200)

    return numbered(draw, count)


@pytest.mark.parametrize(
    "text",
    ["{page}", "Page {page} of 4", "— {page} —", "第 {page} 页 共 4 页", "A-{page}", "Acme Ltd | {page}", "Acme Ltd"],
)
def test_footers_are_blocks_but_not_markdown(text):
    pages = with_line(text, 770, size=8)
    assert [line for kind, line in blocks(*pages) if kind == "footer"] == [text.format(page=n) for n in (1, 2, 3, 4)]
    assert markdown(*pages) == "\n\n".join([PROSE] * 4) + "\n"


def test_a_header_may_name_the_section_beside_the_page_number():
    def draw(sheet, number):
        sheet.write(["Leave and rest", "Pay and tax", "Travel abroad"][number - 1], y=40)
        sheet.write(str(number + 10), x=520, y=40)
        sheet.prose()

    assert [kind for kind, _ in blocks(*numbered(draw, 3))] == ["header", "paragraph"] * 3


@pytest.mark.parametrize(
    ("text", "y"), [("Invoice {serial}", 80), ("Question {page}", 80), ("Total due: {total}", 730), ("{total}", 730)]
)
def test_a_number_that_is_not_the_page_s_is_content(text, y):
    assert {kind for kind, _ in blocks(*with_line(text, y))} == {"paragraph"}


def test_a_repeated_title_is_read_once():
    assert markdown(*with_line("Price list", 70, size=18, font=BOLD)).count("Price list") == 1


def test_a_line_that_chance_puts_at_the_top_of_several_pages_is_content():
    def draw(sheet, number):
        if number % 3 == 1:
            sheet.write("Not applicable", y=85)
        sheet.prose(PROSE * 3, y=120 if number % 3 == 1 else 85)

    assert markdown(*numbered(draw, 9)).count("Not applicable") == 3


def test_a_repeated_line_under_one_that_changes_is_content():
    def draw(sheet, number):
        sheet.write(f"Employee: {['Alice', 'Brian', 'Carol'][number - 1]}", y=60)
        sheet.write("Department: Sales", y=90)
        sheet.prose(y=200)

    assert markdown(*numbered(draw, 3)).count("Department: Sales") == 3


def test_a_watermark_on_every_page_is_left_out():
    def draw(sheet):
        sheet.prose()
        sheet.aslant("CONFIDENTIAL", 100, 500, 60)

    assert markdown(draw, draw) == f"{PROSE}\n\n{PROSE}\n"


def test_a_file_of_nothing_but_repeats_keeps_them():
    assert markdown(*numbered(lambda sheet, _: sheet.write("Received", y=40), 2)) == "Received\n\nReceived\n"


def test_the_page_number_may_change_sides():
    def draw(sheet, number):
        sheet.write(f"Report 2024 | {number}" if number % 2 else f"{number} | Report 2024", y=770)
        sheet.prose()

    assert "Report" not in markdown(*numbered(draw, 3))


@pytest.mark.parametrize("text", ["Source: company accounts", "单位：万元"])
def test_a_remark_on_each_page_s_table_is_content(text):
    assert markdown(*with_line(text, 730, size=8)).count(text) == 4


def test_a_total_is_content_though_the_next_statement_has_the_same():
    def statement(sheet, number):
        sheet.prose()
        sheet.write("Amount due: $120.00", y=760)

    assert markdown(*numbered(statement, 3)).count("120.00") == 3


@pytest.mark.parametrize("text", ["{}", "F-{}", "{} Acme Ltd"])
def test_a_page_number_may_follow_the_text_wherever_that_ends(text):
    def draw(sheet, number):
        sheet.prose()
        sheet.write(text.format(number + 40), x=290, y=200 + 70 * number)

    assert [kind for kind, _ in blocks(*numbered(draw, 4))] == ["paragraph", "footer"] * 4


def test_a_last_figure_that_does_not_count_the_pages_is_content():
    def draw(sheet, number):
        sheet.prose()
        sheet.write(str(number * 7), x=290, y=300)

    assert {kind for kind, _ in blocks(*numbered(draw, 4))} == {"paragraph"}


@pytest.mark.parametrize(("owner", "later"), [("Goods inward", "header"), ("Owner {name}", "table")])
def test_a_boxed_header_is_read_once_unless_it_changes(owner, later):
    def draw(sheet, number):
        rows = [["Acme Ltd", "Procedure", "SOP-014"], ["Hull", owner.format(name="ABC"[number - 1]), f"Page {number}"]]
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                sheet.box(72 + 150 * column, 40 + 20 * row, 150, 20)
                sheet.write(cell, 76 + 150 * column, 54 + 20 * row)
        sheet.prose(y=200)

    assert [kind for kind, _ in blocks(*numbered(draw, 3))][::2] == ["table", later, later]


@pytest.mark.parametrize("y", [400, 770])
def test_a_last_line_with_a_serial_number_stays(y):
    text = markdown(*with_line("Please quote reference {serial}", y))
    assert all(f"reference {serial}" in text for serial in range(1001, 1005))


def test_the_ends_of_an_axis_are_no_page_numbers():
    def draw(sheet):
        for step in range(6):
            sheet.write(str(20 * step), 40, 770 - 146 * step)
        sheet.prose(y=260, x=100)

    assert {kind for kind, _ in blocks(draw)} == {"paragraph"}


def test_the_bold_title_of_a_batch_of_letters_is_read_once():
    assert markdown(*with_line("Certificate of employment", 84, font=BOLD)).count("Certificate of employment") == 1


@pytest.mark.parametrize("y", [400, 720])
def test_a_last_line_of_the_text_stays_though_its_number_is_the_page_s(y):
    text = markdown(*with_line("Instalment {page}", y))
    assert all(f"Instalment {page}" in text for page in range(1, 5))


def test_a_header_that_names_each_page_s_own_section_is_furniture():
    titles = ("Storage", "Sectors", "Streams", "Directory")

    def draw(sheet, number):
        sheet.write(titles[number - 1], x=480, y=35)
        sheet.write(titles[number - 1], y=120, size=18, font=BOLD)
        sheet.prose(y=160)

    assert [kind for kind, _ in blocks(*numbered(draw, 4))] == ["header", "heading", "paragraph"] * 4
