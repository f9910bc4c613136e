"""A company manual of any length, written as Word writes one."""

import random
from io import BytesIO

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

ENGLISH = (
    "the supplier shall deliver each order within thirty days of written notice and keep records of every inspection "
    "for review by our quality team before any invoice is approved under this agreement"
)
CHINESE = "供应商 应当 在 收到 书面通知 后 三十日内 交付 货物 并 保存 检验记录 以备 质量部门 审核"
# Word leaves a language tag on most runs, and splits them wherever someone once stopped typing.
LOOKS = ["", "", '<w:lang w:val="en-GB"/>', '<w:rFonts w:hint="eastAsia"/><w:szCs w:val="21"/>', "<w:b/>", "<w:i/>"]


def word_file(pages: int = 300) -> bytes:
    """About 400 words a page, in English and Chinese, with headings, lists, links, changes and tables."""
    chance = random.Random(pages)
    document = docx.Document()
    link = document.part.relate_to("https://example.com/policy", RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
    content = "".join(_page(chance, page, link) for page in range(pages))
    document.element.body[:0] = list(parse_xml(f"<w:body {nsdecls('w', 'r')}>{content}</w:body>"))
    document.sections[0].header.paragraphs[0].text = "Supplier manual"
    saved = BytesIO()
    document.save(saved)
    return saved.getvalue()


def _page(chance: random.Random, page: int, link: str) -> str:
    def words(count: int) -> str:
        if page % 4 == 3:
            return "".join(chance.choices(CHINESE.split(), k=count)) + "。"
        return " ".join(chance.choices(ENGLISH.split(), k=count)) + " "

    def prose() -> str:
        return "".join(_run(words(14), chance.choice(LOOKS)) for _ in range(5))

    page_start = "<w:r><w:lastRenderedPageBreak/></w:r>" if page else ""
    change = f'<w:ins w:id="{page}" w:author="Editor">{_run(words(4))}</w:ins>'
    rows = ([words(2), words(4), str(chance.randrange(10_000)), f"{chance.random():.1%}"] for _ in range(8))
    return "".join(
        [
            _paragraph(page_start + _run(words(4)), "Heading2" if page % 10 else "Heading1"),
            _paragraph(prose()),
            _paragraph(prose() + f'<w:hyperlink r:id="{link}">{_run(words(3))}</w:hyperlink>'),
            *(_paragraph(_run(words(12)), "ListNumber" if page % 2 else "ListBullet") for _ in range(4)),
            _paragraph(prose() + change),
            _table(rows) if page % 3 == 0 else _paragraph(prose()),
            _paragraph(prose()),
        ]
    )


def _run(text: str, look: str = "") -> str:
    return f'<w:r>{look and f"<w:rPr>{look}</w:rPr>"}<w:t xml:space="preserve">{text}</w:t></w:r>'


def _paragraph(content: str, style: str = "") -> str:
    properties = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' if style else ""
    return f"<w:p>{properties}{content}</w:p>"


def _table(rows) -> str:
    cell = '<w:tc><w:tcPr><w:tcW w:w="2160" w:type="dxa"/></w:tcPr>{}</w:tc>'
    grid = '<w:gridCol w:w="2160"/>' * 4
    body = "".join(f"<w:tr>{''.join(cell.format(_paragraph(_run(text))) for text in row)}</w:tr>" for row in rows)
    return f'<w:tbl><w:tblPr><w:tblStyle w:val="TableGrid"/></w:tblPr><w:tblGrid>{grid}</w:tblGrid>{body}</w:tbl>'
