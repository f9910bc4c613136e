"""Pages of known text as pictures, clean and degraded, and the sample scan.

usage: python -m tools.benchmarks.inputs.scan    (writes samples/scan.pdf)
"""

import random
from importlib.resources import files
from io import BytesIO

import pypdfium2
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Spacer, Table

from tools.paths import ROOT

DPI = 200
ENGLISH = [
    "The Supplier shall deliver {} chests of oolong to the bonded warehouse in Rotterdam by {} March.",
    "Invoice No. {} remains unpaid, although a reminder (ref. QZ-{}) was sent to the buyer's office.",
    "Freight, insurance and handling came to ${},450.00, which is {}% more than we had budgeted.",
    "If moisture exceeds {} per cent, the inspector will quarantine the lot and notify Ms. Jackson within {} hours.",
    "Fifty-five officials from {} villages attended; all of them filled in questionnaire {}B.",
    "Why did jasmine sell so well in week {}? A review of {} shops points to the new, smaller tins.",
    "Neither party is liable for delays caused by floods, strikes or war, as clauses {} and {} explain.",
    "Withdrawals of up to {} kg need one signature; larger ones need approval from Finance (extension 4{}).",
]
CHINESE = [
    "供应商应当在三月{}日前，将{}箱乌龙茶运抵鹿特丹保税仓库。",
    "编号为{}的发票尚未结清，财务部已于{}日向买方发出催款通知。",
    "运费、保险费和装卸费合计{}万元，比年度预算高出{}%。",
    "含水率超过百分之{}的批次须隔离存放，检验员应在{}小时内报告主管。",
    "来自{}个乡镇的代表出席了会议，并就第{}项议案进行表决。",
    "因洪水、罢工或战争造成的延误，双方均不承担赔偿责任，详见第{}条和第{}条。",
    "董事会审议了{}份审计报告，决定继续聘请原事务所，任期{}个月。",
    "冷库的温度与湿度每隔{}分钟记录一次，档案至少保存{}年。",
]


def english_page(font, size, seed):
    """Return a page in one of PDF's standard fonts, and its text."""
    paragraphs = _paragraphs(ENGLISH, " ", 9, seed)
    style = ParagraphStyle("body", fontName=font, fontSize=size, leading=1.25 * size, spaceAfter=size)
    return _drawn([Paragraph(text, style) for text in paragraphs]), " ".join(paragraphs)


def chinese_page(font, size, seed):
    """Return a page in Noto "Sans" or "Serif", and its text."""
    paragraphs, pixels = _paragraphs(CHINESE, "", 8, seed), round(size * DPI / 72)
    face = ImageFont.truetype(files("pylopdf_fonts_zh_cn") / f"Noto{font}SC-Regular.otf", pixels)
    page, top, per_line = Image.new("L", (1654, 2339), 255), 200, 1254 // pixels
    for text in paragraphs:
        for start in range(0, len(text), per_line):
            ImageDraw.Draw(page).text((200, top), text[start : start + per_line], font=face, fill=0)
            top += round(1.6 * pixels)
        top += pixels
    return page, "".join(paragraphs)


def degraded(page, seed):
    """Return the page as a poor office scanner gives it: skewed, blurred, grey, grainy, at 150 dpi and in JPEG."""
    chance = random.Random(seed)
    page = page.rotate(chance.choice((-1, 1)) * chance.uniform(0.5, 2), Image.Resampling.BICUBIC, fillcolor=255)
    page = page.filter(ImageFilter.GaussianBlur(1)).resize((page.width * 3 // 4, page.height * 3 // 4))
    grain = Image.frombytes("L", page.size, chance.randbytes(page.width * page.height)).point(lambda shade: shade // 6)
    page = ImageChops.add(page.point(lambda shade: 30 + shade * 0.7), grain)
    return Image.open(_jpeg(page, 40))


def sample():
    """Return a PDF of a typed cover note and a scanned delivery note."""
    title = ParagraphStyle("title", fontName="Helvetica-Bold", fontSize=18, leading=22, spaceAfter=14)
    body = ParagraphStyle("body", fontName="Times-Roman", fontSize=12, leading=15, spaceAfter=12)
    rows = [("Tea", "Chests", "Weight (kg)"), ("Green", "12", "540"), ("Oolong", "8", "360"), ("Black", "5", "225")]
    scan = _drawn(
        [
            Paragraph("Delivery note 4471", title),
            Paragraph(
                "The goods below reached the Rotterdam warehouse on 14 March 2026. The seals were whole, and the "
                "driver waited while the chests were counted.",
                body,
            ),
            Table(rows, colWidths=120, style=[("GRID", (0, 0), (-1, -1), 0.7, "black")], hAlign="LEFT"),
            Spacer(0, 16),
            Paragraph("One chest of oolong had a dented corner and was set aside for inspection.", body),
        ]
    )
    buffer = BytesIO()
    canvas = Canvas(buffer, A4, invariant=True)
    canvas.setTitle("Delivery note 4471")
    canvas.drawString(72, 760, "The next page is a scan of the delivery note. The company and the goods are made up.")
    canvas.showPage()
    canvas.drawImage(ImageReader(_jpeg(scan.rotate(0.8, Image.Resampling.BICUBIC, fillcolor=255), 50)), 0, 0, *A4)
    canvas.save()
    return buffer.getvalue()


def _paragraphs(sentences, gap, count, seed):
    chance = random.Random(seed)
    return [
        gap.join(text.format(chance.randint(2, 98), chance.randint(2, 28)) for text in chance.sample(sentences, 5))
        for _ in range(count)
    ]


def _drawn(flowables):
    buffer = BytesIO()
    SimpleDocTemplate(buffer, pagesize=A4).build(flowables)
    [page] = pypdfium2.PdfDocument(buffer.getvalue())
    return page.render(scale=DPI / 72).to_pil().convert("L")


def _jpeg(picture, quality):
    buffer = BytesIO()
    picture.save(buffer, "JPEG", quality=quality)
    buffer.seek(0)
    return buffer


if __name__ == "__main__":
    (ROOT / "samples" / "scan.pdf").write_bytes(sample())
