"""What an author has cropped off a picture stays out of the result. The picture is blue, with a red edge."""

from io import BytesIO
from zipfile import ZipFile

import pytest
from PIL import Image

from tests.readers.converted.build import SAVED
from tests.support import convert

ONLY_BLUE = [[(120 * 40, (0, 0, 255))]]


def colours(data, name):
    assets = convert(data, name, ocr="off").assets.values()
    return [Image.open(BytesIO(asset)).convert("RGB").getcolors() for asset in assets]


@pytest.mark.parametrize("name", ["c.doc", "c.ppt", "c.xls", "c.fodt", "c.fodp", "c.fods"])
def test_saved_files(name):
    with ZipFile(SAVED / "cropped.zip") as archive:
        assert colours(archive.read(name), name) == ONLY_BLUE


def test_rtf():
    picture = Image.new("RGB", (200, 100), "red")
    picture.paste("blue", (20, 20, 140, 60))
    picture.save(stored := BytesIO(), "PNG")
    sizes = r"\piccropl300\piccropr900\piccropt300\piccropb600\picwgoal3000\pichgoal1500"
    assert colours(r"{\rtf1 Words{\pict" + sizes + rf"\pngblip {stored.getvalue().hex()}" + "}}", "a.rtf") == ONLY_BLUE
