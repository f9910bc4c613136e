"""CSV and TSV as tables, with every value as typed."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from docsluice.budget import check_blocks
from docsluice.errors import too_large
from docsluice.formats import Format
from docsluice.markup.inline import escape
from docsluice.model import Block, Locator, Table
from docsluice.readers.delimited.headers import (
    MAX_CAPTION_ROWS,
    header_index,
    is_spaced,
    record_header_rows,
    split_tables,
)
from docsluice.readers.delimited.records import Record, find_separator, split_records
from docsluice.readers.spans import SourceText, source_text
from docsluice.reading import File, Reading
from docsluice.settings import Settings
from docsluice.tables.grid import check_cells, column_letters

ROWS_PER_BLOCK = 100
_SEPARATOR_LINE = re.compile(r'(?i)"?sep=([^\r\n"])"?[,;\t]*(?:\r\n?|\n|\Z)')


def read_delimited(file: File) -> Reading:
    reading = Reading()
    source, settings = source_text(file, reading), file.settings
    if declared := _SEPARATOR_LINE.match(source.text):
        separator, start = declared[1], declared.end()
    else:
        separator, start = find_separator(source.text, "\t" if file.format is Format.TSV else ",", settings), 0
    records = _filled(split_records(source.text, start, separator, settings))
    blocks = reading.blocks
    repeated = 0
    for table in split_tables(records):
        for block in _blocks(table, separator, source, settings):
            blocks.append(block)
            check_blocks(len(blocks), settings)
            if block.table:
                head = block.table.rows[: block.table.header_rows]
                rows = len(block.table.rows) - len(head) * (len(blocks) > 1)
                file.budget.spend_cells(len(block.table.rows[0]) * rows)
                repeated += sum(len(cell) + 1 for row in head for cell in row)
                if repeated > settings.max_file_bytes:
                    raise too_large("bytes of repeated header", settings.max_file_bytes, "max_file_bytes")
    return reading


def _blocks(records: Iterator[Record], separator: str, source: SourceText, settings: Settings) -> Iterator[Block]:
    """Yield a table's titles and blocks. Each block repeats the header, but only the first one's place includes it."""
    top = list(islice(records, ROWS_PER_BLOCK))
    first = header_index(top)
    titles = _titles(top[:first], separator, source)
    yield from titles
    caption = next((block.text for block in titles if block.kind == "caption"), None)
    body: Iterator[Record] = chain(top[first:], records)
    if is_spaced(top[first]):
        body = (row._replace(cells=[cell.removeprefix(" ") for cell in row.cells]) for row in body)
    header = list(islice(body, record_header_rows(top[first:])))
    rows = placed = [*header, *islice(body, ROWS_PER_BLOCK)]
    while placed:
        width = max(len(record.cells) for record in rows)
        check_cells(width * len(placed), settings)  # before the rows are padded
        table = Table(
            rows=tuple((*record.cells, *[""] * (width - len(record.cells))) for record in rows),
            header_rows=len(header),
            caption=caption,
            literal=True,
            row_numbers=tuple(record.number for record in rows),
        )
        yield Block(kind="table", table=table, locator=_locator(placed, width, source))
        placed = list(islice(body, ROWS_PER_BLOCK))
        rows = [*header, *placed]


def _filled(records: Iterator[Record]) -> Iterator[Record]:
    """Leave out empty rows, and the empty cells that end a row."""
    for record in records:
        cells = record.cells
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            yield record


def _titles(records: list[Record], separator: str, source: SourceText) -> list[Block]:
    if not records:
        return []
    text = escape("\n".join(separator.join(record.cells).strip(separator + " ") for record in records))
    locator = _locator(records, max(len(record.cells) for record in records), source)
    return [Block(kind="caption" if len(records) <= MAX_CAPTION_ROWS else "paragraph", text=text, locator=locator)]


def _locator(records: list[Record], width: int, source: SourceText) -> Locator:
    first, last = records[0], records[-1]
    cell_range = f"A{first.number}:{column_letters(width)}{last.number}"
    return Locator(cell_range=cell_range, span=source.span(first.start, last.end))
