"""Running headers, footers and page numbers."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter

from docsluice.readers.pdf.drafts import Draft
from docsluice.readers.pdf.whole.body import body_font

_MARGIN = 0.13  # of the page's height
_NEARBY = 4  # pages
_NUMBER = re.compile(r"\d{1,6}|\b[ivxl]{1,6}\b")
_PAGE_NUMBER = re.compile(
    r"(?i)[-–— ]*(?:page|p\.|第)? ?(?:\d{1,4}|[ivx]{1,5}) ?页?(?:[ ,，]*(?:of|/|共) ?\d{1,4} ?页?)?[-–— ]*"
)


def mark_furniture(drafts: list[Draft]) -> None:
    size = body_font(drafts).size
    pages = [list(group) for _, group in groupby(drafts, key=attrgetter("page"))]
    outer = [draft for page in pages for draft in _in_margins(page)]
    alike: defaultdict[object, list[Draft]] = defaultdict(list)
    for draft in outer:
        for sign in _signs(draft, size):
            alike[draft.box[1] < 0.5, sign].append(draft)
    furniture = {id(draft) for group in alike.values() for draft in _repeated(group, len(pages))}
    furniture |= {id(draft) for draft in outer if _PAGE_NUMBER.fullmatch(draft.plain) and _is_page_number(draft, size)}
    if len(furniture) == len(drafts):
        return  # there is no other content
    for draft in outer:
        if id(draft) in furniture:
            draft.kind = "header" if draft.box[1] < 0.5 else "footer"
    drafts.sort(key=lambda draft: (draft.page, {"header": -1, "footer": 1}.get(draft.kind, 0)))


def _in_margins(page: list[Draft]) -> Iterator[Draft]:
    """Short blocks near the top or bottom edge. Where margins are wide, the first and last of the page count too."""
    first, last = min(draft.box[1] for draft in page), max(draft.box[3] for draft in page)
    for draft in page:
        _, top, _, bottom = draft.box
        near_edge = bottom < _MARGIN or top > 1 - _MARGIN
        outermost = draft.lines == 1 and ((top < first + 0.005 and top < 0.18) or (bottom > last - 0.005 and top > 0.8))
        if (near_edge or outermost) and draft.kind in ("paragraph", "list", "code", "figure") and draft.lines <= 3:
            yield draft


def _signs(draft: Draft, body_size: float) -> Iterator[object]:
    """What stays the same from page to page: the words, with at most a number that counts the pages."""
    yield draft.asset_id or draft.plain
    if draft.font.size > 1.15 * body_size:
        return  # "Chapter 2" on page 2
    for number in list(_NUMBER.finditer(draft.plain))[-6:]:
        offset = int(number[0]) - draft.page if number[0].isdigit() else None
        rest = draft.plain[: number.start()] + draft.plain[number.end() :]
        is_title = draft.font.bold and not draft.tabbed and draft.box[1] > 0.06 and draft.box[3] < 0.5
        if not is_title and not rest.endswith((".", "。")):
            yield rest.strip(), offset
        # Beside the page number may stand the title of the section, which changes.
        if draft.tabbed and offset is not None and (number.start() == 0 or number.end() == len(draft.plain)):
            yield offset


def _repeated(group: list[Draft], page_count: int) -> Iterator[Draft]:
    """Those that stand at the same height on a nearby page."""
    if len({draft.page for draft in group}) < (2 if page_count <= 4 else 3):
        return
    for index, draft in enumerate(group):
        others = group[max(index - _NEARBY, 0) : index + _NEARBY + 1]
        if not draft.declared_level and any(
            0 < abs(o.page - draft.page) <= _NEARBY and abs(o.box[1] - draft.box[1]) < 0.012 for o in others
        ):
            yield draft


def _is_page_number(draft: Draft, body_size: float) -> bool:
    is_year = draft.plain.isdigit() and len(draft.plain) == 4
    return (draft.box[3] < 0.1 or draft.box[1] > 0.88) and draft.font.size < 1.5 * body_size and not is_year
