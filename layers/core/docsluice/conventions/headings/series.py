"""Numbers that count up through a document. A series is judged as a whole: it is a list, or it is all headings."""

from collections import defaultdict
from itertools import pairwise
from statistics import fmean

from docsluice.conventions.headings import tolerances as limit
from docsluice.conventions.headings.paragraph import Paragraph
from docsluice.conventions.headings.wording import ends_in_stop, is_title_case, length
from docsluice.conventions.numbering import ATTACHMENTS, Rank, SectionNumber, as_letter

Series = list[Paragraph]


def find_series(paragraphs: list[Paragraph]) -> list[Series]:
    """Return the numbered paragraphs in series, and give each its own. One series may interrupt another."""
    found: list[Series] = []
    recent: defaultdict[str, list[Series]] = defaultdict(list)
    for paragraph in paragraphs:
        if paragraph.number is None or paragraph.refusal.startswith(("an entry", "continued")):
            continue
        letter = as_letter(paragraph.number)
        if letter and any(_step(series[-1], letter) == 1 for series in recent[letter.style][-1:]):
            paragraph.number = letter
        number = paragraph.number
        open_series = recent[number.style]
        fits = [
            (not _look_alike(series[-1], paragraph), step, -at)
            for at, series in enumerate(open_series)
            if (step := _step(series[-1], number)) and (step == 1 or _look_alike(series[-1], paragraph))
        ]
        if fits:
            paragraph.series = open_series.pop(-min(fits)[2])
        else:
            found.append(paragraph.series)
        paragraph.series.append(paragraph)
        open_series.append(paragraph.series)
        if len(open_series) > limit.MAX_OPEN_SERIES:  # a list is forgotten before a series of headings is
            open_series.remove(min(open_series[:-1], key=lambda series: series[-1].style.bold))
    return found


def _step(last: Paragraph, number: SectionNumber) -> int:
    """Return 1 if the number is the next after this paragraph's, more if a few are missing, and else 0."""
    before = last.number
    if before is None or before.counts[:-1] != number.counts[:-1]:
        return 0
    step = 1 if number.follows(before) else number.counts[-1] - before.counts[-1]
    return step if 0 < step <= 1 + limit.MAX_SKIPPED else 0


def _look_alike(a: Paragraph, b: Paragraph) -> bool:
    return (a.style.size, a.style.bold) == (b.style.size, b.style.bold)


def accept_series(all_series: list[Series], paragraphs: list[Paragraph]) -> None:
    """Accept the titles in each series that outlines the document, with the titles that run in with their clauses."""
    for series in all_series:
        titled = [member for member in series if _has_title(member)]
        if reason := titled and _why_an_outline(series, titled, paragraphs):
            for member in titled:
                member.accept(reason)


def _has_title(member: Paragraph) -> bool:
    title = member.run_in or member
    if member.is_heading or title.refusal or title.number is None:
        return member.is_heading
    words = title.number.title
    if words[:1].islower() or title.scale < limit.SMALLEST:
        return False
    if member.run_in or title.appearance.bold > title.body.bold or title.appearance.underlined:
        return True
    if "，" in words or (words.endswith((":", "：")) and words.isascii()):
        return False
    is_short = length(words) <= limit.MAX_PLAIN_TITLE and title.lines == 1
    return is_title_case(words) or (is_short and not ends_in_stop(words))


def _why_an_outline(series: Series, titled: Series, paragraphs: list[Paragraph]) -> str:
    """Return why the series numbers sections, or nothing if it is a list."""
    number = series[0].number
    assert number is not None
    headings = [member for member in series if member.is_heading]
    filled = [after.index - before.index > 1 for before, after in pairwise(series)]
    if len(headings) > 1 and len(headings) >= limit.STYLE_SHARE * len(series):
        return "the others of its series are headings"
    if len(titled) < limit.SERIES_SHARE * len(series) or number.rank >= Rank.BRACKETED:
        return ""
    if 2 * sum(bool(member.run_in) for member in titled) > len(titled):
        are_clauses = len(titled) >= limit.MIN_IN_STYLE and (
            fmean(filled) > limit.STYLE_SHARE or fmean(length(member.text) for member in series) > limit.MIN_CLAUSE
        )
        return "one of a series of clauses with titles" if are_clauses and len(number.counts) < 3 else ""
    if number.word in ATTACHMENTS and all(member.style.centred for member in titled):
        return "numbered as an attachment, and centred"
    over_text = [_is_over_text(member, paragraphs) for member in titled]
    if fmean(over_text) < limit.STYLE_SHARE or (filled and fmean(filled) < limit.STYLE_SHARE):
        return ""
    is_section_form = bool(number.word) or len(number.counts) > 1 or number.style in ("一", "(一)")
    if is_section_form or any(_is_subdivided(member, paragraphs) for member in titled):
        return "numbered as a section, and over text"
    is_set_apart = all(member.appearance[:4] != member.body[:4] or member.style.capitals for member in titled)
    has_own_font = all(member.appearance.font != member.body.font for member in titled)
    is_long = len(titled) >= limit.LONG_SERIES and all(over_text) and len(titled) == len(series)
    is_outline = (
        len(titled) > 1
        and number.counts[-1] <= 1 + limit.MAX_SKIPPED
        and (is_set_apart or has_own_font or (is_long and _are_titles(titled)))
    )
    return "one of a series of titles over text" if is_outline else ""


def _are_titles(series: Series) -> bool:
    """Return whether all read as names and not as the steps of an instruction."""
    return all(is_title_case(member.text) or not member.text.isascii() for member in series)


def _is_over_text(member: Paragraph, paragraphs: list[Paragraph]) -> bool:
    for following in paragraphs[member.index + 1 : member.index + 4]:
        if following.series is member.series:
            return False
        if following.is_table or (following.text and following.is_running_text):
            return True
    return False


def _is_subdivided(member: Paragraph, paragraphs: list[Paragraph]) -> bool:
    """Return whether 3.1 comes right after 3."""
    following = paragraphs[member.index + 1 : member.index + 3]
    return any(other.number and member.number and other.number.extends(member.number) for other in following)
