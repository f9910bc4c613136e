"""A heading's level: one below the last heading that outranks it."""

import re

from docsluice.layout.drafts import Draft

_DECIMAL = re.compile(r"(?:[A-Z](?=\.\d)|\d{1,2})((?:\.\d{1,2})*)\.?(?:\s|[\u4e00-\u9fff])")
_CHINESE = "[一二三四五六七八九十百]+"
# From the outermost in.
_SCHEMES = [
    (re.compile(pattern), depth)
    for pattern, depth in (
        (r"(?i:part|chapter|appendix|annex)\s|第.{1,4}(?:章|部分|篇)", 0.2),
        (r"第.{1,4}节", 0.4),
        (r"第.{1,4}条", 0.5),
        (rf"[IVX]+\.\s|{_CHINESE}、", 0.6),
        (rf"[A-H]\.\s|[(（]{_CHINESE}[)）]", 0.8),
        (r"\d+[、．]", 1),
        (r"[(（]?(?:\d+|[a-z])[)）]", 9),
    )
]


def assign_levels(drafts: list[Draft]) -> None:
    open_headings: list[Draft] = []
    level_of_style: dict[object, int] = {}
    for draft in drafts:
        if draft.kind != "heading":
            continue
        style = (draft.font, numbering_depth(draft.plain), draft.declared_level)
        while open_headings:
            outer = open_headings[-1]
            # A stray heading that is no larger does not push a known style down a level.
            is_stray = (
                style in level_of_style
                and _level(outer) >= level_of_style[style]
                and outer.font.size <= draft.font.size
                and not (outer.declared_level or numbering_depth(outer.plain))
            )
            if _outranks(outer, draft) and not is_stray:
                break
            open_headings.pop()
        above = _level(open_headings[-1]) if open_headings else 0
        draft.level = level_of_style[style] = max(above + 1, draft.declared_level or 0)
        open_headings.append(draft)


def _level(heading: Draft) -> int:
    return heading.level or 1


def numbering_depth(title: str) -> float | None:
    """Greater for a number that is further in, such as 2.1 than 2."""
    if decimal := _DECIMAL.match(title):
        return 1 + decimal[1].count(".")
    return next((depth for scheme, depth in _SCHEMES if scheme.match(title)), None)


def _outranks(a: Draft, b: Draft) -> bool:
    if a.declared_level and b.declared_level:
        return a.declared_level < b.declared_level
    depth_a, depth_b = numbering_depth(a.plain), numbering_depth(b.plain)
    if (
        depth_a
        and depth_b
        and _DECIMAL.match(a.plain)
        and _DECIMAL.match(b.plain)
        and b.font.size <= a.font.size
        and depth_a < depth_b
    ):
        return True
    if abs(a.font.size - b.font.size) > 0.04 * a.font.size:
        return a.font.size > b.font.size
    if depth_a and depth_b:
        return depth_a < depth_b
    if a.declared_level and not b.declared_level and not depth_b and a.font != b.font:
        return True
    return (a.font.bold, not a.font.italic, a.plain.isupper()) > (b.font.bold, not b.font.italic, b.plain.isupper())
