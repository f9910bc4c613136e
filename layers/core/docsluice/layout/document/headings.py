"""A heading is short, is no sentence, and stands out from the running text, or the file says that it is one."""

import re
from collections import Counter
from itertools import groupby, pairwise
from operator import attrgetter

from docsluice.layout.document.body import body_font
from docsluice.layout.document.levels import numbering_depth
from docsluice.layout.drafts import Draft
from docsluice.layout.markers import FIRST_NUMBER, NUMBERED, ends_sentence, is_contents_entry, numbering_style
from docsluice.layout.page import FIELD_FONT, Font
from docsluice.markup.scripts import UNSPACED
from docsluice.model import FURNITURE

_MAX_LENGTH = 160  # a Chinese character counts as three
_FOOT = 0.92  # of the page's height
_LARGER = 1.13
_SECTION_NUMBER = re.compile(
    r"(?:[A-Z]|\d{1,2})(?:\.\d{1,2})+\.?(?: +[^\W\d]|[\u4e00-\u9fff])"
    r"|第.{1,4}[章节条]|[一二三四五六七八九十]+、|[(（][一二三四五六七八九十]+[)）]"
)
_CLAUSES = re.compile("[，。].{16}")  # Chinese prose is often set larger than the code or English around it
_WORD = re.compile(r"[^\W\d_]{3}|[\u3040-\ud7ff] ?[\u3040-\ud7ff]|^[A-Z]{2}")
_NOT_A_TITLE = re.compile(
    r"[=∈≤≥∑∫⇒@☐☒□]|://|www\.|[,;，；、]$|^(?i:sources?|notes?)\s*[:：]|(?i:continued)\)?$|[(（]续.?[)）]"
)


def mark_headings(drafts: list[Draft]) -> None:
    content = [draft for draft in drafts if draft.kind not in FURNITURE]
    document_body = body_font(content)
    headings = []
    for _, group in groupby(enumerate(content), key=lambda pair: pair[1].page):
        page = list(group)
        body = _page_body([draft for _, draft in page], document_body)
        headings += [
            draft
            for index, draft in page
            if _is_heading(draft, content[max(index - 1, 0) : index], content[index + 1 : index + 3], body)
        ]
    headings += _siblings(headings, content)
    for draft in headings:
        draft.kind = "heading"
    for draft, following in pairwise(content):
        if _is_kicker(draft, following):
            draft.kind = "paragraph"
    for draft in headings:
        draft.text = draft.title if draft.kind == "heading" else draft.text


def _siblings(headings: list[Draft], content: list[Draft]) -> list[Draft]:
    """If "(一)" and "(二)" are headings, so is a "(三)" that looks the same, whatever follows it."""
    found = set(map(id, headings))
    looks = Counter((draft.font, numbering_style(draft.plain)) for draft in headings)
    return [
        draft
        for before, draft, after in zip(content, content[1:], content[2:], strict=False)
        if draft.kind == "list"
        and draft.lines == 1
        and id(draft) not in found
        and (style := numbering_style(draft.plain))
        and looks[draft.font, style] > 1
        and style not in (numbering_style(before.plain), numbering_style(after.plain))
        and _reads_as_title(draft)
        and not ends_sentence(draft.plain)
    ]


def _is_kicker(draft: Draft, following: Draft) -> bool:
    """A line set over a larger heading, such as the name of a series, heads nothing itself."""
    return (
        draft.kind == following.kind == "heading"
        and draft.page == following.page
        and not (draft.declared_level or numbering_depth(draft.plain))
        and following.font.size > _LARGER * draft.font.size
        and following.box[1] > draft.box[1]
    )


def _page_body(page: list[Draft], document_body: Font) -> Font:
    """A preface or an annex may be set in larger type than the rest."""
    running = [draft for draft in page if draft.lines > 1 and draft.plain.endswith((".", "。"))]
    if sum(len(draft.plain) for draft in running) < 300:
        return document_body
    return max(document_body, body_font(running), key=attrgetter("size"))


def _is_heading(draft: Draft, before: list[Draft], after: list[Draft], body: Font) -> bool:
    if draft.kind not in ("paragraph", "list") or not draft.title:
        return False
    if draft.declared_level and not is_contents_entry(draft.plain):
        return _length(draft.plain) <= 2 * _MAX_LENGTH
    if not _reads_as_title(draft) or (
        _CLAUSES.search(draft.plain) and not draft.font.bold and draft.font.size < 1.4 * body.size
    ):
        return False
    font, scale = draft.font, draft.font.size / body.size
    in_a_row = sum(
        other.font == font and other.page == draft.page and not _deepens(draft, other)
        for other in [*before, *after[:1]]
    )
    if scale >= _LARGER:
        is_sentence = draft.plain.endswith(("。", ".")) and (
            len(draft.plain) > (80 if scale > 1.25 else 50) or draft.plain[-1] == "。"
        )
        return not is_sentence and (scale > 1.5 or in_a_row < 2) and (scale > 1.5 or not draft.plain[0].islower())
    if scale < 0.9 or not after or draft.plain[0].islower() or draft.lines > 2:
        return False
    numbered = bool(_SECTION_NUMBER.match(draft.plain))
    if draft.plain.endswith((".", "。", "!")) and not (numbered and font.bold):
        return False
    if font.bold and not body.bold:
        return in_a_row < 2 and (after[0].font != font or numbered)
    # With neither size nor weight to go by, it must be one line that introduces running text.
    introduces = any(other.lines > 1 or other.table or other.plain.endswith("。") for other in after[:1])
    differs = font.name != body.name or scale > 1.04
    if draft.lines > 1 or _length(draft.plain) > 80 or draft.plain.endswith((":", "：")):
        return False
    if numbered:
        return (differs and not in_a_row) or (introduces and _is_over(draft, after[0]))
    return introduces and ((draft.plain.isupper() and not UNSPACED.search(draft.plain)) or (differs and scale > 1.04))


def _is_over(draft: Draft, following: Draft) -> bool:
    """Whether what follows has no number, or starts a count of its own."""
    style = numbering_style(following.plain)
    return not style or (style != numbering_style(draft.plain) and bool(FIRST_NUMBER.match(following.plain)))


def _reads_as_title(draft: Draft) -> bool:
    text = draft.plain
    return (
        _length(text) <= _MAX_LENGTH
        and not (draft.bullet or draft.tabbed or draft.font.angle)
        and draft.font != FIELD_FONT
        and draft.box[1] < _FOOT
        and bool(_WORD.search(text))
        and sum(map(str.isalpha, text)) > 0.4 * len(NUMBERED.sub("", text, count=1).replace(" ", ""))
        and not _NOT_A_TITLE.search(text)
        and not is_contents_entry(text)
    )


def _deepens(a: Draft, b: Draft) -> bool:
    """Whether two lines are numbered at different depths, as a section and its first subsection are."""
    return bool(_SECTION_NUMBER.match(a.plain) or _SECTION_NUMBER.match(b.plain)) and numbering_depth(
        a.plain
    ) != numbering_depth(b.plain)


def _length(text: str) -> int:
    return len(text) + 2 * len(UNSPACED.findall(text))
