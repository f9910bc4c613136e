import pytest

import docsluice
from tests.readers.pdf.pages import BOLD, CHINESE_PROSE, PROSE, blocks, markdown, read, texts, wrapped
from tests.support import rendered

OTHER = (
    "Our auditors then tested a sample of the invoices, and they found that every one of them had been approved by "
    "two managers before the money left the account."
)


def test_wrapped_lines_are_one_paragraph_and_a_gap_starts_another():
    assert texts(lambda sheet: (sheet.prose(), sheet.prose(OTHER, y=150))) == [PROSE, OTHER]


def test_chinese_lines_are_joined_without_spaces():
    assert texts(lambda sheet: sheet.prose(CHINESE_PROSE, width=180)) == [CHINESE_PROSE]


def test_a_last_line_shorter_than_the_indent_stays_with_its_paragraph():
    def draw(sheet):
        sheet.write(CHINESE_PROSE[:28], x=92)
        sheet.write("款。", y=114)

    assert texts(draw) == [CHINESE_PROSE[:28] + "款。"]


def test_the_room_that_word_leaves_beside_chinese_is_no_space():
    def draw(sheet):
        sheet.write("本报告期为")
        sheet.write("2024", x=124.5)
        sheet.write("年度。", x=149.3)
        sheet.write("第二章 审批流程已经完成。", y=200)

    assert texts(draw) == ["本报告期为2024年度。", "第二章 审批流程已经完成。"]


def test_a_signature_and_its_date_set_right_are_apart():
    def draw(sheet):
        sheet.prose(CHINESE_PROSE, width=400)
        sheet.write("华信科技股份有限公司", x=372, y=126)
        sheet.write("二〇二四年三月", x=402, y=139)

    assert texts(draw) == [CHINESE_PROSE, "华信科技股份有限公司", "二〇二四年三月"]


def test_a_wide_space_in_a_justified_line_does_not_cut_it():
    def draw(sheet):
        sheet.write("The board met twice in the spring and once more in the summer to")
        sheet.write("settle the terms of the loan.", y=113)
        sheet.write("It then wrote to the bank and", x=225, y=113)
        sheet.write("asked for the money to be paid before the end of the quarter.", y=126)

    (paragraph,) = texts(draw)
    assert "summer to settle the terms of the loan. It then wrote to the bank and asked" in paragraph


@pytest.mark.parametrize(
    ("end", "start", "word"), [("inspec-", "tion", "inspection"), ("self-", "insured", "self-insured")]
)
def test_a_hyphen_at_the_end_of_a_line_stays_only_if_it_belongs(end, start, word):
    lines = [f"The rules of the scheme were written for every kind of {end}", f"{start} and nothing else."]
    assert f"kind of {word} and" in markdown(lambda sheet: sheet.rows(lines))


def two_pages(first, second):
    return lambda sheet: sheet.rows(first, y=690), lambda sheet: sheet.rows(second)


@pytest.mark.parametrize("text", [PROSE, CHINESE_PROSE])
def test_a_sentence_across_pages_is_whole_in_markdown_and_cites_both(text):
    lines = wrapped(text, 200)
    document = read(*two_pages(lines[:2], lines[2:]))
    assert [(block.locator.page, block.continues) for block in document.blocks] == [(1, False), (2, True)]
    assert docsluice.to_markdown(document) == text + "\n"
    (chunk,) = docsluice.chunk(document)
    assert chunk.text == text
    assert [locator.page for locator in chunk.locators] == [1, 2]


def test_a_word_cut_by_the_page_is_whole():
    first = ["The rules of the scheme were written some years ago", "and they were meant for every kind of inspec-"]
    assert texts(*two_pages(first, ["tion that we do."]))[0].endswith("of inspection")


def test_a_finished_paragraph_is_not_continued():
    assert markdown(*two_pages(wrapped(PROSE, 300), wrapped(OTHER, 300))) == f"{PROSE}\n\n{OTHER}\n"


def test_a_figure_that_cuts_a_sentence_goes_after_it():
    lines = wrapped(PROSE, 200)
    pages = (
        (lambda sheet: sheet.rows(lines[:2], y=690)),
        (lambda sheet: (sheet.picture(), sheet.rows(lines[2:], y=500))),
    )
    assert markdown(*pages).startswith(f"{PROSE}\n\n![](asset://")


def test_bold_and_superscripts_are_kept():
    def draw(sheet):
        text = sheet.beginText(72, 700)
        for words, font, size, rise in [
            ("The floor is ", "Helvetica", 10, 0),
            ("forty", BOLD, 10, 0),
            (" m", "Helvetica", 10, 0),
            ("2", "Helvetica", 6, 4),
            (" in all.", "Helvetica", 10, 0),
        ]:
            text.setFont(font, size)
            text.setRise(rise)
            text.textOut(words)
        sheet.drawText(text)

    assert texts(draw) == ["The floor is **forty** m<sup>2</sup> in all."]


def test_a_footnote_is_tied_to_its_mark_and_labels_stay_unique():
    def draw(sheet):
        sheet.write("Prices exclude delivery")
        sheet.write("1", x=174, y=96, size=6)
        sheet.write("1 Except within the city.", y=600, size=8)

    assert texts(draw, draw) == [
        "Prices exclude delivery[^1]",
        "[^1]: Except within the city.",
        "Prices exclude delivery[^1-p2]",
        "[^1-p2]: Except within the city.",
    ]


def test_code_keeps_its_indents_and_its_chinese_comments():
    def draw(sheet):
        sheet.prose()
        sheet.rows(["def main():", "    #", "    run(port=80)"], y=160, font="Courier")
        sheet.write("启动服务", x=108, y=173)

    assert blocks(draw)[1] == ("code", "def main():\n    # 启动服务\n    run(port=80)")


def test_a_typed_letter_is_no_code():
    assert blocks(lambda sheet: sheet.prose(font="Courier")) == [("paragraph", PROSE)]


def test_what_looks_like_markdown_stays_text():
    text = "# Use *all* of <b> and ![x](asset://1) here."
    assert rendered(markdown(lambda sheet: sheet.write(text))).get_text().strip() == text


def test_chinese_written_downward_is_read_from_the_right():
    def draw(sheet):
        for column, line in enumerate(wrapped(CHINESE_PROSE, 200)):
            for row, character in enumerate(line):
                sheet.write(character, 500 - 15 * column, 100 + 10 * row)

    (block,) = read(draw).blocks
    assert block.text == CHINESE_PROSE
    assert block.locator.bbox == pytest.approx((470, 92, 510, 292), abs=1)


def test_short_centred_chinese_lines_are_apart():
    def draw(sheet):
        sheet.write("战略发展部", 275)
        sheet.write("二〇二五年一月", 265, 113)

    assert texts(draw) == ["战略发展部", "二〇二五年一月"]


def test_fields_on_lines_of_one_length_stay_apart():
    lines = ["发票号码：24312000000123", "开票日期：2024年5月16日"]
    assert texts(lambda sheet: sheet.rows(lines)) == lines


def test_an_indent_starts_a_paragraph_after_a_full_line_with_no_stop():
    def page(sheet):
        sheet.write(CHINESE_PROSE[:18], x=92)
        sheet.write(CHINESE_PROSE[18:35] + "（甲）", y=113)
        sheet.write(CHINESE_PROSE[:18], x=92, y=126)

    assert texts(page) == [CHINESE_PROSE[:35] + "（甲）", CHINESE_PROSE[:18]]


def test_room_beside_chinese_punctuation_is_no_space():
    def page(sheet):
        sheet.write("人人生而自由，")
        sheet.write("一律平等。", x=148)

    assert texts(page) == ["人人生而自由，一律平等。"]


def test_code_may_have_line_numbers_in_another_font():
    def page(sheet):
        sheet.prose()
        for number, line in enumerate(["total = 0", "total += price"], 1):
            sheet.write(str(number), 72, 200 + 12 * number, size=6)
            sheet.write(line, 82, 200 + 12 * number, font="Courier")

    assert blocks(page)[1] == ("code", "1 total = 0\n2 total += price")


def test_a_value_of_several_lines_stays_with_its_label():
    def draw(sheet):
        sheet.write("Address:")
        sheet.rows(["Acme Ltd", "12 Mill Lane", "York"], x=180)
        sheet.write("Phone:", y=139)
        sheet.write("555 0100", 180, 139)
        sheet.prose(y=200)

    assert " ".join(markdown(draw).replace("|", " ").split()).count("Address: Acme Ltd 12 Mill Lane York") == 1
    assert "York Phone" not in markdown(draw)


def test_figures_one_under_the_other_are_not_run_together():
    figures = ["2,366,943.62", "7,818,499.38", "7,396,758.91"]
    assert texts(lambda sheet: (sheet.prose(), sheet.rows(figures, y=300)))[1:] == figures
