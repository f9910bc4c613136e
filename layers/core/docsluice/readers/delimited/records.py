"""Delimited text cut into records, each with its place.

The `csv` module is not used: it gives no places, limits a field's size for the whole process, and after a stray
quote reads the rest of the file as one field.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import dropwhile, islice
from typing import NamedTuple

from docsluice.readers.spans import with_newlines
from docsluice.settings import Settings
from docsluice.tables.grid import check_cells

_SEPARATORS = "\t;|,"  # on a tie the first wins, because commas are common inside values
_LINE = re.compile(r"([^\r\n]*)(?:\r{0,2}\n|\r|\Z)")  # Python's own writer ends lines with \r\r\n on Windows
_ONE_COLUMN = "\uffff"  # no character, so it cuts nothing
_SAMPLE_LENGTH = 200_000
_SAMPLE_RECORDS = 200


class Record(NamedTuple):
    number: int
    """The row that a spreadsheet shows it in."""
    cells: list[str]
    start: int
    end: int


def split_records(text: str, start: int, separator: str, settings: Settings) -> Iterator[Record]:
    """Yield the records. A field is quoted only if its quotes close it; any other quote is part of the value."""
    mark = re.escape(separator)
    quoted = r'([^"]*+(?:""[^"]*+)*+)|((?:[^"\\]|\\.)*+)'  # quotes inside are doubled or, as by MySQL, escaped
    field = re.compile(rf'(?: *+"(?:{quoted})" *(?=[{mark}\r\n]|\Z)|([^{mark}\r\n]*))({mark})?')
    number = 0
    while start < len(text) and (line := _LINE.match(text, start)):
        number += 1
        check_cells(line[1].count(separator), settings)
        if '"' in line[1]:
            cells, end = _quoted_cells(field, text, start)
            line = _LINE.match(text, end) or line
        else:
            cells, end = line[1].split(separator), line.end(1)
        yield Record(number, cells, start, end)
        start = line.end()


def find_separator(text: str, usual: str, settings: Settings) -> str:
    """Return the separator that cuts the most records, and cuts them alike. `usual` goes with the file's suffix."""
    sample = text[:_SAMPLE_LENGTH]
    scores = {separator: _score(sample, separator, settings) for separator in _SEPARATORS if separator in sample}
    if usual == "\t" and scores.get(usual):
        return usual
    best = max(scores, key=scores.__getitem__, default=usual)
    if scores.get(best):
        return best
    return _ONE_COLUMN if usual in scores else usual


def _quoted_cells(field: re.Pattern[str], text: str, start: int) -> tuple[list[str], int]:
    cells = []
    for match in field.finditer(text, start):
        doubled, escaped, bare, separator = match.groups()
        if bare is not None:
            cells.append(bare)
        else:
            cells.append(with_newlines(doubled.replace('""', '"') if escaped is None else escaped.replace('\\"', '"')))
        if not separator:
            break
    return cells, match.end()


def _is_one_column(table: list[list[str]], cut: list[list[str]]) -> bool:
    """Whether the separators below a first row with none belong to values, as in "Doe, Jo" or 4,5."""
    return 2 * len(cut) <= len(table) or all(len(row) == 2 and (row[1][:1] == " " or row[1].isdigit()) for row in cut)


def _score(sample: str, separator: str, settings: Settings) -> float:
    filled = (record.cells for record in split_records(sample, 0, separator, settings) if record.start < record.end)
    rows = list(islice(filled, _SAMPLE_RECORDS))
    table = list(dropwhile(lambda cells: len(cells) == 1, rows))  # from below any title
    cut = [cells for cells in table if len(cells) > 1]
    if not cut or (len(table) < len(rows) and _is_one_column(table, cut)):
        return 0
    broken_quotes = sum(any(cell.count('"') % 2 and cell[0] == '"' for cell in cells) for cells in cut)
    return (len(cut) - broken_quotes + Counter(map(len, cut)).most_common(1)[0][1]) / len(rows)
