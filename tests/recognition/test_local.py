"""RapidOCR itself. The socket guard would fail these if it tried to download anything."""

import pytest
from PIL import Image, ImageDraw, ImageFont

from docsluice import ParseError, to_markdown
from tests.pictures import drawing, saved
from tests.support import convert

pytest.importorskip("rapidocr")
pytestmark = pytest.mark.slow

FONT = ImageFont.load_default(22)


def read(data, name="scan"):
    return convert(data, name, ocr="auto").document


def letter():
    picture = Image.new("L", (640, 420), 255)
    text = "The goods were shipped on Monday and\nshould arrive before the end of the week."
    ImageDraw.Draw(picture).multiline_text((40, 40), text, font=FONT, spacing=8)
    return picture


@pytest.mark.parametrize("angle", [0, 90, 180, 270, 4])
def test_a_turned_page_is_read_upright_with_its_box_where_the_ink_is(angle):
    picture = letter().rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    figure, paragraph = read(saved(picture)).blocks
    assert paragraph.text == "The goods were shipped on Monday and should arrive before the end of the week."
    assert paragraph.locator.bbox == pytest.approx(picture.point(lambda shade: shade < 128).getbbox(), abs=14)
    assert (figure.kind, paragraph.origin.reader, paragraph.confidence > 0.9) == ("figure", "rapidocr", True)


def test_columns_with_a_narrow_gutter_are_not_read_across():
    picture, left, right = (
        Image.new("L", (760, 360), 255),
        "the western column has words",
        "and eastern lines follow them",
    )
    for row in range(10):
        ImageDraw.Draw(picture).text((30, 30 + 28 * row), left, font=FONT)
        ImageDraw.Draw(picture).text((30 + FONT.getlength(left) + 20, 30 + 28 * row), right, font=FONT)
    assert [block.text for block in read(saved(picture)).blocks[1:]] == [" ".join([left] * 10), " ".join([right] * 10)]


@pytest.mark.parametrize("size", [(300, 200), (1, 1), (3000, 2)], ids=str)
def test_a_picture_with_no_words_is_empty(size):
    with pytest.raises(ParseError) as caught:
        read(saved(drawing(size)))
    assert caught.value.code == "empty"


@pytest.mark.parametrize(
    ("name", "passages"),
    [
        ("pdf/scanned-chinese.pdf", ["## 第一章：公司概况", "专注于人工智能技术研发的高科技企业", "2. 计算机视觉"]),
        (
            "pdf/scanned-rotated.pdf",
            ["Docling bundles PDF document conversion to JSON and Markdown in an easy self contained package"],
        ),
        ("office/image/chatchat_ocr_test.jpg", ["横向文本框", "竖向文本框", "English text"]),
        (
            "office/image/unstructured_table-multi-row-column-cells.png",
            ["| Blind | 5 | 1 | 4 | 34.5%, n=1 | 1199 sec, n=1 |"],
        ),
    ],
)
def test_real_scans(corpus, name, passages):
    document = read((corpus / name).read_bytes())
    assert [passage for passage in passages if passage not in to_markdown(document)] == []
    assert not document.warnings


def test_lines_in_a_script_that_the_model_lacks_are_reported(corpus):
    document = read((corpus / "office/image/unstructured_english-and-korean.png").read_bytes())
    assert "1. Template for day 1 (korean)" in to_markdown(document)
    assert [warning.code for warning in document.warnings] == ["text_lost"]
