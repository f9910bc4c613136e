from io import BytesIO

import pytest
from PIL import Image

from tests.readers.pdf.pages import HEIGHT, PROSE, blocks, photo, read, result_of


def only_figure(*pages):
    result = result_of(*pages)
    (figure,) = (block for block in result.document.blocks if block.kind == "figure")
    return figure, Image.open(BytesIO(result.assets[figure.asset_id])).convert("RGB")


def kinds(*pages):
    return [kind for kind, _ in blocks(*pages)]


def test_a_picture_stands_between_its_paragraphs_with_its_caption():
    def draw(sheet):
        sheet.prose()
        sheet.prose(y=480)
        sheet.write("Figure 1: The new office", y=420)
        sheet.picture()

    assert kinds(draw) == ["paragraph", "figure", "caption", "paragraph"]


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_the_asset_shows_the_picture(kind):
    figure, image = only_figure(lambda sheet: (sheet.prose(), sheet.picture(data=photo(kind))))
    assert figure.locator.bbox == (72, 200, 372, 400)
    assert image.getpixel((112, 112)) == pytest.approx(Image.open(BytesIO(photo(kind))).getpixel((112, 112)), abs=12)


def test_what_is_cropped_away_is_not_in_the_figure():
    def draw(sheet):
        sheet.prose()
        window = sheet.beginPath()
        window.rect(72, HEIGHT - 300, 100, 100)
        sheet.clipPath(window, stroke=0)
        sheet.picture()

    figure, image = only_figure(draw)
    assert figure.locator.bbox == (72, 200, 172, 300)
    assert image.width == pytest.approx(image.height, abs=1)


def test_what_a_black_box_covers_is_not_in_the_figure():
    _, image = only_figure(lambda sheet: (sheet.prose(), sheet.picture(), sheet.box(200, 280, 44, 40, "black")))
    assert max(image.getpixel((image.width // 2, image.height // 2))) < 10


def test_a_picture_cut_into_strips_is_one_figure():
    def draw(sheet):
        sheet.prose()
        for strip in range(4):
            sheet.picture(y=200 + 20 * strip, height=20)

    assert only_figure(draw)[0].locator.bbox == (72, 200, 372, 280)


def test_a_repeated_picture_is_one_asset():
    document = read(*[lambda sheet: (sheet.prose(), sheet.picture())] * 3)
    assert len(document.assets) == 1
    assert sum(block.kind == "figure" for block in document.blocks) == 3


def test_a_backdrop_is_no_figure():
    assert kinds(lambda sheet: (sheet.picture(0, 0, 600, 800), sheet.prose(PROSE * 3))) == ["paragraph"]


def test_a_chart_needs_no_caption_and_its_labels_stay_searchable():
    def draw(sheet):
        sheet.prose()
        sheet.line(130, HEIGHT - 200, 130, HEIGHT - 330)
        for row, (name, share) in enumerate([("North", 40), ("South", 25), ("East", 55), ("West", 10)]):
            sheet.box(130, 205 + 30 * row, 4 * share, 20, "navy")
            sheet.write(name, 95, 218 + 30 * row)

    assert kinds(draw) == ["paragraph", "figure", "paragraph"]
    assert blocks(draw)[2][1] == "North\nSouth\nEast\nWest"


def test_a_flow_chart_is_a_figure():
    def draw(sheet):
        sheet.prose()
        for step, name in enumerate(["Apply", "Approve", "Pay"]):
            sheet.box(72 + 150 * step, 200, 100, 50)
            sheet.write(name, 100 + 150 * step, 228)
        for x in (172, 322):
            sheet.line(x, HEIGHT - 225, x + 50, HEIGHT - 225)

    assert kinds(draw) == ["paragraph", "figure", "paragraph"]


def test_a_shaded_panel_with_a_list_is_no_figure():
    def draw(sheet):
        sheet.box(60, 80, 200, 200, "lavender")
        sheet.rows(["Python", "Accounts", "Spanish"], x=90)
        for y in (703, 690, 677):
            sheet.circle(80, y, 2, fill=1, stroke=0)

    assert kinds(draw) == ["list"] * 3


def test_a_line_chart_is_a_figure():
    def draw(sheet):
        sheet.prose()
        sheet.grid([100, 400], [400, 440, 480, 520])
        line = sheet.beginPath()
        line.moveTo(110, 410)
        for x, y in [(200, 470), (300, 450), (390, 510)]:
            line.lineTo(x, y)
        sheet.drawPath(line)

    assert kinds(draw) == ["paragraph", "figure"]


def test_the_shadow_of_a_text_box_is_no_figure():
    def draw(sheet):
        sheet.picture(70, 200, 210, 90)
        sheet.box(72, 202, 200, 80, "lavender")
        sheet.write("Cut the cost of travel", 110, 245)

    assert kinds(draw) == ["paragraph"]


def test_each_picture_is_read_before_the_text_beside_it():
    def draw(sheet):
        for y, name in ((100, "Robin"), (220, "Wren")):
            sheet.write(name, 240, y + 10)
            sheet.write(f"The {name} sings in winter.", 240, y + 40)
        sheet.prose(y=360)
        for y in (100, 220):
            sheet.picture(y=y, width=140, height=100)

    assert kinds(draw) == ["figure", "paragraph", "paragraph"] * 2 + ["paragraph"]


def test_a_picture_at_the_top_of_the_second_column_follows_the_first():
    def draw(sheet):
        sheet.prose(PROSE * 2, width=200)
        sheet.picture(320, 90, 200, 100)
        sheet.prose(x=320, y=220, width=200)

    assert kinds(draw) == ["paragraph", "figure", "paragraph"]


def test_hundreds_of_pictures_around_a_text_are_kept():
    def draw(sheet):
        sheet.prose(PROSE * 3, y=300)
        for index in range(600):
            sheet.picture(72 + 15 * (index % 30), (60 if index < 300 else 400) + 15 * (index // 30), 12, 12)

    assert kinds(draw) == ["figure", "paragraph", "figure"]


def outline(sheet, x, y):
    """A filled shape with as many bends as a letter."""
    path = sheet.beginPath()
    path.moveTo(x, HEIGHT - y)
    for step in range(1, 20):
        path.lineTo(x + 0.6 * step, HEIGHT - y + (9 if step % 2 else 1))
    sheet.drawPath(path, fill=1, stroke=0)


def test_an_equation_drawn_as_outlines_is_a_figure_and_an_icon_is_not():
    def draw(sheet):
        sheet.prose()
        for index in range(7):
            outline(sheet, 200 + 14 * index, 200)
        sheet.prose(y=240)
        outline(sheet, 72, 400)

    assert kinds(draw) == ["paragraph", "figure", "paragraph"]


@pytest.mark.parametrize(("x", "codes"), [(130, ["content_skipped"]), (58, []), (300, [])])
def test_an_outlined_letter_in_a_line_is_warned_of_and_a_bullet_or_an_icon_is_not(x, codes):
    def draw(sheet):
        sheet.prose()
        sheet.write("The grade is", 72, 300)
        sheet.write("from now on.", 146, 300)
        outline(sheet, x, 300)

    assert [warning.code for warning in read(draw).warnings] == codes


@pytest.mark.parametrize(
    ("lines", "x", "codes"),
    [
        (["rade is the word."], 84, ["content_skipped"]),
        (["apples and pears"], 92, []),
        (["Apples and pears"], 84, []),
        (["apples", "pears"], 84, []),
    ],
)
@pytest.mark.parametrize("mark", [outline, lambda sheet, x, y: sheet.picture(x + 5, y - 8, 6, 8)])
def test_a_letter_that_starts_a_line_is_warned_of_and_a_bullet_is_not(mark, lines, x, codes):
    def draw(sheet):
        sheet.prose()
        for number, line in enumerate(lines):
            mark(sheet, 72, 300 + 30 * number)
            sheet.write(line, x, 300 + 30 * number)

    assert [warning.code for warning in read(draw).warnings] == codes


def test_an_outlined_word_that_starts_a_wrapped_line_is_warned_of():
    def draw(sheet):
        sheet.prose()
        sheet.write("The sample was given the grade", 72, 287)
        outline(sheet, 72, 300)
        sheet.write("by both examiners.", 87, 300)

    assert [warning.code for warning in read(draw).warnings] == ["content_skipped"]


@pytest.mark.parametrize(("width", "height", "codes"), [(6, 8, ["content_skipped"]), (10, 10, []), (10, 15, [])])
def test_a_letter_set_as_a_picture_in_a_line_is_warned_of_and_an_icon_is_not(width, height, codes):
    def draw(sheet):
        sheet.prose()
        sheet.write("The grade is", 72, 300)
        sheet.picture(130, 301 - height, width, height)
        sheet.write("from now on.", 133 + width, 300)

    assert [warning.code for warning in read(draw).warnings] == codes


def test_an_equation_set_as_a_low_picture_is_a_figure():
    assert kinds(lambda sheet: (sheet.prose(), sheet.picture(200, 200, 120, 14))) == ["paragraph", "figure"]


def test_charts_side_by_side_keep_their_own_titles_and_labels():
    def draw(sheet):
        for left, title, unit in ((60, "Loans", "L"), (330, "Deposits", "D")):
            sheet.write(title, left, 170)
            for index, height in enumerate((50, 70, 90, 110)):
                sheet.box(left + 45 * index, 320 - height, 36, height, "lightblue")
                sheet.write(f"{unit}{height}", left + 45 * index + 4, 310, size=8)

    said = [" ".join(text.split()) for kind, text in blocks(draw) if kind != "figure"]
    assert said == ["Loans", "L50 L70 L90 L110", "Deposits", "D50 D70 D90 D110"]


def test_a_slide_s_background_does_not_swallow_the_picture_on_it():
    def draw(sheet):
        sheet.picture(0, 0, 600, 800)
        sheet.write("Our new office in Rotterdam", size=24)
        sheet.picture(100, 200, 400, 300, photo("PNG"))

    assert only_figure(draw)[0].locator.bbox == (100, 200, 500, 500)
