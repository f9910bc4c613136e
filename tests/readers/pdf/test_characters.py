import pytest

from tests.readers.pdf.pages import blocks, mapped_pdf, raw_pdf, texts


def shown(codes, meanings):
    return mapped_pdf(f"BT /F 10 Tf 72 700 Td ({codes}) Tj ET", meanings)


@pytest.mark.parametrize(
    ("codes", "meanings", "text"),
    [
        ("of#ce hours", {"#": "ﬁ"}, "office hours"),
        ("ABCD", {"A": "⼈", "B": "⺠", "C": "银", "D": "⾏"}, "人民银行"),
        ("M#uller", {"#": "¨"}, "Müller"),
        ("AB", {"A": "𠮷", "B": "田"}, "𠮷田"),
    ],
)
def test_glyphs_become_the_characters_that_people_type(codes, meanings, text):
    assert texts(shown(codes, meanings)) == [text]


def test_arabic_is_in_reading_order_with_its_latin_words_and_ligatures():
    # Drawn from left to right, as it is seen. L is the one glyph for lam and alef.
    meanings = dict(zip("abcdeLfg", [*"ةغلبم", "لا", *"سن"], strict=True))
    assert texts(shown("eLf Python abcd", meanings)) == ["بلغة Python سلام"]


def test_a_dingbat_is_a_bullet_whatever_letter_it_is_stored_as():
    content = "BT /F 10 Tf 72 700 Td (l) Tj /H 10 Tf 18 0 Td (Apples) Tj ET"
    data = raw_pdf(content, "/Subtype/TrueType/BaseFont/Wingdings-Regular/Encoding/WinAnsiEncoding")
    assert blocks(data) == [("list", "Apples")]


def test_text_printed_twice_is_read_once():
    def draw(sheet):
        for shift in (0, 0.4):
            for row in range(8):
                sheet.write(f"Line {row} is bold.", 72 + shift, 100 + 30 * row)

    assert texts(draw) == [f"Line {row} is bold." for row in range(8)]


def test_letters_that_are_spaced_out_are_words():
    def draw(sheet):
        for at, letter in enumerate("HALF YEAR"):
            sheet.write(letter.strip(), 72 + 9 * at, font="Courier")
        sheet.write("Choose from A B C D or E.", y=200)

    assert texts(draw) == ["HALF YEAR", "Choose from A B C D or E."]


def test_an_invisible_alphabet_off_the_page_is_not_read():
    content = "BT /F 10 Tf 72 700 Td (Air toxics) Tj 3 Tr /F 100 Tf 470 0 Td (zyxwvutsrqponmlk) Tj ET"
    assert texts(raw_pdf(content)) == ["Air toxics"]
