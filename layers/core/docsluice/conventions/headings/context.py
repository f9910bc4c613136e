"""Titles that prove too little by themselves, and that the headings already found vouch for."""

from collections import defaultdict

from docsluice.conventions.headings import tolerances as limit
from docsluice.conventions.headings.paragraph import Paragraph, Style
from docsluice.conventions.headings.styles import alike_beside, introduces_text, is_set_apart
from docsluice.conventions.headings.wording import ends_in_stop, starts_mid_sentence


def accept_rest_of_styles(paragraphs: list[Paragraph]) -> None:
    """Accept the other titles in a style that the document keeps for headings: the wrapped and the oddly worded."""
    groups: defaultdict[tuple[Style, str], list[Paragraph]] = defaultdict(list)
    for paragraph in paragraphs:
        if paragraph.text and not paragraph.run_in and is_set_apart(paragraph):
            groups[paragraph.style, paragraph.appearance.font].append(paragraph)
    for group in groups.values():
        others = [member for member in group if not member.is_heading and _may_open_section(member, paragraphs)]
        names = [member for member in others if _is_name(member)]
        shown = sum(member.is_heading for member in group) + len(names)
        for member in others if shown >= max(limit.MIN_IN_STYLE, limit.SERIES_SHARE * len(group)) else ():
            member.accept("the document keeps this style for headings")


def _is_name(paragraph: Paragraph) -> bool:
    """Return whether only a small first letter speaks against a larger line, as with the commands in a manual."""
    is_short = paragraph.lines == 1 and not ends_in_stop(paragraph.text)
    return is_short and paragraph.text[0].islower() and paragraph.scale > limit.SAME_SIZE


def accept_chapter_titles(paragraphs: list[Paragraph]) -> None:
    """Accept a short line that is set apart, under a bare "Chapter 3" or right over section 3.1."""
    for before, title, after in zip(paragraphs, paragraphs[1:], paragraphs[2:], strict=False):
        if title.is_heading or title.refusal or title.number or title.lines > 2 or not is_set_apart(title):
            continue
        label, first = before.number, after.number
        is_under_label = before.is_heading and label and label.word and not label.title and before.page == title.page
        is_over_first = after.is_heading and first and first.counts[1:] == (1,) and after.page == title.page
        opens_chapter = is_over_first and not before.is_heading and title.appearance.size >= after.appearance.size
        if (is_under_label or opens_chapter) and not (title.is_running_text or title.text.endswith((":", "："))):
            title.accept("under a chapter's number, or over its first section")


def _may_open_section(paragraph: Paragraph, paragraphs: list[Paragraph]) -> bool:
    text = paragraph.text
    if paragraph.refusal or paragraph is paragraphs[-1] or paragraph.lines > limit.MAX_TITLE_LINES:
        return False
    if (ends_in_stop(text) or text.endswith((":", "："))) and paragraph.scale < limit.LARGER:
        return False
    before, following = paragraphs[paragraph.index - 1], paragraphs[paragraph.index + 1]
    if starts_mid_sentence(text) and not (_is_name(paragraph) or before.is_heading or ends_in_stop(before.text)):
        return False
    return not alike_beside(paragraph, paragraphs) and (following.is_heading or introduces_text(paragraph, paragraphs))
