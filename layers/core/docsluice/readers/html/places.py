"""Where elements stand in the source. lxml knows only a start line, so the tree is matched with the tags as typed."""

import re
from collections.abc import Iterator

from lxml import etree

from docsluice.model import NOWHERE, Locator, Span
from docsluice.readers.spans import SourceText

_PLACED = frozenset(
    {"article", "aside", "blockquote", "caption", "dd", "div", "dt", "figcaption", "figure", "li", "p", "pre"}
    | {"section", "table", "tr", "h1", "h2", "h3", "h4", "h5", "h6"}
)
_PLACED_TAGS = _PLACED | {f"/{name}" for name in _PLACED}
# What looks like a tag inside a comment, a script or an attribute is none.
_MARKUP = re.compile(
    r"""<(?: !--.*?(?:-->|\Z)
           | (?P<raw>script|style|title|textarea|xmp|iframe|noembed|noframes)[\s>].*?(?:</(?P=raw)|\Z)
           | (?P<name>/?[a-z][^\s/>]*+) [^>=]*+ (?:=\s*+(?:"[^"]*+"|'[^']*+')?[^>=]*+)*+ >?
        )""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)

_Tag = tuple[str, int, int]


class Places:
    """The spans of a page's elements. It has none if the tree and the source disagree, since they would be wrong."""

    def __init__(self, html: str = "", root: etree._Element | None = None) -> None:
        self._source = SourceText(html)
        self._extents = {} if root is None else _extents(root, [*_tags(html), ("", len(html), len(html))])

    def span(self, element: etree._Element) -> Span | None:
        """Return the span of the element if it is placed, or else of the nearest one around it that is."""
        if not self._extents:
            return None
        if element not in self._extents:
            element = next(outer for outer in element.iterancestors() if outer in self._extents)
        return self._source.span(*self._extents[element])

    def locator(self, element: etree._Element) -> Locator:
        return Locator(span=self.span(element)) if self._extents else NOWHERE


def _tags(html: str) -> Iterator[_Tag]:
    for match in _MARKUP.finditer(html):
        if (name := match["name"]) and (name := name.lower()) in _PLACED_TAGS:
            yield name, match.start(), match.end()


def _extents(root: etree._Element, tags: list[_Tag]) -> dict[etree._Element, tuple[int, int]]:
    openings = [index for index, (name, _, _) in enumerate(tags) if not name.startswith("/")]
    extents = {root: (0, tags[-1][2])}
    opened = following = 0
    for event, element in etree.iterwalk(root, events=("start", "end"), tag=list(_PLACED)):
        name, start, _ = tags[openings[opened]]
        if event == "start":
            if name != element.tag:
                return {}
            extents[element] = start, start
            opened, following = opened + 1, openings[opened] + 1
        elif tags[following][0] == f"/{element.tag!s}":
            extents[element] = extents[element][0], tags[following][2]
            following += 1
        else:  # left open, it may reach as far as the next element
            extents[element] = extents[element][0], start
    return extents if opened == len(openings) - 1 else {}
