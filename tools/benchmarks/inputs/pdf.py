"""A company report of any length, with a running header and numbered pages."""

import random
from io import BytesIO

from PIL import Image
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.platypus import BalancedColumns, PageBreak, Paragraph, SimpleDocTemplate, Table
from reportlab.platypus import Image as Picture

from tools.benchmarks.inputs.word import CHINESE, ENGLISH

registerFont(UnicodeCIDFont("STSong-Light"))

BODY = ParagraphStyle("body", fontName="Helvetica", fontSize=10, leading=13, spaceAfter=8)
CHINESE_BODY = ParagraphStyle("chinese", BODY, fontName="STSong-Light", leading=15, wordWrap="CJK")
HEADING = ParagraphStyle("heading", BODY, fontName="Helvetica-Bold", fontSize=14, leading=18)
ITEM = ParagraphStyle("item", BODY, leftIndent=18, spaceAfter=3)
RULED = [("GRID", (0, 0), (-1, -1), 0.5, "grey"), ("FONT", (0, 0), (-1, 0), "Helvetica-Bold")]


def pdf_file(pages: int = 200) -> bytes:
    """About 400 words a page, in English and Chinese, with headings, lists, links, columns, tables and pictures."""
    chance = random.Random(pages)
    story = [part for page in range(pages) for part in (*_page(chance, page), PageBreak())]
    saved = BytesIO()
    report = SimpleDocTemplate(saved, pagesize=A4, title="Supplier report", invariant=True)
    report.build(story, onFirstPage=_furniture, onLaterPages=_furniture)
    return saved.getvalue()


def _page(chance: random.Random, page: int):
    def words(count: int) -> str:
        return " ".join(chance.choices(ENGLISH.split(), k=count))

    def prose() -> Paragraph:
        if page % 4 == 3:
            return Paragraph("".join(chance.choices(CHINESE.split(), k=60)) + "。", CHINESE_BODY)
        link = f'<a href="https://example.com/policy">{words(2)}</a>'
        return Paragraph(f"{words(30).capitalize()} <b>{words(3)}</b> {words(20)} {link} {words(15)}.", BODY)

    yield Paragraph(f"{page // 10 + 1}.{page % 10 + 1} {words(4).title()}", HEADING)
    yield from [BalancedColumns([prose(), prose()])] if page % 5 == 1 else [prose(), prose()]
    yield from (Paragraph(words(12).capitalize(), ITEM, bulletText="•") for _ in range(4))
    yield prose()
    if page % 3 == 0:
        rows = ([words(2), words(3), f"{chance.randrange(10_000):,}", f"{chance.random():.1%}"] for _ in range(8))
        yield Table([["Item", "Note", "Amount", "Share"], *rows], style=RULED, spaceAfter=12)
    elif page % 10 == 2:
        yield Picture(_photo(chance), 300, 150)
        yield Paragraph(f"Figure {page // 10 + 1}: {words(5).capitalize()}", BODY)
    else:
        yield prose()
    yield prose()


def _photo(chance: random.Random) -> BytesIO:
    saved = BytesIO()
    Image.frombytes("RGB", (8, 4), chance.randbytes(96)).resize((800, 400)).save(saved, "JPEG")
    saved.seek(0)
    return saved


def _furniture(canvas, _) -> None:
    canvas.setFont("Helvetica", 8)
    canvas.drawString(78, 805, "Supplier report")
    canvas.line(78, 800, 517, 800)
    canvas.drawCentredString(297, 36, f"Page {canvas.getPageNumber()}")
