"""What a cell's text says about its part in a table: a figure, a date, a label or a note."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import Literal

from docsluice.readers.excel.sheet import Row, Sheet

Kind = Literal["figure", "date", "word", "blank"]

_MAX_FIGURE_LENGTH = 40
_MIN_NOTE_LENGTH = 60
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    rf"\d+([-/.])\d+\1\d+\b|(?:19|20)\d\d(?:[-/]\d\d?$|年)|\d\d?月|(?:\d+[- ])?{_MONTH}[- ,]+\d|\d+[- ]{_MONTH}$",
    re.IGNORECASE,
)
_FIGURE = re.compile(
    r"(?![$€£¥]000$)"  # a column's unit
    r"[-+−(<>~ ]*(?:[A-Z]{0,2}[$€£¥￥₹₩]|[A-Z]{3} )?[-( ]*\.?\d[\d,.:/ ]*(?:E[-+]\d+)?"
    r"(?:[%‰kKMx€]|pp|bps|[万亿]?元|[万亿]|[A-Z]{3})?[ )%*]*|=.+|#[A-Z/0]+[!?]?"
)
_BLANK = re.compile(r"[\W_]*|n[/.]?[am]\.?", re.IGNORECASE)
_YEAR = re.compile(r"(?:19|20)\d\d")
_LABELLED = re.compile(r"[^\d:：\n]{1,30}(?:：|:(?!//))")
_BRACKETED = re.compile(r"[(（].*[)）]", re.DOTALL)
_NOTE = re.compile(
    r"(?:notes?|sources?|remarks?|n\.?b\.?|备?注|附注|[填表报]*说明|(?:数据|资料)?来源)\s*+\d*+\s*+[:：]"
    r"|[*†‡※^①-⑩¹²³]|[(（\[](?:\d\d?|[a-z])[)）\]]",
    re.IGNORECASE,
)


def kind_of(text: str) -> Kind:
    if len(text) > _MAX_FIGURE_LENGTH:
        return "figure" if text[0] == "=" else "word"
    if _BLANK.fullmatch(text):
        return "blank"
    return "date" if _DATE.match(text) else "figure" if _FIGURE.fullmatch(text) else "word"


def column_kinds(rows: Iterable[Row]) -> dict[int, Kind]:
    """Return what each column mostly holds."""
    counts = Counter(
        (column, kind) for row in rows for column, text in row.items() if (kind := kind_of(text)) != "blank"
    )
    return {column: kind for (column, kind), _ in reversed(counts.most_common())}


def is_series(texts: list[str]) -> bool:
    """Whether these count off years or items, as 2023, 2024 and 1, 2, 3 do."""
    if len(texts) < 2 or not all(len(text) < 10 and text.isdecimal() for text in texts):
        return False
    steps = {int(second) - int(first) for first, second in pairwise(texts)}
    if all(_YEAR.fullmatch(text) for text in texts):
        return steps != {0} and all(abs(step) <= 5 for step in steps)
    return len(texts) > 2 and steps == {1}


def has_figures(row: Row) -> bool:
    """Years that head columns are labels, not figures."""
    figures = [row[column] for column in sorted(row) if kind_of(row[column]) == "figure"]
    return bool(figures) and not (_YEAR.fullmatch(figures[0]) and is_series(figures))


def could_be_header(row: Row) -> bool:
    """Looser than having no figures: a single year, or the days of a month, may head columns too."""
    figures = [row[column] for column in sorted(row) if kind_of(row[column]) == "figure"]
    return all(_YEAR.fullmatch(text) for text in figures) or is_series(figures)


def is_bold(sheet: Sheet, number: int, row: Row) -> bool:
    return 2 * sum((number, column) in sheet.bold for column in row) > len(row)


def is_remark(row: Row) -> bool:
    """Whether the row reads like "单位：万元", "(in millions)" or "Prepared by: | Finance"."""
    texts = [row[column] for column in sorted(row)]
    if not (_LABELLED.match(texts[0]) or _LABELLED.match(texts[-1]) or _BRACKETED.fullmatch(texts[0])):
        return False
    if len(texts) > 1 and all(text.endswith((":", "：")) for text in texts):  # a header typed with colons
        return False
    return all(
        _LABELLED.match(text) or before.endswith((":", "：")) or kind_of(text) == "date" or len(texts) == 1
        for before, text in pairwise(["", *texts])
    )


def is_footnote(row: Row) -> bool:
    return bool(_NOTE.match(row[min(row)]))


def is_prose(row: Row) -> bool:
    text = row[min(row)]
    return len(text) > _MIN_NOTE_LENGTH or text.endswith("。") or (text.endswith(".") and text.count(" ") > 2)
