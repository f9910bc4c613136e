"""HTML text to a tree, with nothing lost to libxml2's limits or to the ways it differs from a browser."""

import re
from dataclasses import dataclass, field
from html import escape

from lxml import etree

from docsluice.errors import ParseError, too_large
from docsluice.readers.html.addresses import Addresses
from docsluice.readers.html.css import StyleSheet
from docsluice.readers.html.places import Places
from docsluice.reading import Reading
from docsluice.settings import Settings

Element = etree._Element

_PARSER_DEPTH = 2048
_NEVER_CLOSED = re.compile(r"(?i)</?(?:font|wbr|source|track|embed)\b[^<>]*>")
_NEXT_ITEM = re.compile(r"(?i)(?=<(?:p|li|t[dhr]|d[dt])[\s>])")
_UNTIL_CLOSED = re.compile(r"(?s)<!--.*?(?:-->|(?P<open>\Z))|<(script|style|title)[\s>].*?(?:</\2|(?P<open_tag>\Z))")
_MACRO_BODY = re.compile(r"(?s)-body>\s*<!\[CDATA\[(.*?)(?:\]\]>|\Z)")  # Confluence's code and link labels
_CUT_TAG = re.compile(r"</?[a-z]")
_STRAY_TABLE_PARTS = etree.XPath(
    "//td[not(parent::tr)] | //th[not(parent::tr)] | //tr[not(parent::tbody or parent::table or parent::thead)]"
)


@dataclass
class Page:
    root: Element
    styles: StyleSheet
    addresses: Addresses
    reading: Reading
    settings: Settings
    places: Places = field(default_factory=Places)
    """Empty for HTML that stands inside another format."""
    cells: int = 0
    """In the tables read so far."""

    @property
    def title(self) -> str | None:
        titles = (title for title in self.root.iter("title") if next(title.iterancestors("svg"), None) is None)
        return next((" ".join((title.text or "").split()) for title in titles), "") or None


def parse_page(html: str, reading: Reading, settings: Settings) -> Page:
    html = _MACRO_BODY.sub(lambda found: f"-body>{escape(found[1])}", html)
    root = _tree(html, settings.max_depth)
    if root is None:
        root = _tree(_with_tags_closed(html), settings.max_depth)
    if root is None:
        raise too_deep(settings)
    if _breaks_off(html.lower()):
        reading.warn("damaged_part", "The HTML ends inside a tag, comment or script; it may have been cut short.")
    _close_open_cells(root)
    styles = StyleSheet(style.text or "" for style in root.iter("style") if style.get("media") != "print")
    base_url = next((base.get("href", "") for base in root.iter("base")), "")
    return Page(root, styles, Addresses(len(html), reading, base_url), reading, settings)


def too_deep(settings: Settings) -> ParseError:
    return too_large("levels of nesting", settings.max_depth, "max_depth")


def _tree(html: str, max_depth: int) -> Element | None:
    """Return None if the elements are nested too deeply."""
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True, no_network=True, collect_ids=False
    )
    root: Element | None = etree.fromstring(html.encode(errors="replace") or b" ", parser)
    if root is None:
        return etree.Element("html")
    # A fatal error is a limit at which libxml2 stopped reading. <html> and <body> are no levels of the author's.
    if parser.error_log.filter_from_fatals() or root.xpath(f"boolean({'/*' * (min(max_depth, _PARSER_DEPTH) + 3)})"):
        return None
    root.extend(list(root.itersiblings()))  # what follows </html>
    return root


def _with_tags_closed(html: str) -> str:
    """A browser closes what a page leaves open; libxml2 nests all that follows inside it, ever deeper."""
    return _NEXT_ITEM.sub("</span></a></b></i></u></em></strong>", _NEVER_CLOSED.sub("", html))


def _breaks_off(html: str) -> bool:
    left_open = any(match.lastgroup in ("open", "open_tag") for match in _UNTIL_CLOSED.finditer(html))
    return left_open or bool(_CUT_TAG.search(html, html.rfind(">") + 1))


def _close_open_cells(root: Element) -> None:
    """Move out the cells and rows that libxml2 put inside an earlier cell, after an element that was left open."""
    last_moved: dict[Element, Element] = {}
    for stray in _STRAY_TABLE_PARTS(root):
        cell = next(stray.iterancestors("td", "th", "table"), None)
        if cell is None or cell.tag == "table":
            continue
        host = next(cell.iterancestors("tr"), cell) if stray.tag == "tr" else cell
        last_moved.get(host, host).addnext(stray)
        last_moved[host] = stray
