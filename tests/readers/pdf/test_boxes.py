"""A block's box is checked against the ink on the page as a viewer shows it."""

from io import BytesIO

import pypdfium2
import pytest
from PIL import Image, ImageOps

from tests.layout.tables.making import only_table, write_rows
from tests.readers.pdf.pages import HEIGHT, PROSE, WIDTH, pdf, photo, read, result_of


def displayed(data, rotation, crop):
    document, saved = pypdfium2.PdfDocument(data), BytesIO()
    document[0].set_rotation(rotation)
    if crop:
        document[0].set_cropbox(*crop)
    document.save(saved)
    return saved.getvalue()


def ink(data):
    image = pypdfium2.PdfDocument(data)[0].render().to_pil().convert("L")
    return image.size, ImageOps.invert(image).getbbox()


def turned(degrees, draw):
    def draw_turned(sheet):
        sheet.translate(WIDTH / 2, HEIGHT / 2)
        sheet.rotate(degrees)
        sheet.translate(-WIDTH / 2, -HEIGHT / 2)
        draw(sheet)

    return draw_turned


@pytest.mark.parametrize("crop", [None, (40, 90, 580, 760)])
@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_text_and_pictures_are_boxed_where_they_show(degrees, rotation, crop):
    def draw(sheet):
        sheet.prose(x=150, y=250, width=250)
        sheet.picture(150, 330, 200, 100)

    data = displayed(pdf(turned(degrees, draw)), rotation, crop)
    result = result_of(data)
    document, (asset,) = result.document, result.assets.values()
    size, box = ink(data)
    text, figure = (block.locator.bbox for block in document.blocks)
    assert document.blocks[0].text == PROSE
    assert (document.pages[0].width, document.pages[0].height) == size
    assert (*map(min, text[:2], figure[:2]), *map(max, text[2:], figure[2:])) == pytest.approx(box, abs=3)
    shown, original = (Image.open(BytesIO(jpeg)).resize((6, 4)).tobytes() for jpeg in (asset, photo()))
    assert list(shown) == pytest.approx(list(original), abs=12)


def test_text_outside_the_crop_is_not_read():
    data = pdf(lambda sheet: (sheet.prose(), sheet.write("Printer's mark", y=780)))
    assert [block.text for block in read(displayed(data, 0, (0, 100, 600, 800))).blocks] == [PROSE]


@pytest.mark.parametrize(("degrees", "rotation"), [(90, 90), (90, 0), (270, 0), (0, 90)])
def test_a_dense_table_on_a_turned_page_keeps_every_row_in_order(degrees, rotation):
    rows = [
        ("State", "Permit", "Handgun", "Total"),
        *((f"Area{n}", f"{n}1", f"{n}22", f"{n}333") for n in range(1, 30)),
    ]

    def draw(sheet):
        sheet.setFont("Helvetica", 6)
        write_rows(sheet, rows, (150, 220, 290, 360), top=550, pitch=8)

    result = result_of(displayed(pdf(turned(degrees, draw)), rotation, None))
    assert only_table(result.document).rows == tuple(rows)
    assert result.trace["text_kept"] == 1
