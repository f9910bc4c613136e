from io import BytesIO
from zipfile import ZipFile

import pytest
from PIL import Image

from docsluice import ParseError, Settings
from docsluice.crops import crop_png
from docsluice.model import Page
from docsluice.reading import open_file
from tests.documents import paragraph


def test_a_block_of_a_picture_inside_an_archive_is_cut_out_with_a_margin():
    picture = Image.new("RGB", (400, 200), "white")
    picture.paste("red", (100, 50, 200, 80))
    picture.save(png := BytesIO(), "PNG")
    with ZipFile(data := BytesIO(), "w") as archive:
        archive.writestr("scan.png", png.getvalue())
        archive.writestr("note.txt", "Text")
    file, pages = open_file(data.getvalue(), "a.zip", Settings()), [Page(number=1, width=400, height=200)]
    block = paragraph("Red", part="scan.png", page=1, bbox=(100, 50, 200, 80))
    crop = Image.open(BytesIO(crop_png(file, block, pages, dpi=100)))
    assert (crop.size, crop.getpixel((0, 0)), crop.getpixel((5, 5))) == ((110, 40), (255, 255, 255), (255, 0, 0))
    with pytest.raises(ParseError, match="this is TXT"):
        crop_png(file, paragraph("Text", part="note.txt"), ())
