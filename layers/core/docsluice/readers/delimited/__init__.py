"""CSV and TSV as tables, with every value as typed."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, pairwise

from docsluice.errors import too_large
from docsluice.formats import Format
from docsluice.markup.inline import escape
from docsluice.model import Block, Locator, Table
from docsluice.readers.decoding import decode
from docsluice.readers.delimited.records import Record, find_separator, split_records
from docsluice.readers.grid import check_cells, column_letters
from docsluice.readers.spans import SourceText
from docsluice.reading import File, Reading
from docsluice.settings import Settings

ROWS_PER_BLOCK = 100
_MAX_CAPTION_ROWS = 3
_SEPARATOR_LINE = re.compile(r'(?i)"?sep=([^\r\n"])"?[,;\t]*(?:\r\n?|\n|\Z)')


def read_delimited(file: File) -> Reading:
    source, settings = SourceText(decode(file.data)), file.settings
    if declared := _SEPARATOR_LINE.match(source.text):
        separator, start = declared[1], declared.end()
    else:
        separator, start = find_separator(source.text, "\t" if file.format is Format.TSV else ",", settings), 0
    records = _filled(split_records(source.text, start, separator, settings))
    top = list(islice(records, ROWS_PER_BLOCK))
    if not top:
        return Reading()
    header = _header_index(top)
    blocks = _titles(top[:header], separator, source)
    caption = next((block.text for block in blocks if block.kind == "caption"), None)
    rows: Iterator[Record] = chain(top[header:], records)
    if _is_spaced(top[header]):
        rows = (row._replace(cells=[cell.removeprefix(" ") for cell in row.cells]) for row in rows)
    blocks += _tables(next(rows), rows, caption, source, settings)
    return Reading(blocks=blocks)


def _filled(records: Iterator[Record]) -> Iterator[Record]:
    """Leave out empty rows, and the empty cells that end a row."""
    for record in records:
        cells = record.cells
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            yield record


def _is_spaced(record: Record) -> bool:
    """Whether a space follows each separator, as when someone types "name, age"."""
    return len(record.cells) > 1 and all(cell.startswith(" ") for cell in record.cells[1:])


def _header_index(top: list[Record]) -> int:
    """The header is the first row that is about as wide as the data. Of equally common widths the widest counts."""
    counts = Counter(len(record.cells) for record in top)
    width = max(counts, key=lambda width: (width > 1, counts[width], width))
    for index, (record, below) in enumerate(pairwise(top)):
        cells = record.cells
        stands_apart = below.number > record.number + 1
        is_sentence = len(cells) == 1 or (_is_spaced(record) and not _is_spaced(below))
        above_data = below.cells[0].strip().isdigit() and not stands_apart
        if len(cells) >= width or above_data or not (2 * len(cells) <= width or stands_apart or is_sentence):
            return index
    return 0


def _titles(records: list[Record], separator: str, source: SourceText) -> list[Block]:
    if not records:
        return []
    text = escape("\n".join(separator.join(record.cells).strip(separator + " ") for record in records))
    locator = _locator(records, max(len(record.cells) for record in records), source)
    return [Block(kind="caption" if len(records) <= _MAX_CAPTION_ROWS else "paragraph", text=text, locator=locator)]


def _tables(
    header: Record, body: Iterator[Record], caption: str | None, source: SourceText, settings: Settings
) -> Iterator[Block]:
    """Each block repeats the header, but only the first one's place includes it."""
    cells = repeated = 0
    records = list(islice(body, ROWS_PER_BLOCK))
    placed = [header, *records]
    while placed:
        rows = [header, *records]
        width = max(len(record.cells) for record in rows)
        cells += width * len(placed)
        check_cells(cells, settings)
        repeated += header.end - header.start
        if repeated > settings.max_file_bytes:
            raise too_large("bytes of repeated header", settings.max_file_bytes, "max_file_bytes")
        table = Table(
            rows=tuple((*record.cells, *[""] * (width - len(record.cells))) for record in rows),
            caption=caption,
            literal=True,
            row_numbers=tuple(record.number for record in rows),
        )
        yield Block(kind="table", table=table, locator=_locator(placed, width, source))
        placed = records = list(islice(body, ROWS_PER_BLOCK))


def _locator(records: list[Record], width: int, source: SourceText) -> Locator:
    first, last = records[0], records[-1]
    cell_range = f"A{first.number}:{column_letters(width)}{last.number}"
    return Locator(cell_range=cell_range, span=source.span(first.start, last.end))
