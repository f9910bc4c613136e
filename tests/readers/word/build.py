"""Small Word files, from the XML that matters to a test."""

from io import BytesIO

from PIL import Image

import docsluice
from tests.readers.office import packages
from tests.readers.office.packages import relationships, zipped
from tests.support import convert

NAMESPACES = packages.NAMESPACES + "".join(
    f' xmlns:{prefix}="{address}"'
    for prefix, address in {
        "pic": "http://schemas.openxmlformats.org/drawingml/2006/picture",
        "wp": "http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing",
        "w14": "http://schemas.microsoft.com/office/word/2010/wordml",
        "wps": "http://schemas.microsoft.com/office/word/2010/wordprocessingShape",
        "wpg": "http://schemas.microsoft.com/office/word/2010/wordprocessingGroup",
        "v": "urn:schemas-microsoft-com:vml",
        "o": "urn:schemas-microsoft-com:office:office",
    }.items()
)
NEW_PAGE = "<w:r><w:lastRenderedPageBreak/></w:r>"


def docx(*body, files=None, links=None, **parts):
    """Each of `parts`, `files` and `links` is related to the document with its own name as the id."""
    roots = {name: {"header": "hdr", "footer": "ftr"}.get(name[:6], name) for name in parts}
    entries = {f"{name}.xml": f"<w:{roots[name]} {NAMESPACES}>{xml}</w:{roots[name]}>" for name, xml in parts.items()}
    related = {
        **{name: (name.rstrip("123"), f"{name}.xml") for name in parts},
        **{name: ("image", name) for name in files or {}},
        **{name: ("hyperlink", address) for name, address in (links or {}).items()},
    }
    document = f"<w:document {NAMESPACES}><w:body>{''.join(body)}</w:body></w:document>"
    return zipped(
        {
            "_rels/.rels": relationships({"main": ("officeDocument", "word/document.xml")}),
            "word/document.xml": document,
            "word/_rels/document.xml.rels": relationships(related),
            **{f"word/{name}": data for name, data in (entries | (files or {})).items()},
        }
    )


def read(*body, **parts):
    return convert(docx(*body, **parts), "test.docx").document


def texts(*body, **parts):
    return [block.text for block in read(*body, **parts).blocks]


def markdown(*body, **parts):
    return docsluice.to_markdown(read(*body, **parts)).strip()


def warning_codes(document):
    return [warning.code for warning in document.warnings]


def prop(name, value=None):
    return f"<w:{name}/>" if value is None else f'<w:{name} w:val="{value}"/>'


def run(text, *look):
    return f'<w:r><w:rPr>{"".join(look)}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def p(*content, style=None, props=""):
    """Content that is not XML becomes a run."""
    runs = "".join(piece if piece.startswith("<") else run(piece) for piece in content)
    return f"<w:p><w:pPr>{prop('pStyle', style) if style else ''}{props}</w:pPr>{runs}</w:p>"


def style(style_id, name=None, based_on=None, props="", look=""):
    base = prop("basedOn", based_on) if based_on else ""
    return (
        f'<w:style w:styleId="{style_id}">{prop("name", name or style_id)}{base}'
        f"<w:pPr>{props}</w:pPr><w:rPr>{look}</w:rPr></w:style>"
    )


def level(index, pattern, format="decimal", start=1, more=""):
    return (
        f'<w:lvl w:ilvl="{index}">{prop("start", start)}{prop("numFmt", format)}{prop("lvlText", pattern)}{more}'
        "</w:lvl>"
    )


def definition(list_id, *levels):
    """A list definition and its first use, both with this id."""
    return f'<w:abstractNum w:abstractNumId="{list_id}">{"".join(levels)}</w:abstractNum>{use(list_id, list_id)}'


def use(list_id, definition_id, overrides=""):
    return f'<w:num w:numId="{list_id}">{prop("abstractNumId", definition_id)}{overrides}</w:num>'


def listed(depth=0, list_id=1):
    return f"<w:numPr>{prop('ilvl', depth)}{prop('numId', list_id)}</w:numPr>"


def item(text, depth=0, list_id=1, props=""):
    return p(text, props=listed(depth, list_id) + props)


def cell(content="", *props):
    return f"<w:tc><w:tcPr>{''.join(props)}</w:tcPr>{content if content.startswith('<') else p(content)}</w:tc>"


def row(*cells, props=""):
    content = "".join(each if each.startswith("<") else cell(each) for each in cells)
    return f"<w:tr><w:trPr>{props}</w:trPr>{content}</w:tr>"


def table(*rows):
    return f"<w:tbl>{''.join(rows)}</w:tbl>"


def field_mark(kind, content=""):
    return f'<w:r><w:fldChar w:fldCharType="{kind}">{content}</w:fldChar></w:r>'


def field_code(code):
    return f"<w:r><w:instrText>{code}</w:instrText></w:r>"


def field(code, result=None, form=""):
    shown = "" if result is None else field_mark("separate") + run(result)
    return field_mark("begin", form and f"<w:ffData>{form}</w:ffData>") + field_code(code) + shown + field_mark("end")


def control(content, props=""):
    return f"<w:sdt><w:sdtPr>{props}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def png():
    saved = BytesIO()
    Image.new("RGB", (4, 4), "red").save(saved, "PNG")
    return saved.getvalue()
