"""Small decks written as XML. Boxes are (left, top, width, height) in points, on a slide of 960 by 540."""

from io import BytesIO

from PIL import Image

import docsluice
from tests.readers.office.packages import relationships, root, zipped
from tests.support import convert

ANYWHERE = (100, 200, 400, 100)


def png(colour="red"):
    buffer = BytesIO()
    Image.new("RGB", (2, 2), colour).save(buffer, "PNG")
    return buffer.getvalue()


def frame(box, offset="off", extent="ext"):
    left, top, width, height = (round(length * 12_700) for length in box)
    return f'<a:{offset} x="{left}" y="{top}"/><a:{extent} cx="{width}" cy="{height}"/>'


def run(text, attributes="", properties=""):
    return f"<a:r><a:rPr {attributes}>{properties}</a:rPr><a:t>{text}</a:t></a:r>"


def paragraph(content, bullet="", level=0):
    runs = content if content.startswith("<") else run(content)
    return f'<a:p><a:pPr lvl="{level}">{bullet}</a:pPr>{runs}</a:p>'


def shape(content, box=ANYWHERE, placeholder=None, attributes="", turn=""):
    mark = "" if placeholder is None else f"<p:ph {placeholder}/>"
    position = f"<a:xfrm {turn}>{frame(box)}</a:xfrm>" if box else ""
    body = content if content.startswith(("<a:p>", "<a:lstStyle")) else paragraph(content)
    return (
        f"<p:sp><p:nvSpPr><p:cNvPr {attributes}/><p:nvPr>{mark}</p:nvPr></p:nvSpPr>"
        f"<p:spPr>{position}</p:spPr><p:txBody>{body}</p:txBody></p:sp>"
    )


def title(text):
    return shape(text, (40, 20, 880, 60), 'type="title"')


def picture(alt="", box=ANYWHERE, source='r:embed="image"', media=""):
    return (
        f'<p:pic><p:nvPicPr><p:cNvPr descr="{alt}"/><p:nvPr>{media}</p:nvPr></p:nvPicPr>'
        f"<p:blipFill><a:blip {source}/></p:blipFill><p:spPr><a:xfrm>{frame(box)}</a:xfrm></p:spPr></p:pic>"
    )


def group(members, box=ANYWHERE, inner=None, turn=""):
    position = f"<a:xfrm {turn}>{frame(box)}{frame(inner or box, 'chOff', 'chExt')}</a:xfrm>"
    return f"<p:grpSp><p:nvGrpSpPr><p:cNvPr/></p:nvGrpSpPr><p:grpSpPr>{position}</p:grpSpPr>{members}</p:grpSp>"


def graphic(content, alt=""):
    return (
        f'<p:graphicFrame><p:nvGraphicFramePr><p:cNvPr descr="{alt}"/></p:nvGraphicFramePr>'
        f"<p:xfrm>{frame(ANYWHERE)}</p:xfrm>"
        f"<a:graphic><a:graphicData>{content}</a:graphicData></a:graphic></p:graphicFrame>"
    )


def sheet(shapes, tag="p:sld", attributes="", background="", after=""):
    """A slide, layout, master or notes page."""
    return root(tag, f"<p:cSld>{background}<p:spTree>{shapes}</p:spTree></p:cSld>{after}", attributes)


def deck_parts(*slides, links=None, parts=None, after=""):
    """Each slide is its shapes or a whole `sheet`, and has the relationships in `links`."""
    numbers = range(1, len(slides) + 1)
    entries = "".join(f'<p:sldId id="{number}" r:id="s{number}"/>' for number in numbers)
    listing = f'<p:sldIdLst>{entries}</p:sldIdLst><p:sldSz cx="12192000" cy="6858000"/>{after}'
    related = {f"s{number}": ("slide", f"slides/slide{number}.xml") for number in numbers}
    files = {
        "_rels/.rels": relationships({"main": ("officeDocument", "ppt/presentation.xml")}),
        "ppt/presentation.xml": root("p:presentation", listing),
        "ppt/_rels/presentation.xml.rels": relationships(related | {"people": ("authors", "authors.xml")}),
        "ppt/media/image.png": png(),
    }
    for number, slide in enumerate(slides, 1):
        files[f"ppt/slides/slide{number}.xml"] = slide if slide.startswith("<p:sld ") else sheet(slide)
        files[f"ppt/slides/_rels/slide{number}.xml.rels"] = relationships(
            {"image": ("image", "../media/image.png"), **(links or {})}
        )
    return files | (parts or {})


def read_parts(parts, **settings):
    return convert(zipped(parts), "deck.pptx", **settings).document


def read(*slides, **options):
    return read_parts(deck_parts(*slides, **options))


def texts(document):
    return [block.text for block in document.blocks]


def markdown(*slides, **options):
    return docsluice.to_markdown(read(*slides, **options)).strip()


def warnings(document):
    return [(warning.code, warning.locator and warning.locator.slide) for warning in document.warnings]
