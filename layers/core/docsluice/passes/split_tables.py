"""Join the pieces of a table that runs across pages."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from docsluice.conventions.amounts import is_amount, is_period, is_value
from docsluice.conventions.captions import says_continued
from docsluice.conventions.page_numbers import page_number
from docsluice.conventions.sentences import ends_sentence
from docsluice.geometry import Box
from docsluice.markup.inline import plain_text
from docsluice.markup.scripts import gap_between
from docsluice.model import FURNITURE, Block, Merge, Table
from docsluice.tables.titles import title_start

_LABEL_KINDS = ("paragraph", "caption", "heading")
# The line at the foot of each page of a financial statement, without its spaces.
_SEE_NOTES = re.compile(r"^(?:see|the)\w{0,30}notes|附注为\w{0,6}财务报表的?\w{0,2}组成部分")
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
    titles: set[str]
    """The letters of each line of its title, which later pages may repeat."""
    asides: list[Block] = field(default_factory=list)
    trailing: list[Block] = field(default_factory=list)


def join_split_tables(blocks: list[Block]) -> list[Block]:
    """Join each table's pieces where the first stood, with the page of each row. What stood between them follows."""
    if not any(block.table and block.locator.page for block in blocks):
        return blocks
    depth = max((block.locator.bbox.bottom for block in blocks if block.locator.bbox), default=0.0)
    joined: list[Block] = []
    chain = None
    for index, block in enumerate(blocks):
        piece = _piece(block)
        if chain and piece and (following := _continuation(chain, piece, depth)):
            chain.pieces.append(following)
            chain.asides += chain.trailing
            chain.trailing = []
        elif chain and _is_aside(block, chain):
            chain.trailing.append(block)
        else:
            joined += _blocks_of(chain) if chain else []
            joined += [] if piece else [block]
            chain = _Chain([piece], _titles(blocks, index)) if piece else None
    return joined + (_blocks_of(chain) if chain else [])


def _piece(block: Block) -> _Piece | None:
    """Return the block as a piece, if it is a table on a page. Those of a sheet or a slide are cut on purpose."""
    table, place = block.table, block.locator
    if table and place.page and not (place.sheet or place.slide or table.row_numbers or table.row_spans):
        return _Piece(block, table, place.page)
    return None


def _titles(blocks: list[Block], index: int) -> set[str]:
    return {_letters(block) for block in blocks[title_start(blocks, index) : index]}


def _letters(block: Block) -> str:
    return "".join(filter(str.isalnum, plain_text(block.text).lower()))


def _is_aside(block: Block, chain: _Chain) -> bool:
    """Whether the block is page furniture, a footnote, the table's title again, or a label such as "(continued)"."""
    if block.kind in FURNITURE or block.kind == "note" or _says_continued(block):
        return True
    if block.kind not in _LABEL_KINDS or len(block.text) > _MAX_LABEL_LENGTH:
        return False
    letters = _letters(block)
    is_title = block.locator.page != chain.pieces[-1].page and letters in chain.titles
    return is_title or page_number(block.text) is not None or bool(_SEE_NOTES.search(letters))


def _says_continued(block: Block) -> bool:
    is_label = block.kind in _LABEL_KINDS and len(block.text) <= _MAX_LABEL_LENGTH
    return is_label and says_continued(plain_text(block.text))


def _continuation(chain: _Chain, piece: _Piece, depth: float) -> _Piece | None:
    """Return the piece, with the count of header rows that it repeats, if it goes on from the chain."""
    first, last, table = chain.pieces[0].table, chain.pieces[-1], piece.table
    last_page = last.table.row_pages[-1] if last.table.row_pages else last.page
    if piece.page != last_page + 1 or len(table.rows[0]) != len(first.rows[0]) or table.literal != first.literal:
        return None
    if table.caption and table.caption != first.caption and not says_continued(table.caption):
        return None
    repeated = _repeated_rows(first, table)
    if repeated and repeated >= min(first.header_rows, table.header_rows):
        return piece._replace(repeated_rows=repeated)
    box = last.block.locator.bbox
    ran_out_of_page = not box or box.bottom >= _NEAR_THE_FOOT * depth or any(map(_says_continued, chain.trailing))
    # Figures with no header of their own can only go on from the page before, however their columns were set.
    is_headless = not table.header_rows and sum(map(is_amount, table.rows[-1])) > 1
    if (is_headless or (ran_out_of_page and _columns_agree(last, piece))) and _starts_with_data(
        last.table, table, repeated
    ):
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
    """Whether the columns stand alike, measured from each table's left edge: facing pages differ in their margins."""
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
            if box and (column not in narrowest or box.width < narrowest[column].width):
                narrowest[column] = box
    origin = min((box.left for box in narrowest.values()), default=0.0)
    return {column: (box.left - origin, box.right - origin) for column, box in narrowest.items()}


def _starts_with_data(upper: Table, lower: Table, start: int) -> bool:
    """Whether the lower piece goes on with the upper's figures. Some readers call every first row a header."""
    body = upper.rows[upper.header_rows :][-_SAMPLE_ROWS:]
    figures = [column for column, cells in enumerate(zip(*body, strict=True)) if _are_figures(cells)]
    rows = lower.rows[start : start + _SAMPLE_ROWS]
    if not rows or not all(_are_figures(cells) for at in figures if any(cells := [row[at] for row in rows[1:]])):
        return False
    if lower.header_rows <= start:
        return True
    opening = [rows[0][column] for column in figures if rows[0][column]]
    return bool(opening) and all(map(is_value, opening)) and not all(map(_is_year, opening))


def _is_year(text: str) -> bool:
    return is_period(text) and len(text) < 8


def _are_figures(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if any(map(str.isalnum, cell))]
    return 2 * sum(is_value(cell) for cell in filled) > len(filled)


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
        if shift + start > pieces[0].table.header_rows and start < len(table.rows):
            _merge_across_break(rows, merges, shift + start)
        boxes += (table.cell_boxes or [(None,) * len(row) for row in table.rows])[start:]
        pages += (table.row_pages or [page] * len(table.rows))[start:]
    has_boxes = any(piece.table.cell_boxes for piece in pieces)
    return pieces[0].table.model_copy(
        update={
            "rows": tuple(rows),
            "merges": tuple(sorted(merges, key=lambda merge: (merge.row, merge.column))),
            "cell_boxes": tuple(boxes) if has_boxes else None,
            "row_pages": tuple(pages),
        }
    )


def _merge_across_break(rows: list[tuple[str, ...]], merges: list[Merge], seam: int) -> None:
    """Make one cell of each merged cell that the page break above row `seam` cut. Only one of its parts has text."""
    ending = {merge.column: merge for merge in merges if merge.row + merge.rows == seam}
    starting = {merge.column: merge for merge in merges if merge.row == seam}
    for column in sorted(ending.keys() | starting.keys()):
        upper = ending.get(column) or Merge(row=seam - 1, column=column)
        lower = starting.get(column) or Merge(row=seam, column=column)
        above, below = rows[upper.row][column], rows[seam][column]
        is_covered = any(m.column < column < m.column + m.columns for m in (*ending.values(), *starting.values()))
        if (
            upper.rows + lower.rows > 2
            and upper.columns == lower.columns
            and bool(above) != bool(below)
            and not is_covered
        ):
            merges[:] = [merge for merge in merges if merge is not upper and merge is not lower]
            merges.append(upper.model_copy(update={"rows": upper.rows + lower.rows}))
            for row, text in ((upper.row, above or below), (seam, "")):
                rows[row] = (*rows[row][:column], text, *rows[row][column + 1 :])


def _is_rest_of_row(rows: list[tuple[str, ...]], table: Table, start: int) -> bool:
    """Whether the page break cut a row: only texts go on, and a column that every other row fills is blank."""
    upper, lower = rows[-1], table.rows[start]
    others = [*rows[-_SAMPLE_ROWS:], *table.rows[start + 1 : start + _SAMPLE_ROWS]]
    if any(merge.row <= start < merge.row + merge.rows for merge in table.merges):
        return False
    lacks_a_cell = any(not cell and all(row[column] for row in others) for column, cell in enumerate(lower))
    texts = [(above, below) for above, below in zip(upper, lower, strict=True) if below]
    if not lacks_a_cell or not texts or not all(above and not is_value(below) for above, below in texts):
        return False
    # A blank label may be that of a merged cell, and a label alone may be the title of a group of rows.
    return (not lower[0] and len(texts) < len(lower) - 1) or any(_reads_on(*pair) for pair in texts)


def _reads_on(above: str, below: str) -> bool:
    is_sentence = above[0].isupper() and " " in above and not ends_sentence(above)
    is_chinese_sentence = not above.isascii() and not ends_sentence(above) and below[-1] == "。"
    return (is_sentence and below[0].islower()) or is_chinese_sentence


def _rejoined(above: str, below: str) -> str:
    return above + gap_between(above, below) + below
