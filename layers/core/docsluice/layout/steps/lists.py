"""List items. A bullet is dropped, and a number kept."""

import re

from docsluice.conventions.lists import BULLETED, NUMBERED
from docsluice.conventions.page_numbers import is_contents_entry
from docsluice.layout import tolerances
from docsluice.layout.page import Line, Page

_TIGHT_NUMBER = re.compile(r"\d{1,3}[.)](?=[^\s\d])")
_FORMULA = 20  # characters


def mark_lists(page: Page) -> None:
    """Make a list item of each paragraph that starts with a bullet or a number."""
    paragraphs = [region for region in page.regions if region.is_open]
    # A lone asterisk starts a footnote.
    has_starred_list = sum(region.lines[0].text.startswith("* ") for region in paragraphs) > 1
    for region in paragraphs:
        line = region.lines[0]
        if not _is_item(line) or (line.text[0] == "*" and not has_starred_list):
            continue
        region.kind = "list"
        if bullet := BULLETED.match(line.text):
            region.lines[0] = _without_bullet(line, bullet.end())
        elif number := _TIGHT_NUMBER.match(line.text):
            region.lines[0] = _with_space(line, number.end())


def _is_item(line: Line) -> bool:
    if bullet := BULLETED.match(line.text):
        sign, rest = line.text[0], line.text[bullet.end() :]
        if sign == "−":  # or else the minus of a formula
            return (
                len(rest) > _FORMULA
                and len(line.words) > 1
                and line.words[1].left - line.words[0].right > tolerances.TOUCHING * line.font.size
            )
        if sign in "-–—o":
            return not rest.endswith(f" {sign}")  # "— 3 —" is a page number
        # Several on one line are the boxes of a question, or the key of a chart.
        return not any(other in rest for other in (sign, "□", "☐"))
    number = NUMBERED.match(line.text)
    if not number or is_contents_entry(line.text):
        return False
    return bool(NUMBERED.sub("", line.text).strip())  # "(a) (b) (c)" labels the parts of a figure


def _without_bullet(line: Line, length: int) -> Line:
    first, *others = line.words
    words = [first._replace(text=first.text[1:]), *others] if len(first.text) > 1 else others
    return line._replace(words=words, text=line.text[length:])


def _with_space(line: Line, at: int) -> Line:
    """Return the line with a space after its number, as Markdown wants."""
    words = list(line.words)
    first = words[0]
    if len(first.text) > at:
        words[0] = first._replace(text=f"{first.text[:at]} {first.text[at:]}")
    elif len(first.text) == at:
        words[1] = words[1]._replace(spaced=True)
    return line._replace(words=words, text=f"{line.text[:at]} {line.text[at:]}")
