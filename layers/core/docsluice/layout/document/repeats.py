"""Blocks that say the same, at the same height, on pages near each other."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from docsluice.layout.drafts import Draft

NEARBY = 4  # pages

_LEVEL = 0.012  # of the page's height
_NUMBER = re.compile(r"\d{1,6}|\b[ivxl]{1,6}\b")
_IN_A_PART = re.compile(r"\w{1,3} ?[-–] ?\d{1,3}")
_PAGE_SIGN = re.compile(r"(?i)\b(?:page|p\.|seite|página|pagina|slide)|[页頁|·•]|\d ?(?:/|of) ?\d|[-–—] \d|\d [-–—]")


def twins_of(drafts: list[Draft], body_size: float, page_count: int) -> defaultdict[int, list[Draft]]:
    """For the id of each draft, those that repeat it, apart from numbers that count the pages."""
    alike = defaultdict(list)
    for draft in drafts:
        for sign in _signs(draft, body_size):
            alike[sign].append(draft)
    twins: defaultdict[int, list[Draft]] = defaultdict(list)
    for sign, group in alike.items():
        for index, draft in enumerate(group):
            found = [
                other
                for other in group[max(index - 2 * NEARBY, 0) : index + 2 * NEARBY + 1]
                if 0 < abs(other.page - draft.page) <= NEARBY
                and abs(other.box[1] - draft.box[1]) < _LEVEL
                and (isinstance(sign, int) or _differ_by_page(draft, other))
            ]
            if len(found) > len(twins[id(draft)]) and len(group) >= (2 if page_count <= 4 else 3):
                twins[id(draft)] = found
    return twins


def _signs(draft: Draft, body_size: float) -> Iterator[str | int]:
    text = draft.plain
    yield draft.asset_id or (_NUMBER.sub("#", text).strip("#| ") if _may_count_pages(draft, body_size) else text)
    # Beside the page number may stand the title of the section, which changes.
    if draft.tabbed and draft.font.size < 1.15 * body_size:
        words = text.split()
        yield from (int(word) - draft.page for word in (words[0], words[-1]) if word.isdecimal() and len(word) < 7)


def _may_count_pages(draft: Draft, body_size: float) -> bool:
    """The numbers of invoices or questions go up by one a page too, but they are set as text is."""
    text, size = draft.plain, draft.font.size
    if text.isdecimal() or not _NUMBER.search(text) or (draft.box[1] > 0.5 and _IN_A_PART.fullmatch(text)):
        return size < 1.5 * body_size
    if draft.tabbed or draft.hang - draft.indent > (len(text.split()[0]) + 2.5) * size:
        return size < 1.3 * body_size
    return size < 1.15 * body_size and (size < 0.95 * body_size or draft.box[1] > 0.92 or bool(_PAGE_SIGN.search(text)))


def _differ_by_page(a: Draft, b: Draft) -> bool:
    """The page number may be at the start of one and the end of the other."""
    ours, theirs = (Counter(int(found) for found in _NUMBER.findall(d.plain) if found.isdecimal()) for d in (a, b))
    if ours == theirs:
        return True
    return all(number - a.page + b.page in theirs for number in ours - theirs) and ours.total() == theirs.total()
