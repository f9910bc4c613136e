"""Workbooks built in code, and short views of what is read from them."""

from io import BytesIO

import xlsxwriter
from PIL import Image

from tests.readers.office.packages import relationships, root, zipped
from tests.support import convert

MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'


class Bold(tuple):
    """A row in bold."""


def written(build):
    """Call `build(workbook, first_sheet)` with XlsxWriter's objects."""
    saved = BytesIO()
    with xlsxwriter.Workbook(saved, {"in_memory": True}) as workbook:
        build(workbook, workbook.add_worksheet("Data"))
    return saved.getvalue()


def grid(*rows, merges=(), then=None):
    """One sheet with these rows from A1. `then(workbook, sheet)` may add to it."""

    def build(workbook, sheet):
        bold = workbook.add_format({"bold": True})
        for area in merges:
            sheet.merge_range(area, "")
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row, bold if isinstance(row, Bold) else None)
        if then:
            then(workbook, sheet)

    return written(build)


def raw(rows, after="", before="", strings="", styles="", workbook="", related=None, parts=None):
    """One sheet from XML, for what XlsxWriter does not write."""
    sheets = '<sheets><sheet name="Data" sheetId="1" r:id="sheet"/></sheets>'
    return zipped(
        {
            "xl/workbook.xml": root("workbook", workbook + sheets, MAIN),
            "xl/_rels/workbook.xml.rels": relationships({"sheet": ("worksheet", "sheet.xml"), **(related or {})}),
            "xl/sheet.xml": root("worksheet", f"{before}<sheetData>{rows}</sheetData>{after}", MAIN),
            "xl/sharedStrings.xml": root("sst", strings, MAIN),
            "xl/styles.xml": root("styleSheet", styles, MAIN),
            **(parts or {}),
        }
    )


def inline(reference, text):
    return f'<c r="{reference}" t="inlineStr"><is><t>{text}</t></is></c>'


def png(colour="red"):
    saved = BytesIO()
    Image.new("RGB", (8, 8), colour).save(saved, "PNG")
    return saved.getvalue()


def read(data, **settings):
    return convert(data, "book.xlsx", **settings).document


def outline(data):
    """Each block after the sheet's heading, as its kind and range."""
    return [f"{block.kind} {block.locator.cell_range}" for block in read(data).blocks[1:]]


def tables(document):
    return [block.table for block in document.blocks if block.table]


def texts(document, kind):
    return [block.text for block in document.blocks if block.kind == kind]


def cells(document):
    """Every filled cell's text in reading order, whether it came in a table or as a line."""
    blocks = (block for block in document.blocks if block.kind != "heading")
    return [
        text
        for block in blocks
        for row in (block.table.rows if block.table else [[block.text]])
        for text in row
        if text
    ]


def warned(document):
    return [warning.code for warning in document.warnings]
