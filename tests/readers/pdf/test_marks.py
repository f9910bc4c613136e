import pytest

from tests.readers.pdf.pages import markdown, raw_pdf, texts

LINE = "BT /H 10 Tf 72 700 Td (Pay within 6014 days.) Tj ET "


@pytest.mark.parametrize(
    ("drawn", "text"),
    [
        ("72 703 m 170 703 l S", "~~Pay within 6014 days.~~"),
        ("120.5 702.6 11 .6 re f", "Pay within ~~60~~14 days."),
        ("72 698.5 m 170 698.5 l S", "Pay within 6014 days."),
        ("20 703 m 500 703 l S", "Pay within 6014 days."),
    ],
)
def test_only_a_line_through_words_that_ends_with_them_strikes_them(drawn, text):
    assert texts(raw_pdf(LINE + drawn)) == [text]


def test_a_highlighter_s_stroke_strikes_nothing():
    assert texts(raw_pdf("1 1 0 RG 12 w 72 703 m 170 703 l S " + LINE)) == ["Pay within 6014 days."]


def test_an_annotation_strikes_words():
    page = "/Annots[<</Subtype/StrikeOut/Rect[72 697 118 709]/QuadPoints[72 709 118 709 72 697 118 697]>>]"
    assert texts(raw_pdf(LINE, page=page)) == ["~~Pay within~~ 6014 days."]


SQUARE = "72 699 9 9 re S "
FOUR_LINES = "72 699 9 .5 re f 72 707.5 9 .5 re f 72 699 .5 9 re f 80.5 699 .5 9 re f "
TICK = "73.5 703.5 m 75.5 701 l 80 707 l S "
CROSS = "72 699 m 81 708 l S 72 708 m 81 699 l S "


@pytest.mark.parametrize(
    ("drawn", "text"),
    [
        (SQUARE, "☐ Spare key"),
        (FOUR_LINES, "☐ Spare key"),
        (SQUARE + TICK, "☒ Spare key"),
        (FOUR_LINES + CROSS, "☒ Spare key"),
        (SQUARE + "BT /H 8 Tf 74 700.5 Td (X) Tj ET", "☒ Spare key"),
        (CROSS, "Spare key"),
        ("1 0 0 rg 72 699 9 9 re B 0 g", "Spare key"),
        (SQUARE + "63 699 9 9 re S 54 699 9 9 re S", "Spare key"),
    ],
)
def test_drawn_boxes_read_like_a_form_s_but_legends_and_grids_do_not(drawn, text):
    assert markdown(raw_pdf(drawn + " BT /H 10 Tf 87 700 Td (Spare key) Tj ET")).strip().removeprefix("- ") == text


def choice(*chosen):
    def draw(sheet):
        for row, (label, is_chosen) in enumerate(zip(("Cash", "Card", "Cheque"), chosen, strict=True)):
            sheet.circle(77, 703.5 - 30 * row, 5)
            if is_chosen:
                sheet.circle(77, 703.5 - 30 * row, 2.5, stroke=0, fill=1)
            sheet.write(label, 87, 100 + 30 * row)

    return markdown(draw).replace("- ", "").split()


def test_drawn_radio_buttons_read_like_a_form_s_but_round_bullets_do_not():
    assert choice(False, True, False) == ["☐", "Cash", "☒", "Card", "☐", "Cheque"]
    assert choice(False, False, False) == choice(True, True, True) == ["Cash", "Card", "Cheque"]


def test_ticks_and_crosses_with_no_box_are_read():
    content = (
        f"BT /H 10 Tf 30 700 Td (Sauna) Tj ET {TICK} 1 0 0 1 0 -40 cm BT /H 10 Tf 30 700 Td (Parking) Tj ET {CROSS}"
    )
    assert markdown(raw_pdf(content)).split() == ["Sauna", "✓", "Parking", "✗"]


def fraction(sheet, x, above, below, width):
    for text, y in ((above, 94), (below, 105)):
        sheet.setFont("Helvetica", 8)
        sheet.drawCentredString(x + width / 2, 800 - y, text)
    sheet.line(x, 703, x + width, 703)


@pytest.mark.parametrize(
    ("before", "above", "below", "width", "text"),
    [
        ("Add", "3", "4", 6, "Add 3/4 cup."),
        ("Add 2", "1", "2", 6, "Add 2 1/2 cup."),
        ("Add", "a + b", "12", 19, "Add (a + b)/12 cup."),
    ],
)
def test_a_stacked_fraction_keeps_its_bar(before, above, below, width, text):
    def draw(sheet):
        sheet.write(before)
        x = 72 + sheet.stringWidth(before, "Helvetica", 10) + (1 if before[-1].isdigit() else 3)
        fraction(sheet, x, above, below, width)
        sheet.write("cup.", x + width + 3)

    assert texts(draw) == [text]


def test_the_line_over_a_total_is_no_fraction():
    def draw(sheet):
        sheet.rows(["Sales", "Total"], y=94, pitch=1.2)
        sheet.rows(["120", "340"], 105, 94, pitch=1.2)
        sheet.line(105, 703, 122, 703)

    assert "/" not in markdown(draw)
