"""The words of EMF, WMF and SVG pictures."""

import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docsluice import Reading, Settings
from docsluice.formats import Format
from docsluice.markup.inline import asset_image
from docsluice.model import Block
from docsluice.ocr.drawings import drawn_text, may_hold_words
from docsluice.reading import File
from docsluice.stages import OCR

ROWS = (("Tea", "Chests", "Weight"), ("Green", "12", "540"), ("Oolong", "8", "360"), ("乌龙茶", "5", "225"))
PADDING = 13_000


def emf(texts, options=0, padding=0):
    records = [struct.pack("<II4i16x4s44x", 1, 88, 0, 0, 400, 100, b" EMF")]
    for text, left, top in texts:
        letters = text.encode("utf-16-le").ljust(4 * len(text), b"\0")
        box = (left, top, left + 8 * len(text), top + 16)
        records.append(struct.pack("<II4i20x3I20x", 84, 76 + len(letters), *box, len(text), 76, options) + letters)
    return b"".join(records) + struct.pack("<II", 70, 8 + padding) + bytes(padding)


def wmf(record):
    return b"\x01\x00\x09\x00" + bytes(14) + struct.pack("<IH", 3 + PADDING // 2, record) + bytes(PADDING)


def read(data):
    reading = Reading(blocks=[Block(kind="paragraph", text="Before")])
    asset_id = reading.add_asset(data, "image/emf")
    reading.blocks.append(Block(kind="figure", text=asset_image("", asset_id), asset_id=asset_id))
    return OCR.run(File("a.docx", b"", Format.DOCX, Settings(ocr="rapidocr")), reading)


def test_a_table_that_was_pasted_as_a_metafile_is_a_table():
    cells = [(text, 10 + 130 * x, 4 + 22 * y) for y, row in enumerate(ROWS) for x, text in enumerate(row)]
    table = read(emf(cells)).blocks[-1]
    assert (table.table.rows, table.origin.reader) == (ROWS, "drawing")


def test_the_texts_of_an_svg_come_in_its_order():
    svg = """<svg xmlns="http://www.w3.org/2000/svg"><text>Order <tspan>*placed*</tspan></text><style>a {}</style>
        <text><tspan x="1">Approved by</tspan><tspan x="1">finance</tspan></text></svg>"""
    assert [block.text for block in read(svg.encode()).blocks[3:]] == ["Order \\*placed\\*", "Approved by finance"]


@pytest.mark.parametrize(
    ("data", "warnings"),
    [
        (emf([("Report.docx", 0, 0)]), []),
        (wmf(0x0324), []),
        (wmf(0x0A32), ["picture_unread"]),
        (emf([("Glyph numbers", 0, 0)], options=0x10, padding=PADDING), ["picture_unread"]),
        (b"<svg><text>Cut sho", ["picture_unread"]),
    ],
    ids=["icon", "clip art", "wmf with text", "glyphs", "damaged"],
)
def test_a_drawing_that_is_not_read_is_reported_if_it_may_hold_words(data, warnings):
    reading = read(data)
    assert (len(reading.blocks), [warning.code for warning in reading.warnings]) == (2, warnings)


@given(st.integers(0, 400), st.binary(min_size=1, max_size=8))
def test_a_damaged_metafile_gives_words_or_nothing(at, noise):
    whole = emf([(text, 10, 20 * row) for row, text in enumerate(("Green", "Black", "White", "Oolong"))])
    data = whole[:at] + noise + whole[at + len(noise) :]
    assert (len(read(data).blocks) > 2) == (may_hold_words(data) and drawn_text(data) is not None)
