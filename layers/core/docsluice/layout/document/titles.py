"""Titles that the page's steps left joined to their neighbours, or in pieces."""

from docsluice.conventions.headings.wording import ends_in_stop
from docsluice.conventions.numbering import section_number
from docsluice.geometry import enclosing_box, in_one_column
from docsluice.layout.document import tolerances as limit
from docsluice.layout.document.body import body_font
from docsluice.layout.drafts import Draft
from docsluice.layout.trace import note
from docsluice.markup.scripts import gap_between


def gather_titles(drafts: list[Draft]) -> None:
    """Part a title from the date or unit stacked with it, and join one that is set as several lines."""
    body_size = body_font(drafts).size
    gathered: list[Draft] = []
    for draft in drafts:
        if draft.stack:
            note(draft, "parted: a numbered title, a date or a unit has a line of its own")
            gathered += draft.stack
        elif gathered and _is_one_title(gathered[-1], draft, body_size):
            note(draft, "joined to the line above: they are one title")
            _append(gathered[-1], draft)
        else:
            gathered.append(draft)
    drafts[:] = gathered


def _is_one_title(upper: Draft, lower: Draft, body_size: float) -> bool:
    if not (upper.title and lower.title and upper.page == lower.page and lower.kind in ("paragraph", "heading")):
        return False
    if upper.kind not in ("paragraph", "list", "heading") or upper.bullet or upper.lines + lower.lines > 3:
        return False
    line_height = lower.box.height / lower.lines
    gap = (lower.box.top - upper.box.bottom) / line_height if line_height else 0
    if section_number(lower.plain) or lower.tabbed or upper.declared_level != lower.declared_level or gap < -0.5:
        return False
    is_large = lower.font.size >= limit.LARGER * body_size
    if (number := section_number(upper.plain)) and not number.title:
        is_title = not ends_in_stop(lower.plain) and (is_large or lower.font.bold or lower.plain.isupper())
        is_alike = upper.font == lower.font or (not number.word and is_large and upper.font.size >= lower.font.size)
        return is_title and is_alike and gap < 3 * limit.TITLE_LINE_GAP
    if upper.font != lower.font or upper.tabbed or ends_in_stop(upper.plain) or ends_in_stop(lower.plain):
        return False
    if gap > limit.TITLE_LINE_GAP or not in_one_column(upper.box, lower.box):
        return False
    if number and (is_large or lower.font.bold) and abs(lower.indent - upper.hang) < 1:
        return gap < limit.TOUCHING  # the second line hangs under the first one's words
    return is_large and (lower.plain[0].islower() or lower.font.size >= limit.DISPLAY * body_size)


def _append(title: Draft, line: Draft) -> None:
    gap = gap_between(title.plain, line.plain) if section_number(title.plain) is None else " "
    title.text, title.plain, title.title = (
        title.text + gap + line.text,
        title.plain + gap + line.plain,
        title.title + gap + line.title,
    )
    title.box, title.lines, title.font = enclosing_box([title.box, line.box]), title.lines + line.lines, line.font
    title.kind = "heading" if "heading" in (title.kind, line.kind) else "paragraph"
    if title.locator.bbox and line.locator.bbox:
        title.locator = title.locator.model_copy(
            update={"bbox": enclosing_box([title.locator.bbox, line.locator.bbox])}
        )
