"""A page as a browser's parser reads it. That is some fifty times slower than libxml2, so few pages come here."""

import re
from itertools import islice
from typing import Any

from bs4 import BeautifulSoup, Tag

_FONT = re.compile(r"(?i)</?font\b[^<>]*>")  # old pages never close it, and a browser then nests it without end
_MAX_ELEMENTS_PER_TAG = 20
_CHECK_EVERY = 64


class _TooDeepError(Exception):
    pass


class _BoundedSoup(BeautifulSoup):
    """Stops at the limits. The parser's time grows with the square of the depth, and it reopens open tags at will."""

    def __init__(self, html: str, max_depth: int) -> None:
        self._max_depth, self._elements_left = max_depth, _MAX_ELEMENTS_PER_TAG * (html.count("<") + 1)
        self._latest: Tag | None = None
        super().__init__(html, "html5lib", multi_valued_attributes=None, store_line_numbers=False)

    def new_tag(self, *arguments: Any, **options: Any) -> Tag:
        self._elements_left -= 1
        if self._latest is not None and self._elements_left % _CHECK_EVERY == 0:
            is_too_deep = next(islice(self._latest.parents, self._max_depth + _CHECK_EVERY, None), None) is not None
            if is_too_deep or self._elements_left < 0:
                raise _TooDeepError
        self._latest = super().new_tag(*arguments, **options)
        return self._latest


def well_formed(html: str, max_depth: int, *, with_fonts: bool) -> str | None:
    """Return the page with every element closed where a browser closes it, or None if it is nested far too deeply."""
    try:
        # The doctype comes first so that beautifulsoup4 does not warn of a page that starts as XML does.
        return _BoundedSoup(f"<!doctype html><html>{html if with_fonts else _FONT.sub('', html)}", max_depth).decode()
    except _TooDeepError:
        return None
