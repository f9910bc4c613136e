"""Join the pieces of a table that runs across pages."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from docsluice.geometry import Box
from docsluice.markup.inline import plain_text
from docsluice.markup.scripts import gap_between
from docsluice.model import FURNITURE, Block, Merge, Table

_CONTINUED = re.compile(
    r"(?i)\bcont(?:inued|'d|’d|\.)(?:\W*$| (?:on|from|overleaf))|[(（]续[)）]|续上?表|[接续][上下前]页"
)
_PAGE_NUMBER = re.compile(r"(?i)\W*(?:page|第)?\s*\d+\s*(?:页|(?:of|/)\s*\d+)?\W*")
_FIGURE = re.compile(r"\W{0,3}\d[-\d.,:/ ]*[%)]?")
_YEAR = re.compile(r"(?:19|20)\d\d(?:[-/]\d\d)?")
_STOPS = ".!?;:。！？；："
_MAX_LABEL_LENGTH = 200
_SAMPLE_ROWS = 20
# A table that stops above this share of the text's depth had room to go on.
_NEAR_THE_FOOT = 0.7


class _Piece(NamedTuple):
    block: Block
    table: Table
    page: int
    repeated_rows: int = 0


@dataclass
class _Chain:
    """A table so far. `asides` stood between its pieces; `trailing` came after the last."""

    pieces: list[_Piece]
    asides: list[Block] = field(default_factory=list)
    trailing: list[Block] = field(default_factory=list)


def join_split_tables(blocks: list[Block]) -> list[Block]:
    """A joined table stands where it began, with the page of each row. What stood between its pieces follows it."""
    if not any(block.table and block.locator.page for block in blocks):
        return blocks
    depth = max((block.locator.bbox[3] for block in blocks if block.locator.bbox), default=0.0)
    joined: list[Block] = []
    chain = None
    for block in blocks:
        piece = _piece(block)
        if chain and piece and (following := _continuation(chain, piece, depth)):
            chain.pieces.append(following)
            chain.asides += chain.trailing
            chain.trailing = []
        elif chain and _is_aside(block):
            chain.trailing.append(block)
        else:
            joined += _blocks_of(chain) if chain else []
            joined += [] if piece else [block]
            chain = _Chain([piece]) if piece else None
    return joined + (_blocks_of(chain) if chain else [])


def _piece(block: Block) -> _Piece | None:
    """The blocks of a sheet, a CSV file or a slide are cut on purpose, whatever page a provider gives them."""
    table, place = block.table, block.locator
    if table and place.page and not (place.sheet or place.slide or table.row_numbers or table.row_spans):
        return _Piece(block, table, place.page)
    return None


def _is_aside(block: Block) -> bool:
    """Page furniture, a footnote, or a label such as "Table 3 (continued)"."""
    if block.kind in FURNITURE or block.kind == "note":
        return True
    is_short = block.kind == "paragraph" and len(block.text) < 30
    return _says_continued(block) or (is_short and bool(_PAGE_NUMBER.fullmatch(block.text)))


def _says_continued(block: Block) -> bool:
    is_label = block.kind in ("paragraph", "caption", "heading") and len(block.text) <= _MAX_LABEL_LENGTH
    return is_label and bool(_CONTINUED.search(plain_text(block.text)))


def _continuation(chain: _Chain, piece: _Piece, depth: float) -> _Piece | None:
    """Return the piece, with the count of header rows that it repeats, if it goes on from the chain."""
    first, last, table = chain.pieces[0].table, chain.pieces[-1], piece.table
    last_page = last.table.row_pages[-1] if last.table.row_pages else last.page
    if piece.page != last_page + 1 or len(table.rows[0]) != len(first.rows[0]) or table.literal != first.literal:
        return None
    if table.caption and table.caption != first.caption and not _CONTINUED.search(table.caption):
        return None
    repeated = _repeated_rows(first, table)
    if repeated and repeated >= min(first.header_rows, table.header_rows):
        return piece._replace(repeated_rows=repeated)
    box = last.block.locator.bbox
    ran_out_of_page = not box or box[3] >= _NEAR_THE_FOOT * depth or any(map(_says_continued, chain.trailing))
    if ran_out_of_page and _columns_agree(last, piece) and _starts_with_data(last.table, table, repeated):
        return piece._replace(repeated_rows=repeated)
    return None


def _repeated_rows(first: Table, table: Table) -> int:
    header = {_squeezed(row) for row in first.rows[: first.header_rows] if any(row)}
    count = 0
    while count < min(first.header_rows, len(table.rows)) and _squeezed(table.rows[count]) in header:
        count += 1
    return count


def _squeezed(row: tuple[str, ...]) -> tuple[str, ...]:
    return tuple("".join(cell.split()) for cell in row)


def _columns_agree(upper: _Piece, lower: _Piece) -> bool:
    """Facing pages have different margins, so columns are measured from the table's own left edge."""
    above, below = _column_extents(upper), _column_extents(lower)
    return all(
        above[column][0] < sum(below[column]) / 2 < above[column][1]
        and below[column][0] < sum(above[column]) / 2 < below[column][1]
        for column in above.keys() & below.keys()
    )


def _column_extents(piece: _Piece) -> dict[int, tuple[float, float]]:
    narrowest: dict[int, Box] = {}
    for row in (piece.table.cell_boxes or ())[:_SAMPLE_ROWS]:
        for column, box in enumerate(row):
            if box and (column not in narrowest or box[2] - box[0] < narrowest[column][2] - narrowest[column][0]):
                narrowest[column] = box
    origin = min((box[0] for box in narrowest.values()), default=0.0)
    return {column: (box[0] - origin, box[2] - origin) for column, box in narrowest.items()}


def _starts_with_data(upper: Table, lower: Table, start: int) -> bool:
    """Some readers call every first row a header, so the columns of figures are asked first."""
    body = upper.rows[upper.header_rows :][-_SAMPLE_ROWS:]
    figures = [column for column, cells in enumerate(zip(*body, strict=True)) if _are_figures(cells)]
    rows = lower.rows[start : start + _SAMPLE_ROWS]
    if not rows or not all(_are_figures(cells) for at in figures if any(cells := [row[at] for row in rows[1:]])):
        return False
    if lower.header_rows <= start:
        return True
    opening = [rows[0][column] for column in figures if rows[0][column]]
    return bool(opening) and all(map(_FIGURE.fullmatch, opening)) and not all(map(_YEAR.fullmatch, opening))


def _are_figures(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if any(map(str.isalnum, cell))]
    return 2 * sum(bool(_FIGURE.fullmatch(cell)) for cell in filled) > len(filled)


def _blocks_of(chain: _Chain) -> list[Block]:
    block = chain.pieces[0].block
    if len(chain.pieces) > 1:
        block = block.model_copy(update={"table": _joined_table(chain.pieces)})
    return [block, *chain.asides, *chain.trailing]


def _joined_table(pieces: list[_Piece]) -> Table:
    rows: list[tuple[str, ...]] = []
    boxes: list[tuple[Box | None, ...]] = []
    pages: list[int] = []
    merges: list[Merge] = []
    for _, table, page, start in pieces:
        if rows and start < len(table.rows) and _is_rest_of_row(rows, table, start):
            rows[-1] = tuple(map(_rejoined, rows[-1], table.rows[start]))
            start += 1
        shift = len(rows) - start
        merges += [merge.model_copy(update={"row": merge.row + shift}) for merge in table.merges if merge.row >= start]
        rows += table.rows[start:]
        boxes += (table.cell_boxes or [(None,) * len(row) for row in table.rows])[start:]
        pages += (table.row_pages or [page] * len(table.rows))[start:]
    has_boxes = any(piece.table.cell_boxes for piece in pieces)
    return pieces[0].table.model_copy(
        update={
            "rows": tuple(rows),
            "merges": tuple(merges),
            "cell_boxes": tuple(boxes) if has_boxes else None,
            "row_pages": tuple(pages),
        }
    )


def _is_rest_of_row(rows: list[tuple[str, ...]], table: Table, start: int) -> bool:
    """Whether the page break cut a row: only texts go on, and a column that every other row fills is blank."""
    upper, lower = rows[-1], table.rows[start]
    others = [*rows[-_SAMPLE_ROWS:], *table.rows[start + 1 : start + _SAMPLE_ROWS]]
    if any(merge.row <= start < merge.row + merge.rows for merge in table.merges):
        return False
    lacks_a_cell = any(not cell and all(row[column] for row in others) for column, cell in enumerate(lower))
    texts = [(above, below) for above, below in zip(upper, lower, strict=True) if below]
    if not lacks_a_cell or not texts or not all(above and not _FIGURE.fullmatch(below) for above, below in texts):
        return False
    # A blank label may be that of a merged cell, and a label alone may be the title of a group of rows.
    return (not lower[0] and len(texts) < len(lower) - 1) or any(_reads_on(*pair) for pair in texts)


def _reads_on(above: str, below: str) -> bool:
    is_sentence = above[0].isupper() and " " in above and above[-1] not in _STOPS
    is_chinese_sentence = not above.isascii() and above[-1] not in _STOPS and below[-1] == "。"
    return (is_sentence and below[0].islower()) or is_chinese_sentence


def _rejoined(above: str, below: str) -> str:
    return above + gap_between(above, below) + below
