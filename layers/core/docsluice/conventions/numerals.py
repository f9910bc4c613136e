"""The ways in which people count: 4, IV, D, four, 四 and ④."""

import re
import unicodedata

_CHINESE_DIGITS = {"〇": 0, "零": 0, "两": 2} | {digit: value for value, digit in enumerate("一二三四五六七八九", 1)}
_CHINESE_UNITS = {"十": 10, "百": 100, "千": 1000}
_ROMAN_DIGITS = {"i": 1, "v": 5, "x": 10, "l": 50}
_WORDS = [
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
    "twenty",
]

CHINESE = "[一二三四五六七八九十][一二三四五六七八九十百千零〇两]{0,6}"
UPPER_ROMAN = "(?:(?=[IVXL])(?:XL|L?X{0,3})(?:IX|IV|V?I{0,3})(?<=[IVXL])|[Ⅰ-Ⅻ])"
LOWER_ROMAN = UPPER_ROMAN.lower()
SPELLED = f"(?i:{'|'.join(sorted(_WORDS, key=len, reverse=True))})"
CIRCLED = "[①-⒛]"

_ROMAN = re.compile(LOWER_ROMAN)


def is_roman(numeral: str) -> bool:
    """Return whether this is a Roman numeral. A lone L counts as a letter."""
    return bool(_ROMAN.fullmatch(numeral.lower())) and numeral not in "Ll"


def value_of(numeral: str) -> int:
    """Return the value of a numeral of any kind. I, V and X are Roman; other letters count through the alphabet."""
    lower = numeral.lower()
    if numeral.isdecimal():
        return int(numeral)
    if "Ⅰ" <= numeral <= "⒛":  # one character, as Chinese fonts have Roman and circled numerals
        return int(unicodedata.numeric(numeral))
    if is_roman(numeral):
        values = [_ROMAN_DIGITS[digit] for digit in lower]
        return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))
    if lower in _WORDS:
        return _WORDS.index(lower) + 1
    if numeral.isascii():
        return letter_value(numeral)
    return _chinese_value(numeral)


def letter_value(letter: str) -> int:
    """Return a letter's place in the alphabet, from 1."""
    return ord(letter[0].lower()) - ord("a") + 1


def _chinese_value(numeral: str) -> int:
    total = digit = 0
    for character in numeral:
        if unit := _CHINESE_UNITS.get(character):
            total, digit = total + (digit or 1) * unit, 0
        else:
            digit = 10 * digit + _CHINESE_DIGITS.get(character, 0)
    return total + digit
