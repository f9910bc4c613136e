"""The numbers that a browser shows before the items of an ordered list."""

import re

from docsluice.readers.html.page import Element
from docsluice.readers.office.numerals import numeral
from docsluice.tables.grid import column_letters

_INTEGER = re.compile(r"\s*([-+]?\d{1,9})")
_WORD_LEVEL = re.compile(r"mso-list:\s*l\d+\s+level([1-9])")
_LIST_STYLE = re.compile(r"(lower|upper)-(alpha|latin|roman)")


class Counter:
    def __init__(self, ordered_list: Element) -> None:
        self._step = 1 if ordered_list.get("reversed") is None else -1
        self._next = integer(ordered_list, "start", 1 if self._step > 0 else len(ordered_list.findall("li")))
        self._type = ordered_list.get("type", "1")
        if style := _LIST_STYLE.search(ordered_list.get("style", "")):
            letter = "i" if style[2] == "roman" else "a"
            self._type = letter.upper() if style[1] == "upper" else letter

    def number(self, item: Element) -> str:
        value = integer(item, "value", self._next)
        self._next = value + self._step
        if self._type in ("a", "A") and value > 0:
            shown = column_letters(value)
        else:
            shown = numeral(value, "upperRoman" if self._type in ("i", "I") else "decimal")
        return f"{shown.lower() if self._type.islower() else shown}."


def take_word_marker(paragraph: Element) -> tuple[int, str] | None:
    """Remove the marker that Word types at the start of an item, and return its depth and its number, if any."""
    level = _WORD_LEVEL.search(paragraph.get("style", ""))
    markers = paragraph.xpath(".//span[contains(@style, 'mso-list:Ignore')]") if level else []
    if not level or not markers:
        return None
    shown = "".join(markers[0].itertext()).strip()
    markers[0].clear(keep_tail=True)
    return int(level[1]), shown if len(shown) > 1 or shown.isnumeric() else ""


def integer(element: Element, attribute: str, default: int) -> int:
    """Read an attribute as browsers do: its leading digits count."""
    value = element.get(attribute)
    return int(match[1]) if value and (match := _INTEGER.match(value)) else default
