"""Small PDFs with tables in them, and the tables that come back."""

from io import BytesIO

from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

import docsluice

CHINESE = "STSong-Light"
registerFont(UnicodeCIDFont(CHINESE))

PROSE = (
    "The committee met in March to review the figures for the year, and it agreed that the results set out here "
    "give a fair view of the business as it stood at the close of the period."
)
GRID = [("GRID", (0, 0), (-1, -1), 0.5, "black")]
LOOKS = {
    "grid": GRID,
    "rules across": [("LINEBELOW", (0, 0), (-1, -1), 0.5, "grey")],
    "three rules": [
        ("LINEABOVE", (0, 0), (-1, 1), 0.5, "black"),
        ("LINEBELOW", (0, -1), (-1, -1), 1, "black"),
    ],
    "rules down": [
        ("BOX", (0, 0), (-1, -1), 0.5, "black"),
        ("BOX", (0, 0), (-1, 0), 0.5, "black"),
        ("LINEAFTER", (0, 0), (-1, -1), 0.5, "black"),
    ],
    "zebra": [("ROWBACKGROUNDS", (0, 0), (-1, -1), ["lightgrey", None])],
    "unruled": [],
}


def paragraph(text, font="Helvetica", **style):
    wrap = "CJK" if font == CHINESE else None
    return Paragraph(text, ParagraphStyle("text", fontName=font, fontSize=10, leading=12, wordWrap=wrap, **style))


def prose():
    return paragraph(PROSE, spaceBefore=14, spaceAfter=14)


def table(rows, look=GRID, widths=None, font="Helvetica", **options):
    """Cells wrap if the columns have `widths`. The first row is bold where the font allows."""
    head = "Helvetica-Bold" if font == "Helvetica" else font
    if widths:
        rows = [[paragraph(cell, font if number else head) for cell in row] for number, row in enumerate(rows)]
    fonts = [("FONT", (0, 0), (-1, -1), font, 10), ("FONT", (0, 0), (-1, 0), head, 10)]
    return Table(list(map(list, rows)), widths, style=[*fonts, ("VALIGN", (0, 0), (-1, -1), "TOP"), *look], **options)


def flowed(*flowables, **options):
    """Parse a PDF in which reportlab lays out the flowables."""
    pdf = BytesIO()
    SimpleDocTemplate(pdf).build(list(flowables), **options)
    return docsluice.parse(pdf.getvalue(), name="tables.pdf")


def drawn(draw):
    """Parse a page that `draw(canvas)` paints."""
    pdf = BytesIO()
    canvas = Canvas(pdf)
    canvas.setFont("Helvetica", 10)
    draw(canvas)
    canvas.save()
    return docsluice.parse(pdf.getvalue(), name="tables.pdf")


def write_rows(canvas, rows, xs, top=700, pitch=16):
    for number, row in enumerate(rows):
        for x, cell in zip(xs, row, strict=True):
            canvas.drawString(x, top - number * pitch, cell)


def tables_of(document):
    return [block.table for block in document.blocks if block.table]


def only_table(document):
    (found,) = tables_of(document)
    return found
