"""A sentence that runs on into the next column or page. Each part stays a block, with its own page and box."""

import re

from docsluice.conventions.sentences import ends_sentence
from docsluice.layout.document import tolerances as limit
from docsluice.layout.drafts import Draft
from docsluice.layout.text import WRAPPED_HYPHEN
from docsluice.model import FURNITURE

_FLOATS = ("figure", "caption", "table")
_WORD_END = re.compile(r"([^\W\d]+[,.;:]?) (?=\w)")


def mark_continuations(drafts: list[Draft]) -> None:
    """Mark the rest of each sentence that a column or page cuts. A footnote or a figure between them goes after it."""
    for index, draft in enumerate(drafts):
        if draft.kind not in ("paragraph", "list") or draft.watermark or ends_sentence(draft.plain):
            continue
        ahead = range(index + 1, min(index + limit.MAX_FLOATS, len(drafts)))
        ahead_of_it = [at for at in ahead if drafts[at].kind not in FURNITURE]
        at = next((at for at in ahead_of_it if drafts[at].kind not in (*_FLOATS, "note")), None)
        if at is None or not _carries_on(draft, rest := drafts[at]):
            continue
        _complete_word(draft, rest)
        if drafts[ahead_of_it[0]].page == rest.page:  # the pages stay in order
            rest.continues = True
            drafts.insert(ahead_of_it[0], drafts.pop(at))


def _carries_on(draft: Draft, rest: Draft) -> bool:
    is_same_size = abs(rest.font.size - draft.font.size) <= limit.SAME_TEXT_SIZE * draft.font.size
    if rest.kind != "paragraph" or rest.watermark or not is_same_size:
        return False
    is_next_column = rest.page == draft.page and rest.box.top < draft.box.bottom and rest.box.left > draft.box.right
    if not (is_next_column or (rest.page == draft.page + 1 and draft.box.bottom > limit.LOW_ON_PAGE)):
        return False
    # With no small letter to go by, it must read as running text on both sides.
    is_running = draft.lines > 1 or (draft.box.width > limit.WIDE_LINE and not draft.tabbed)
    is_prose = rest.lines > 1 or rest.plain.endswith((".", "。", "；"))
    if rest.plain[0].islower():
        return draft.lines > 1 or draft.ends_full
    return draft.ends_full and is_running and is_prose and not (rest.font.bold or rest.indented)


def _complete_word(draft: Draft, rest: Draft) -> None:
    """Move the rest of a word that a hyphen cuts into the first part."""
    if draft.text[-1] == "-" and draft.text[-2:-1].isalpha() and (end := _WORD_END.match(rest.text)):
        draft.text = draft.text[:-1] + (WRAPPED_HYPHEN if end[1].islower() else "-") + end[1]
        rest.text = rest.text[end.end() :]
