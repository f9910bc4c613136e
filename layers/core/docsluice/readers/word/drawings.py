"""Pictures, shapes and objects, in DrawingML and in the older VML."""

from collections.abc import Iterator

from docsluice.markup.inline import escape
from docsluice.model import Block
from docsluice.readers.office.graphics import graphic_blocks
from docsluice.readers.office.pictures import alt_text, picture
from docsluice.readers.office.place import Place
from docsluice.readers.office.xml import A, Element, R, W, is_true, local_name

_VML = "{urn:schemas-microsoft-com:vml}"
_OFFICE = "{urn:schemas-microsoft-com:office:office}"
_SHAPES = frozenset({"wsp", "wgp", "wpc"})
_NAME_PATHS = ("{*}docPr", "{*}cNvPr", "{*}nvPicPr/{*}cNvPr")
_SKIPPED = {
    f"{_OFFICE}OLEObject": "An embedded object",
    f"{W}objectEmbed": "An embedded object",
    f"{W}objectLink": "A linked object",
    f"{W}control": "An ActiveX control",
    f"{W}movie": "A video",
    f"{A}videoFile": "A video",
    f"{_OFFICE}ink": "Ink",
}
_SKIPPED_IN_ANY_NAMESPACE = {"contentPart": "Ink", "webVideoPr": "A video"}


def drawing_content(place: Place, element: Element, alt: str = "") -> Iterator[Block | Element]:
    """Yield the blocks within a drawing, and the content of each text box for the caller to read."""
    named = next((found for path in _NAME_PATHS if (found := element.find(path)) is not None), None)
    if _is_hidden(element, named) and not place.part.package.settings.include_hidden:
        place.reading.warn("hidden_skipped", "A hidden drawing was left out.", place.locator)
        return
    alt = alt_text(named) or element.get("alt") or alt
    for child in element:
        yield from _content(place, child, alt)


def floats(drawing: Element) -> bool:
    """Whether a drawing is placed on the page, not in its line of text."""
    return any(local_name(child) == "anchor" or "position:absolute" in _vml_style(child) for child in drawing)


def _content(place: Place, element: Element, alt: str) -> Iterator[Block | Element]:
    tag, name = str(element.tag), local_name(element)
    if tag == f"{W}txbxContent":
        yield element
    elif what := _SKIPPED.get(tag) or _SKIPPED_IN_ANY_NAMESPACE.get(name):
        place.skip(what)
    elif tag == f"{A}graphicData" and not any(local_name(child) in {"pic", *_SHAPES} for child in element):
        yield from graphic_blocks(place, element, alt)
    elif tag == f"{A}blip" or (tag == f"{_VML}imagedata" and (element.get(f"{R}id") or element.get(f"{R}href"))):
        yield from filter(None, [picture(place, element, alt)])
        yield from drawing_content(place, element)
    elif tag == f"{_VML}textpath":  # WordArt and watermarks
        if text := element.get("string", "").strip():
            yield Block(kind="paragraph", text=escape(text), locator=place.locator)
    else:
        yield from drawing_content(place, element, alt)


def _is_hidden(element: Element, named: Element | None) -> bool:
    return (named is not None and is_true(named.get("hidden"))) or "visibility:hidden" in _vml_style(element)


def _vml_style(element: Element) -> str:
    return element.get("style", "").replace(" ", "")
