"""The numbers that a browser shows before the items of an ordered list."""

import re
from string import ascii_lowercase

from docsluice.readers.html.page import Element

_INTEGER = re.compile(r"\s*([-+]?\d{1,9})")
_LIST_STYLE = re.compile(r"(lower|upper)-(alpha|latin|roman)")
_ROMAN = {1000: "m", 900: "cm", 500: "d", 400: "cd", 100: "c", 90: "xc", 50: "l", 40: "xl", 10: "x", 9: "ix", 5: "v"}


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
        spell = {"a": _letters, "i": _roman}.get(self._type.lower(), str) if 0 < value < 4000 else str
        return f"{spell(value).upper() if self._type.isupper() else spell(value)}."


def integer(element: Element, attribute: str, default: int) -> int:
    """Read an attribute as browsers do: its leading digits count."""
    value = element.get(attribute)
    return int(match[1]) if value and (match := _INTEGER.match(value)) else default


def _letters(value: int) -> str:
    before, last = divmod(value - 1, 26)
    return (_letters(before) if before else "") + ascii_lowercase[last]


def _roman(value: int) -> str:
    numeral = ""
    for size, digits in (*_ROMAN.items(), (4, "iv"), (1, "i")):
        count, value = divmod(value, size)
        numeral += digits * count
    return numeral
