"""Join the pieces of a table that runs across pages."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from docsluice.conventions.amounts import is_amount, is_period, is_value
from docsluice.conventions.captions import says_continued
from docsluice.conventions.page_numbers import page_number
from docsluice.geometry import Box
from docsluice.markup.inline import plain_text
from docsluice.model import FURNITURE, Block, Table
from docsluice.tables.joining import SAMPLE_ROWS, TablePiece, joined_table
from docsluice.tables.titles import title_start

_LABEL_KINDS = ("paragraph", "caption", "heading")
# The line at the foot of each page of a financial statement, without its spaces.
_SEE_NOTES = re.compile(r"^(?:see|the)\w{0,30}notes|附注为\w{0,6}财务报表的?\w{0,2}组成部分")
_MAX_LABEL_LENGTH = 200
# A table that stops above this share of the text's depth had room to go on.
_NEAR_THE_FOOT = 0.7


@dataclass
class _Chain:
    """A table so far. `asides` stood between its pieces; `trailing` came after the last."""

    pieces: list[TablePiece]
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


def _piece(block: Block) -> TablePiece | None:
    """Return the block as a piece, if it is a table on a page. Those of a sheet or a slide are cut on purpose."""
    table, place = block.table, block.locator
    if table and place.page and not (place.sheet or place.slide or table.row_numbers or table.row_spans):
        return TablePiece(block, table, place.page)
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


def _continuation(chain: _Chain, piece: TablePiece, depth: float) -> TablePiece | None:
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
    is_headless = not table.header_rows and any(sum(map(is_amount, row)) > 1 for row in table.rows[:3])
    fits = is_headless or (ran_out_of_page and _columns_agree(last, piece))
    return piece._replace(repeated_rows=repeated) if fits and _starts_with_data(last.table, table, repeated) else None


def _repeated_rows(first: Table, table: Table) -> int:
    header = {_squeezed(row) for row in first.rows[: first.header_rows] if any(row)}
    count = 0
    while count < min(first.header_rows, len(table.rows)) and _squeezed(table.rows[count]) in header:
        count += 1
    return count


def _squeezed(row: tuple[str, ...]) -> tuple[str, ...]:
    return tuple("".join(cell.split()) for cell in row)


def _columns_agree(upper: TablePiece, lower: TablePiece) -> bool:
    """Whether the columns stand alike, measured from each table's left edge: facing pages differ in their margins."""
    above, below = _column_extents(upper), _column_extents(lower)
    return all(
        above[column][0] < sum(below[column]) / 2 < above[column][1]
        and below[column][0] < sum(above[column]) / 2 < below[column][1]
        for column in above.keys() & below.keys()
    )


def _column_extents(piece: TablePiece) -> dict[int, tuple[float, float]]:
    narrowest: dict[int, Box] = {}
    for row in (piece.table.cell_boxes or ())[:SAMPLE_ROWS]:
        for column, box in enumerate(row):
            if box and (column not in narrowest or box.width < narrowest[column].width):
                narrowest[column] = box
    origin = min((box.left for box in narrowest.values()), default=0.0)
    return {column: (box.left - origin, box.right - origin) for column, box in narrowest.items()}


def _starts_with_data(upper: Table, lower: Table, start: int) -> bool:
    """Whether the lower piece goes on with the upper's figures. Some readers call every first row a header."""
    body = upper.rows[upper.header_rows :][-SAMPLE_ROWS:]
    figures = [column for column, cells in enumerate(zip(*body, strict=True)) if _are_figures(cells)]
    rows = lower.rows[start : start + SAMPLE_ROWS]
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
        block = block.model_copy(update={"table": joined_table(chain.pieces)})
    return [block, *chain.asides, *chain.trailing]
