"""What a number looks like in a table: amounts, the signs that go with them, years and units."""

import re
from functools import lru_cache

CURRENCY = r"(?:[A-Z]{0,3}[$€£¥￥₹₩₽]|(?:USD|EUR|GBP|CHF|RMB|CNY|JPY|HKD|INR|SEK|Rs\.?)(?![A-Za-z]))"
LEADING_SIGN = re.compile(rf"[-−(（]?{CURRENCY} ?[(（]?|[(（]")
"""What accounts set apart on the left of a figure, even in a cell of its own."""
TRAILING_SIGN = re.compile(r"[%％)）][%％)） ]*")
"""The same, on its right."""

_VALUE = re.compile(
    rf"[-+−–—±<>≤≥~≈*(（\[ ]*(?:{CURRENCY} ?)?[-−–(（]? ?[.,]?\d[-–−+\d.,:/ ()%％±]*"
    r"(?:[eE][-+]?\d+|[a-zA-Z万亿元€]|bn|bps?|pts?)?[*†‡\])）]*"
    rf"|(?:{CURRENCY} ?)?[-–—−]{{1,3}}(?: ?%)?|[nN][./]?[aAmM]\.?|[†‡#✓✔✗✘√×]"
)
_AMOUNT = re.compile(rf"[-−(]?(?:{CURRENCY} ?)?\(?(?:\d{{1,3}}(?:,\d{{3}})+(?:\.\d+)?|\d+\.\d\d?) ?[%)]{{0,2}}")
_YEAR = re.compile(r"(?:19|20)\d\d(?:[-–/]\d\d(?:\d\d)?)?(?: ?(?:[\d*a-zA-Z]|\(\w\)))?")
_DATE = re.compile(r"(?:19|20)\d\d([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:19|20)?\d\d")
_SCALE = r"(?:thousand|million|billion|lakh|crore)s?\b|['’]?000['’]?s?\b"
_UNITS = re.compile(
    rf"(?i:[(\[]?(?:(?!\d)[\w$€£¥.,&]+ ){{0,6}}?in (?:[\w$€£¥.]+ )?(?:{_SCALE})"
    rf"|[(\[]?(?:{CURRENCY} ?)?(?:{_SCALE})(?: of| omitted|,|[)\]]|$)|[(\[]?(?:currency|units?) ?:)"
    r"|.{0,40}(?:单位|币种|單位) ?[:：]|[(（]?.{0,30}(?:人民币|港币|美)[千百万亿]*元(?:列示)?[)）]?$"
)
_MAX_VALUE_LENGTH = 60
_MAX_UNITS_LENGTH = 160


def is_value(text: str) -> bool:
    """Whether the text is a number, an amount or a date, or a sign that stands for a missing one."""
    return len(text) <= _MAX_VALUE_LENGTH and _is_value(text)


@lru_cache(maxsize=4096)  # a table's cells are asked many times over
def _is_value(text: str) -> bool:
    return bool(_VALUE.fullmatch(text))


def is_period(text: str) -> bool:
    """Whether the text is a year, a span of years or a date, which may well head a column."""
    return bool(_YEAR.fullmatch(text) or _DATE.fullmatch(text))


def is_figure(text: str) -> bool:
    """Whether the text is a value that is no period, and so belongs in a table's body."""
    return is_value(text) and not is_period(text)


def is_amount(text: str) -> bool:
    """Whether the text is a number with thousands separators or decimals, which no heading or page number has."""
    return bool(_AMOUNT.fullmatch(text))


def states_units(text: str) -> bool:
    """Whether a line says what a table's figures count, as "(In millions, except per share)" and "单位：元" do."""
    return len(text) <= _MAX_UNITS_LENGTH and not text.endswith((":", "：", "。")) and bool(_UNITS.match(text))
