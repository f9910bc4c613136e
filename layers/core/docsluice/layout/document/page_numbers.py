"""Page numbers. They count up with the pages, wherever on the page they stand."""

from docsluice.conventions.page_numbers import PageNumber, page_number
from docsluice.geometry import in_one_column
from docsluice.layout.document import tolerances as limit
from docsluice.layout.drafts import Draft

_Numbered = tuple[Draft, PageNumber]


def find_page_numbers(pages: dict[int, list[Draft]], body_size: float) -> list[Draft]:
    """Return the drafts that are nothing but their page's number."""
    numbered = [
        (draft, number)
        for page in pages.values()
        for draft in page
        if draft.kind in ("paragraph", "list", "code") and draft.font.size < limit.DISPLAY * body_size
        if (number := page_number(draft.plain))
    ]
    found = [
        draft
        for draft, number in numbered
        if _needs_no_others(draft, number, len(pages)) and not _ends_a_column(draft, pages[draft.page])
    ]
    for run in _runs(numbered):
        outermost = sum(is_outermost(draft, pages[draft.page]) for draft in run)
        is_at_ends = outermost >= max(min(limit.MIN_REPEATS, len(pages)), 2, len(run) / 2)
        if is_at_ends or len(run) >= limit.MIN_NUMBERS_AMID_TEXT:
            found += run
    return found


def is_outermost(draft: Draft, page: list[Draft]) -> bool:
    """Return whether it is above or below all the page's other text."""
    return is_last(draft, page) or all(other.box.bottom > draft.box.top for other in page if other.kind != "figure")


def is_last(draft: Draft, page: list[Draft]) -> bool:
    return all(other.box.top < draft.box.bottom for other in page if other.kind != "figure")


def _needs_no_others(draft: Draft, number: PageNumber, page_count: int) -> bool:
    """Return whether its place in the margin and its value show what it is."""
    if draft.box.bottom > limit.NUMBER_MARGIN and draft.box.top < 1 - limit.NUMBER_MARGIN:
        return False
    return not draft.plain.isdecimal() or (
        number.value < 1000 and (page_count == 1 or abs(number.value - draft.page) < 3)
    )


def _ends_a_column(draft: Draft, page: list[Draft]) -> bool:
    """Return whether other numbers in its font stand in line with it, as on a chart's axis."""
    column = (other for other in page if other.font == draft.font and in_one_column(other.box, draft.box))
    return sum(other.plain.isdecimal() for other in column) >= limit.MIN_REPEATS


def _runs(numbered: list[_Numbered]) -> list[list[Draft]]:
    """Return the runs that count up. A printed page may spill over several, so a run may rise more slowly."""
    runs: list[list[Draft]] = []
    open_runs: dict[PageNumber, list[Draft]] = {}
    for draft, (series, value) in numbered:
        for step in range(1, limit.NEARBY_PAGES + 1):
            run = open_runs.get(before := PageNumber(series, value - step))
            if run and _is_next(run[-1], draft, step):
                del open_runs[before]
                break
        else:
            runs.append(run := [])
        run.append(draft)
        rival = open_runs.get(PageNumber(series, value))
        if not rival or len(rival) <= len(run) or draft.page - rival[-1].page > limit.NEARBY_PAGES:
            open_runs[PageNumber(series, value)] = run
    return runs


def _is_next(before: Draft, draft: Draft, step: int) -> bool:
    pages = draft.page - before.page
    is_in_place = min(abs(draft.box.x - before.box.x), abs(1 - draft.box.x - before.box.x)) < limit.SAME_PLACE
    is_alike = abs(draft.font.size - before.font.size) <= limit.SAME_GUESSED_SIZE * before.font.size
    return is_alike and is_in_place and (pages == step or (step == 1 and 0 < pages <= limit.NEARBY_PAGES))
