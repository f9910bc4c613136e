"""One column of text with nothing drawn can be read in only one order, so it is spared the cost of a layout."""

from itertools import pairwise

import pypdfium2
from pypdfium2 import raw

from docsluice.readers.pdf.page import PdfPage
from docsluice.readers.pdf.source.objects import draws_only_lines

_MARGIN = 0.09  # of the page's height: headers and footers may be spread out, and drawn at any time
_WIDEST_SPACE = 1.2  # font sizes
_LONGEST_LABEL = 3  # characters in the bullet or number before a tab


def is_plain(page: PdfPage, source: pypdfium2.PdfPage) -> bool:
    if raw.FPDFCatalog_IsTagged(source.pdf) or not draws_only_lines(source):
        return False  # the layout is also what reads tags and drawings
    top, bottom = _MARGIN * page.height, (1 - _MARGIN) * page.height
    body = [word for word in page.words if top < word.bottom and word.top < bottom]
    starts_line = True
    for before, word in pairwise(body):
        size, drop = before.font.size, word.top - before.top
        is_new_line = drop > 0.7 * size
        is_tabbed = word.left - before.right > _WIDEST_SPACE * size and not (
            starts_line and len(before.text) <= _LONGEST_LABEL
        )
        if drop < -0.7 * size or word.font.angle or (is_tabbed and not is_new_line):
            return False
        starts_line = is_new_line
    return all(word.text.isprintable() for word in page.words)  # and what knows unmapped ligatures
