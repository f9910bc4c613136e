"""A bookmark that names a line on its page makes that line a heading, at the bookmark's depth."""

import re

import pypdfium2
from pypdfium2 import raw

from docsluice.layout.drafts import Draft
from docsluice.readers.pdf.source.strings import wide_string

_NUMBER = re.compile(r"^(?:(?i:chapter|section|appendix|part)\s+)?(?:[\d.]+|[A-Z][\d.]*|[IVX]+\.?)[\s:]+")


def apply_bookmarks(drafts: list[Draft], document: pypdfium2.PdfDocument) -> None:
    levels: dict[tuple[int, str], int] = {}
    for bookmark in document.get_toc():
        destination = bookmark.get_dest()
        if destination and (index := destination.get_index()) is not None:
            levels.setdefault((index + 1, _key(wide_string(raw.FPDFBookmark_GetTitle, bookmark))), bookmark.level + 1)
    if not levels:
        return
    # The largest line with that text: a running header may repeat it.
    for draft in sorted((draft for draft in drafts if draft.title), key=lambda draft: -draft.font.size):
        if (key := _key(draft.plain)) and (level := levels.pop((draft.page, key), None)):
            draft.declared_level = draft.declared_level or level


def _key(title: str) -> str:
    """Bookmarks often leave the section's number out."""
    return "".join(filter(str.isalnum, _NUMBER.sub("", title.strip()))).casefold()
