"""The little of CSS that changes what a page says: what is hidden, raised, struck out or on a line of its own."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from lxml import etree

from docsluice.markup.runs import Style

_BLOCKS = """address article aside blockquote body caption center dd details dialog dir div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li listing main menu nav ol p pre section summary
    table tbody td text textarea tfoot th thead tr ul xmp"""
_NEVER_SHOWN = "script style template noscript title datalist rp desc defs metadata noembed noframes xml"
# KaTeX repeats its MathML, and highlighters number the lines of a listing.
_NO_CONTENT = (".katex-html", ".linenos", ".lineno", ".pre-numbering", "td.gutter")
_BROWSER_STYLES = {
    **dict.fromkeys(_BLOCKS.split(), "display:block"),
    **dict.fromkeys(_NEVER_SHOWN.split(), "display:none"),
    **dict.fromkeys(("b", "strong"), "font-weight:bold"),
    **dict.fromkeys(("i", "em"), "font-style:italic"),
    **dict.fromkeys(("s", "strike", "del"), "text-decoration:line-through"),
    "dt": "display:block;font-weight:bold",
    "textarea": "display:block;white-space:pre",
}
# No rule undoes these: pages often reset <sup> to the baseline and raise it by its position instead.
_MEANINGS: dict[str, tuple[str, Any]] = {
    **dict.fromkeys(("code", "kbd", "samp", "tt"), ("code", True)),
    "sub": ("script", "sub"),
    "sup": ("script", "sup"),
}
_TEXT_STYLES: dict[str, dict[str, tuple[str, Any]]] = {
    "font-weight": {
        **dict.fromkeys(("bold", "bolder", "600", "700", "800", "900"), ("bold", True)),
        **dict.fromkeys(("normal", "400"), ("bold", False)),
    },
    "font-style": {"italic": ("italic", True), "normal": ("italic", False)},
    "text-decoration": {"line-through": ("strike", True)},
    "text-decoration-line": {"line-through": ("strike", True)},
    "vertical-align": {"super": ("script", "sup"), "sub": ("script", "sub")},
}
_PROPERTIES = {"display", "visibility", "white-space", "width", "font-size", "position", "top", "bottom", *_TEXT_STYLES}
_POSITIVE = re.compile(r"[0.]*[1-9]")
_STYLING = frozenset({"class", "id", "style", "hidden"})
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_BRACE = re.compile(r"([{}])")
_SIMPLE_SELECTOR = re.compile(r"[a-z\d]*[.#][\w-]+")
_NAME = re.compile(r"[.#](?:[\w-]|\\.)+")  # with escapes, as in Tailwind's "md\:block"

_Weight = tuple[bool, bool, int]
"""An id outweighs a class, a tag adds to either, and then the later rule wins."""


class Look(NamedTuple):
    hidden: bool
    keeps_place: bool
    """Also when it is hidden."""
    block: bool
    """It starts a new line."""
    boxed: bool
    """It stays on the line, but its words do not run into its neighbours'."""
    boxes_children: bool
    raised: bool
    """It is set in its own size above the line, which makes a few characters a superscript."""
    keeps_spaces: bool | None
    changes: tuple[tuple[str, Any], ...]
    """To the fields of the `Style` around it."""


@lru_cache(maxsize=256)
def restyled(style: Style, changes: tuple[tuple[str, Any], ...]) -> Style:
    return style._replace(**dict(changes))


class StyleSheet:
    """A page's rules for one class or id. What any other rule might show again is never taken as hidden."""

    def __init__(self, sheets: Iterable[str]) -> None:
        self._rules: dict[str, dict[str, tuple[_Weight, str]]] = {
            name: {"display": ((True, True, 0), "none")} for name in _NO_CONTENT
        }
        self._may_show: set[str] = set()
        self._looks: dict[tuple[object, ...], Look] = {}
        rules = (rule for sheet in sheets for rule in _rules(sheet))
        for order, (selector, declarations, conditional) in enumerate(rules):
            if not conditional and _SIMPLE_SELECTOR.fullmatch(selector):
                weight = ("#" in selector, selector[0].isalpha(), order)
                self._rules.setdefault(selector, {}).update(
                    (name, (weight, value)) for name, value in declarations.items()
                )
            elif declarations.get("display", "none") != "none" or declarations.get("visibility") == "visible":
                self._may_show.update(name.replace("\\", "") for name in _NAME.findall(selector))
        self._has_ids = any("#" in selector for selector in self._rules)

    def look(self, element: etree._Element) -> Look:
        key: tuple[Any, ...] = (element.tag,)
        if not _STYLING.isdisjoint(element.keys()):
            get = element.get
            key += (get("class", ""), get("id", "") if self._has_ids else "", get("style", ""), get("hidden"))
        look = self._looks.get(key)
        if look is None:
            look = self._looks[key] = self._resolve(*key)
        return look

    def _resolve(self, tag: str, classes: str = "", id: str = "", inline: str = "", hidden: str | None = None) -> Look:
        names = [*(f".{name}" for name in classes.split()), f"#{id}"]
        rules = [self._rules[key] for name in names for key in (name, tag + name) if key in self._rules]
        sheet = {name: value for name, (_, value) in sorted(declared for rule in rules for declared in rule.items())}
        # Scripts reveal a body that starts hidden.
        if tag in ("html", "body") or not self._may_show.isdisjoint(names):
            sheet = {name: value for name, value in sheet.items() if value not in ("none", "hidden")}
        browser = _declarations(_BROWSER_STYLES.get(tag, ""))
        css = browser | sheet | _declarations(inline)
        display = css.get("display", "inline")
        invisible = display == "none" or css.get("visibility") == "hidden" or hidden not in (None, "until-found")
        changes = [
            values[word]
            for name, values in _TEXT_STYLES.items()
            if name in css
            for word in css[name].split()
            if word in values
        ]
        return Look(
            hidden=(invisible and tag not in ("html", "body")) or browser.get("display") == "none",
            keeps_place=display != "none" and hidden is None,
            block=browser.get("display") == "block" or display in ("block", "flex", "grid", "list-item"),
            boxed=display == "table-cell"
            or tag in ("button", "label")
            or (display == "inline-block" and "width" in css),
            boxes_children=display.endswith(("flex", "grid")),
            raised=tag in ("span", "font") and "font-size" in css and _is_above_line(css),
            keeps_spaces=css["white-space"].startswith(("pre", "break")) if "white-space" in css else None,
            changes=(*changes, _MEANINGS[tag]) if tag in _MEANINGS else tuple(changes),
        )


def _is_above_line(css: dict[str, str]) -> bool:
    is_moved_up = css.get("top", "").startswith("-") or bool(_POSITIVE.match(css.get("bottom", "")))
    return css.get("vertical-align") in ("top", "text-top") or (css.get("position") == "relative" and is_moved_up)


def _rules(sheet: str) -> Iterator[tuple[str, dict[str, str], bool]]:
    """Yield each selector with its declarations, and whether it stands inside something such as @media."""
    pieces = _BRACE.split(_COMMENT.sub("", sheet))
    selectors: list[str] = []
    for text, brace in zip(pieces[::2], pieces[1::2], strict=False):
        if brace == "{":
            selectors.append(text.rpartition(";")[2])
        elif selectors:
            declarations = _declarations(text)
            for selector in selectors.pop().split(","):
                yield selector.strip(), declarations, bool(selectors)


def _declarations(text: str) -> dict[str, str]:
    pairs = (declaration.partition(":") for declaration in text.lower().split(";"))
    return {name.strip(): value.partition("!")[0].strip() for name, _, value in pairs if name.strip() in _PROPERTIES}
