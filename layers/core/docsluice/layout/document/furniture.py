"""Running headers, footers, page numbers and watermarks. Markdown leaves them out, so a doubtful one stays as text."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter

from docsluice.layout.document.body import body_font
from docsluice.layout.document.repeats import NEARBY, twins_of
from docsluice.layout.drafts import Draft

_MARGIN = 0.13  # of the page's height
_LARGER = 1.15
_TIGHT = 0.6  # line heights
_PAGE_NUMBER = re.compile(
    r"(?i)[-–— ]*(?:page|p\.|第)? ?(?:\d{1,4}|[ivx]{1,5}) ?页?(?:[ ,，]*(?:of|/|共) ?\d{1,4} ?页?)?[-–— ]*"
)
_REMARK = re.compile(r"(?i)[*†‡]|(?:sources?|notes?|(?:资料|数据)?来源|[备附]?注|单位) ?[:：]")  # on a table or a chart
_AMOUNT = re.compile(r"[$€£¥￥] ?\d|\d,\d{3}\.\d\d|\d ?[万亿]?元")  # two statements may end with the same total

Pages = dict[int, list[Draft]]


def mark_furniture(drafts: list[Draft]) -> None:
    size = body_font(drafts).size
    text = (draft for draft in drafts if not draft.watermark)
    pages = {number: list(group) for number, group in groupby(text, key=attrgetter("page"))}
    outer = [draft for page in pages.values() for draft in _in_margins(page, size)]
    twins = twins_of(outer, size, len(pages))
    found = {id(draft) for draft in outer if _is_lone_page_number(draft, size, len(pages))}
    found |= {id(draft) for draft in outer if _is_running(draft, twins[id(draft)], pages, size)}
    furniture = [
        draft for draft in outer if id(draft) in found and _stands_apart(draft, pages[draft.page], found, size)
    ]
    furniture += _repeated_watermarks(drafts)
    if len(furniture) == len(drafts):
        return  # there is no other content
    for draft in furniture:
        draft.kind = "header" if _is_high(draft) else "footer"
    drafts.sort(key=lambda draft: (draft.page, {"header": -1, "footer": 1}.get(draft.kind, 0)))


def _is_high(draft: Draft) -> bool:
    return draft.box[1] < 0.5


def _in_margins(page: list[Draft], body_size: float) -> Iterator[Draft]:
    """Short blocks near the top or bottom edge. Where margins are wide, the first and last of the page count too."""
    first, last = min(draft.box[1] for draft in page), max(draft.box[3] for draft in page)
    for draft in page:
        _, top, _, bottom = draft.box
        near_edge = bottom < _MARGIN or top > 1 - _MARGIN
        outermost = (
            draft.lines == 1
            and ((top < first + 0.005 and top < 0.18) or (bottom > last - 0.005 and top > 0.8))
            and (draft.font.size < body_size or any(map(str.isdigit, draft.plain)))
        )
        if (near_edge or outermost) and draft.kind in ("paragraph", "list", "code", "figure") and draft.lines <= 3:
            yield draft


def _is_lone_page_number(draft: Draft, body_size: float, page_count: int) -> bool:
    """One that needs no others to show what it is."""
    text = draft.plain
    if not (_PAGE_NUMBER.fullmatch(text) and (draft.box[3] < 0.1 or draft.box[1] > 0.88)):
        return False
    is_likely = not text.isdecimal() or (len(text) < 4 and (page_count == 1 or abs(int(text) - draft.page) < 3))
    return is_likely and draft.font.size < 1.5 * body_size


def _is_running(draft: Draft, twins: list[Draft], pages: Pages, body_size: float) -> bool:
    if not twins or draft.declared_level or _REMARK.match(draft.plain) or _AMOUNT.search(draft.plain):
        return False
    if draft.font.size > _LARGER * body_size and all(t.page > draft.page and t.plain == draft.plain for t in twins):
        return False  # a title is read once, however often it is repeated
    # Where the pages around have their body, a line is the same only by chance.
    middle = (draft.box[1] + draft.box[3]) / 2
    filled = sum(
        any(other.box[1] < middle < other.box[3] and (other.table or other.lines > 3) for other in pages[number])
        for number in range(draft.page - NEARBY, draft.page + NEARBY + 1)
        if number in pages and number != draft.page and all(twin.page != number for twin in twins)
    )
    return filled < len(twins)


def _stands_apart(draft: Draft, page: list[Draft], found: set[int], body_size: float) -> bool:
    """No text stands between it and the edge, and if it looks like the body, it does not touch it."""
    _, top, _, bottom = draft.box
    if draft.font.size < 0.95 * body_size:
        return True
    text = [other.box for other in page if id(other) not in found and other.kind != "figure" and not other.font.angle]
    if any(box[3] <= top if _is_high(draft) else box[1] >= bottom for box in text):
        return False
    reach = _TIGHT * (bottom - top) / max(draft.lines, 1)
    touches = any(0 <= (box[1] - bottom if _is_high(draft) else top - box[3]) < reach for box in text)
    return not touches or bool(_PAGE_NUMBER.fullmatch(draft.plain))


def _repeated_watermarks(drafts: list[Draft]) -> list[Draft]:
    """A stamp on one page, such as PAID, is part of what the page says."""
    alike = defaultdict(list)
    for draft in drafts:
        if draft.watermark:
            alike[draft.text].append(draft)
    return [draft for group in alike.values() if len(group) > 1 for draft in group]
