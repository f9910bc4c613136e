"""How deep each list item is, by its indent and its kind of number, and which paragraphs stand in an item."""

from typing import NamedTuple

from docsluice.conventions.lists import FIRST_NUMBER, numbering_style
from docsluice.layout.document import tolerances as limit
from docsluice.layout.drafts import Draft
from docsluice.model import FURNITURE


class _Item(NamedTuple):
    indent: float
    hang: float
    style: str


def nest_lists(drafts: list[Draft]) -> None:
    """Give each list item its depth, and each paragraph in an item that item's."""
    items: list[_Item] = []  # those that are still open
    last: Draft | None = None
    for draft in drafts:
        if draft.kind in FURNITURE or draft.kind in ("note", "figure", "caption") or draft.watermark:
            continue
        slack = limit.INDENT_SLACK * draft.font.size
        if draft.kind == "list":
            item = _Item(draft.indent, draft.hang, draft.bullet or numbering_style(draft.plain))
            if last and (draft.page != last.page or draft.box.top < last.box.top):
                items = _shifted(items, item, slack)
            items = [*_parents(items, item, draft), item]
            draft.level = len(items)
        elif draft.kind in ("paragraph", "code") and not draft.continues:
            items = [item for item in items if item.indent < draft.indent - slack]
            if items and abs(items[-1].hang - draft.indent) < slack:
                draft.level = len(items)
            else:
                items = []
        elif not draft.continues:
            items = []
        last = draft


def _shifted(items: list[_Item], item: _Item, slack: float) -> list[_Item]:
    """Return the open items as they would stand at the margin of the next page or column."""
    alike = [other for other in items if other.style == item.style]
    if not alike or any(abs(other.indent - item.indent) < slack for other in alike):
        return items
    shift = item.indent - alike[0].indent
    return [_Item(indent + shift, hang + shift, style) for indent, hang, style in items]


def _parents(items: list[_Item], item: _Item, draft: Draft) -> list[_Item]:
    """Return the open items that this one stands in."""
    slack = limit.INDENT_SLACK * draft.font.size
    outer = [other for other in items if other.indent < item.indent - slack]
    if outer and item.indent - outer[-1].indent > limit.NEXT_COLUMN * draft.font.size:
        return []
    # Roman numbers are set flush right, so "ii." starts further in than "iii." and its text at the same place.
    if outer and outer[-1].style == item.style and abs(outer[-1].hang - item.hang) < 1:
        return outer[:-1]
    # Chinese lists, and many contracts, indent every level alike.
    level = [other for other in items if abs(other.indent - item.indent) <= slack]
    styles = [other.style for other in level]
    if item.style in styles:
        return outer + level[: styles.index(item.style)]
    return (
        outer + level
        if not draft.bullet and FIRST_NUMBER.match(draft.plain) and level and len(styles[-1]) > 1
        else outer
    )
