from itertools import zip_longest

import pytest

from tests.readers.pdf.pages import BOLD, CHINESE_PROSE, PROSE, markdown, numbered, texts, wrapped

COLUMNS = [f"{name} said so. {PROSE} {PROSE}" for name in ("Alice", "Brian", "Carol")]
TITLE = "A report on the three meetings that the committee held this year"


def rows():
    return [
        [(50 + 175 * at, 130 + 13 * row, line) for row, line in enumerate(wrapped(text, 160))]
        for at, text in enumerate(COLUMNS)
    ]


ORDERS = {
    "column by column": lambda: [line for column in rows() for line in column],
    "last column first": lambda: [line for column in reversed(rows()) for line in column],
    "row by row": lambda: [line for row in zip_longest(*rows()) for line in row if line],
}


@pytest.mark.parametrize("order", ORDERS)
def test_columns_are_read_in_turn_however_they_are_drawn(order):
    def draw(sheet):
        for x, y, line in ORDERS[order]():
            sheet.write(line, x, y)
        sheet.write(TITLE, 50, 112, size=14, font=BOLD)

    assert texts(draw) == [TITLE, *COLUMNS]


def test_a_sentence_runs_on_into_the_next_column():
    lines = wrapped(PROSE, 160)
    assert markdown(lambda sheet: (sheet.rows(lines[:3]), sheet.rows(lines[3:], x=300))) == PROSE + "\n"


def test_a_sidebar_is_read_whole_before_the_main_column():
    def draw(sheet):
        sheet.write("Contact", 40, 60, size=16, font=BOLD)
        sheet.rows(["London office", "Open all week"], 40, 100, pitch=3)
        sheet.write("Jane Doe", 220, 60, size=16, font=BOLD)
        sheet.prose(x=220, y=92, width=300)

    assert texts(draw) == ["Contact", "London office", "Open all week", "Jane Doe", PROSE]


def test_a_date_drawn_out_of_turn_stays_on_its_line():
    def draw(sheet):
        sheet.write("Since 2019", 460, 160)
        sheet.prose()
        sheet.write("Analyst at the bank", y=160)
        sheet.prose(y=190)

    assert texts(draw) == [PROSE, "Analyst at the bank Since 2019", PROSE]


def test_a_large_watermark_stays_out_of_the_text():
    assert texts(lambda sheet: (sheet.aslant("PAID", 100, 180, 60), sheet.prose())) == [PROSE, "PAID"]


def test_a_tiled_watermark_is_read_once():
    def draw(sheet):
        sheet.prose()
        for x in (60, 300):
            for y in (130, 400, 700):
                sheet.aslant("Property of Jane Doe", x, y, 11)

    assert texts(draw) == [PROSE, "Property of Jane Doe"]


def said(draw):
    """The words in order, whether they make lines or a table."""
    return " ".join(markdown(draw).replace("|", " ").replace("---", "").replace("**", "").split())


@pytest.mark.parametrize(("colon", "font"), [(":", None), ("", BOLD)])
def test_values_drawn_after_all_their_labels_stand_beside_them(colon, font):
    def draw(sheet):
        sheet.rows([f"{label}{colon}" for label in ("Name", "Team", "Grade")], font=font)
        sheet.prose(y=200)
        sheet.rows(["Alice Wong", "Sales", "Senior"], x=150)

    assert said(draw) == f"Name{colon} Alice Wong Team{colon} Sales Grade{colon} Senior {PROSE}"


def test_addresses_side_by_side_stay_apart():
    def draw(sheet):
        sheet.rows(["Bill to:", "Acme Ltd"])
        sheet.rows(["Invoice 1042", "Due in May"], x=220)

    assert said(draw) == "Bill to: Acme Ltd Invoice 1042 Due in May"


def test_text_that_lies_absurdly_far_does_not_bring_the_layout_down():
    def draw(sheet):
        for x, y, line in ORDERS["row by row"]():
            sheet.write(line, x, y)
        sheet.scale(1e9, 1)
        sheet.write("W", 0, 600)

    assert all(f"{name} said so. {PROSE}" in markdown(draw) for name in ("Alice", "Brian", "Carol"))


def test_two_texts_printed_over_each_other_are_not_shuffled():
    def draw(sheet):
        sheet.write("Here is a floating text box")
        sheet.write("Another line lies under it", x=76, y=101)

    assert "Here is a floating text box" in markdown(draw)


def test_cards_side_by_side_are_read_one_by_one():
    cards = [("412m", "Revenue"), ("14.2%", "Margin"), ("2,310", "Staff")]

    def page(sheet):
        sheet.prose(y=100)
        for x, (figure, label) in zip((72, 230, 390), cards, strict=True):
            sheet.write(figure, x, 200, size=24)
            sheet.write(label, x, 216)

    assert texts(page)[1:] == [text for card in cards for text in card]


def test_a_date_that_is_drawn_with_the_sidebar_goes_to_its_line():
    def page(sheet):
        sheet.rows(["Skills", "Python", "Forecasting"], x=40, y=100)
        sheet.write("2021 to 2024", 480, 200)
        sheet.prose(PROSE * 2, x=200, y=100, width=345)
        sheet.rows(["Lead Analyst", "Globex, London"], x=200, y=200)

    assert texts(page)[-2:] == ["Lead Analyst 2021 to 2024", "Globex, London"]


CARDS = [
    ("By bus", "Leaves every ten minutes from the square and stops at the gate."),
    ("By bicycle", "Follow the canal path and lock up beside the old mill."),
    ("On foot", "Cross the meadow and take the steps behind the school."),
]


def test_cards_are_read_whole_though_their_titles_are_drawn_first():
    def draw(sheet):
        for at, (title, _) in enumerate(CARDS):
            sheet.write(title, 50 + 180 * at, 200, size=16, font=BOLD)
        for at, (_, text) in enumerate(CARDS):
            sheet.prose(text, 50 + 180 * at, 235, 130, size=13)

    assert texts(draw) == [text for card in CARDS for text in card]


def test_two_rows_of_cards_are_read_a_row_at_a_time():
    def draw(sheet):
        for at, (title, text) in enumerate([*CARDS, CARDS[0]]):
            x, y = 50 + 250 * (at % 2), 200 + 90 * (at // 2)
            sheet.write(title, x, y, size=16, font=BOLD)
            sheet.prose(text, x, y + 20, 150, size=12)

    assert texts(draw) == [text for card in [*CARDS, CARDS[0]] for text in card]


def test_a_paragraph_that_flows_around_a_box_stays_whole():
    words = PROSE.split()
    lines = [*wrapped(" ".join(words[:20]), 200), *wrapped(" ".join(words[20:]), 450)]

    def draw(sheet):
        sheet.rows(lines)
        sheet.write("Did you know?", 380, 104, size=8)

    assert texts(draw) == [PROSE, "Did you know?"]


def test_two_fields_on_one_line_keep_their_own_values():
    def draw(sheet):
        sheet.write("Limit:", 400)
        sheet.write("Agreement number:")
        sheet.prose(y=200)
        sheet.write("MA 999", 185)

    assert texts(draw) == ["Agreement number: MA 999", "Limit:", PROSE]


@pytest.mark.parametrize(("text", "width"), [(PROSE, 21), (CHINESE_PROSE, 32)], ids=["english", "chinese"])
def test_a_large_initial_starts_its_word(text, width):
    def draw(sheet):
        sheet.write(text[0], y=113, size=30)
        first, second, *rest = wrapped(text[1:], 150)
        sheet.rows([first, second], x=72 + width)
        sheet.rows(rest, y=126)

    assert texts(draw) == [text]


def test_a_pale_level_watermark_is_furniture_and_a_pale_title_is_not():
    def draw(sheet, number):
        sheet.setFillGray(0.85)
        sheet.write(["North gate", "Pump house"][number - 1], y=130, size=26)
        sheet.write("SPECIMEN", 120, 225, size=60)
        sheet.setFillGray(0)
        sheet.prose(y=200)

    assert markdown(*numbered(draw, 2)) == f"# North gate\n\n{PROSE}\n\n# Pump house\n\n{PROSE}\n"


def test_columns_that_start_high_on_the_page_lend_it_no_header():
    def draw(sheet):
        for x, title in ((50, "Supplier review"), (320, "Service levels")):
            sheet.write(title, x, 40)
            sheet.prose(x=x, y=62, width=220)

    assert texts(draw) == ["Supplier review", PROSE, "Service levels", PROSE]


def test_an_equation_s_number_starts_no_item_in_the_next_column():
    def draw(sheet):
        sheet.prose(x=50, width=230)
        sheet.write("E = m c", 130, 178)
        sheet.write("(2)", 270, 178)
        sheet.prose(f"{PROSE} {PROSE}", x=300, width=230)

    assert texts(draw) == [PROSE, "E = m c (2)", f"{PROSE} {PROSE}"]


def test_a_caption_drawn_amid_the_other_column_s_lines_stays_out_of_them():
    *upper, last = wrapped(PROSE, 230)
    caption = "Figure 4. The mill and its wheel in spring"

    def draw(sheet):
        sheet.rows([*upper], x=320)
        sheet.write(caption, 50, 100 + 13 * len(upper))
        sheet.write(f"{last} So it was agreed by all who came.", 320, 100 + 13 * len(upper))

    assert texts(draw) == [caption, f"{PROSE} So it was agreed by all who came."]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (
            ["For the Customer", "Name: Ada Okafor", "Title: Director"],
            ["For the Supplier", "Name: Ben Lind", "Title: Owner"],
        ),
        (["甲方（盖章）：", "法定代表人：王明", "日期："], ["乙方（盖章）：", "法定代表人：李华", "日期："]),
    ],
)
def test_two_parties_who_sign_side_by_side_keep_their_own_names(first, second):
    def draw(sheet):
        sheet.prose()
        for row, (left, right) in enumerate(zip(first, second, strict=True)):
            sheet.write(left, 72, 300 + 24 * row)
            sheet.write(right, 340, 300 + 24 * row)

    assert texts(draw)[1:] == first + second


def test_an_address_is_not_dealt_into_the_details_beside_it():
    address = ["Northwind Systems plc", "Quay Street", "Glasgow G1 4AB"]
    details = ["Invoice no: NW-20418", "Date: 30 June 2025", "Due: 30 July 2025"]

    def draw(sheet):
        sheet.prose()
        for row, (left, right) in enumerate(zip(address, details, strict=True)):
            sheet.write(left, 72, 300 + 13 * row)
            sheet.write(right, 340, 300 + 13 * row)

    assert " ".join(texts(draw)[1:]) == " ".join(address + details)
