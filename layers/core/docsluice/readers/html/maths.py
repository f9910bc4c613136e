"""MathML as LaTeX."""

import re

from docsluice.readers.html.page import Element

_LAYOUTS = {
    "mfrac": r"\frac{%s}{%s}",
    "mroot": r"{%s}^{1/{%s}}",
    "msup": "{%s}^{%s}",
    "msub": "{%s}_{%s}",
    "msubsup": "{%s}_{%s}^{%s}",
    "mover": "{%s}^{%s}",
    "munder": "{%s}_{%s}",
    "munderover": "{%s}_{%s}^{%s}",
}
_GROUPS = {"msqrt": (r"\sqrt{%s}", ""), "mfenced": ("(%s)", ","), "mtr": ("%s", " & ")}
_GROUPS["mtable"] = (r"\begin{matrix}%s\end{matrix}", r" \\ ")
_RESERVED = re.compile(r"[{}$%&#_]")
_STARTS_MARKUP = re.compile(r"<(?=[/!?]|[A-Za-z][\w.+-]*+[\s/>:@])|\](?=\()")


def latex(math: Element) -> str:
    """Return the formula as LaTeX: the author's own, if any, which KaTeX, MathJax and wikis keep."""
    source = math.findtext(".//annotation[@encoding='application/x-tex']") or math.get("alttext")
    return inert(" ".join((source or _converted(math)).split()))


def inert(formula: str) -> str:
    """Add spaces, which LaTeX ignores, so that a renderer without maths finds no tag or link in the formula."""
    return _STARTS_MARKUP.sub(r"\g<0> ", formula).replace("`", "‘")


def _converted(element: Element) -> str:
    tag = str(element.tag)
    if tag.startswith("annotation"):
        return ""
    parts = tuple(_converted(child) + _symbols(child.tail) for child in element)
    if tag in _LAYOUTS and _LAYOUTS[tag].count("%s") == len(parts):
        return _LAYOUTS[tag] % parts
    template, separator = (r"\text{%s}", "") if tag == "mtext" else _GROUPS.get(tag, ("%s", ""))
    return template % (_symbols(element.text) + separator.join(parts))


def _symbols(text: str | None) -> str:
    return _RESERVED.sub(r"\\\g<0>", (text or "").strip())
