import pytest

from tests.readers.pdf.pages import CHINESE_PROSE, PROSE, blocks, markdown, wrapped


@pytest.mark.parametrize("text", [" ".join([PROSE] * 8), CHINESE_PROSE * 14], ids=["english", "chinese"])
@pytest.mark.parametrize(("step", "x"), [(1, 60), (5, 60), (1, 420)])
def test_line_numbers_stay_out_of_the_sentences(text, step, x):
    def draw(sheet):
        for number, line in enumerate(wrapped(text, 280), 1):
            if number % step == 0:
                sheet.setFont("Helvetica", 10)
                sheet.drawRightString(x, 720 - 20 * number, str(number))
            sheet.write(line, 80, 80 + 20 * number)

    assert markdown(draw) == text + "\n"
    assert [kind for kind, _ in blocks(draw)] == ["header", "paragraph"]


def test_court_paper_is_numbered_past_its_empty_lines():
    def draw(sheet):
        for number in range(1, 29):
            sheet.setFont("Helvetica", 10)
            sheet.drawRightString(60, 740 - 24 * number, str(number))
        sheet.rows(["The motion is granted.", "So ordered."], 80, 156, pitch=4.8)

    assert markdown(draw) == "The motion is granted.\n\nSo ordered.\n"


def test_the_numbers_of_clauses_stay():
    def draw(sheet):
        for number in range(1, 7):
            sheet.write(str(number), 60, 70 * number)
            sheet.prose(x=80, y=70 * number)

    assert [text for _, text in blocks(draw)] == [f"{number} {PROSE}" for number in range(1, 7)]


def test_the_numbers_of_a_table_s_rows_stay():
    def draw(sheet):
        for number, item in enumerate(["red apples", "green pears", "ripe plums", "sour limes", "sweet figs"], 1):
            for x, cell in ((60, str(number)), (100, item), (300, f"{number}.50")):
                sheet.write(cell, x, 100 + 14 * number)

    assert "header" not in dict(blocks(draw))
