import pytest
from PIL import Image, ImageDraw

from docsluice import Reading
from docsluice.ocr.photos import add_photos
from tests.pictures import opened, saved
from tests.support import convert

WORDS = "A full page of words, which is far too long to be taken for a drawing"


def page_with(*areas, shade=70):
    page = Image.new("L", (1000, 1400), 245)
    pen = ImageDraw.Draw(page)
    pen.text((80, 20), "A LARGE TITLE", font_size=70, stroke_width=3, fill=0)
    for top in (*range(120, 380, 24), *range(820, 1300, 24)):
        pen.text((80, top), WORDS, font_size=22, fill=0)
    for area in areas:
        pen.rectangle(area, fill=shade)
    return page


def photos(page):
    reading = Reading()
    add_photos(reading, page)
    return reading.blocks


@pytest.mark.parametrize(
    "areas", [[(200, 450, 700, 750)], [(200 + 80 * bar, 450 + 40 * bar, 250 + 80 * bar, 750) for bar in range(6)]]
)
def test_a_photograph_or_a_bar_chart_is_cut_out(areas):
    [figure] = photos(page_with(*areas))
    assert figure.locator.bbox == pytest.approx((200, 450, areas[-1][2], 750), abs=40)


@pytest.mark.parametrize(
    "page",
    [
        page_with(),
        page_with((80, 450, 900, 750), shade=215),
        page_with((80, 450, 900, 500)),
        page_with((0, 0, 50, 1400)),
        page_with((0, 0, 60, 1400), (0, 1330, 1000, 1400)),
    ],
    ids=["print", "shading", "dark header row", "scanner's edge", "desk"],
)
def test_other_ink_is_no_figure(page):
    assert photos(page) == []


def test_a_photograph_on_a_scanned_page_is_kept_and_described(vision):
    vision.ocr, vision.description = (lambda picture: WORDS), (lambda picture: "A harbour.")
    scan = saved(page_with((200, 450, 700, 750)), "TIFF", save_all=True, append_images=[page_with()])
    result = convert(scan, "scan.tiff", ocr="auto", **vision.settings)
    blocks, [asset] = result.document.blocks, result.document.assets
    assert [(block.kind, block.locator.page) for block in blocks] == [("paragraph", 1), ("figure", 1), ("paragraph", 2)]
    assert blocks[1].text == f"![](asset://{asset.id})\n\nDescription: A harbour."
    assert opened(result.assets[asset.id]).size == pytest.approx((500, 300), abs=80)
