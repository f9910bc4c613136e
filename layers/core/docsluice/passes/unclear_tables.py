"""Warn where a page's figures came out without their labels or their header."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from docsluice.conventions.amounts import is_amount, is_period, is_value
from docsluice.markup.inline import plain_text
from docsluice.model import FURNITURE, Block, ParseWarning, Table

_MIN_ROWS = 3  # with fewer, a reader can tell from the text around them
_SAMPLE_ROWS = 200
_MAX_COLUMN_LENGTH = 2000
_LOOSE_SIGNS = re.compile(r"[$€£¥￥] | (?=[%)])")


def unclear_table_warnings(blocks: list[Block]) -> Iterator[ParseWarning]:
    """Yield a warning for each place where rebuilding a table fell short. Call it once split tables are joined."""
    rebuilt = [block for block in blocks if block.locator.bbox and not (block.locator.slide or block.locator.sheet)]
    for block in rebuilt:
        if block.table and (fault := _fault(block.table)):
            yield _warning(block, f"A table's figures {fault}")
    for are_rows, group in groupby(rebuilt, key=lambda block: bool(_loose_rows(block))):
        if are_rows and sum(map(_loose_rows, run := list(group))) >= _MIN_ROWS:
            yield _warning(run[0], "Rows of figures were read as text, with no columns")
    for _, group in groupby(rebuilt, key=lambda block: block.locator.page):
        if _is_bare_column(page := [block for block in group if block.kind not in FURNITURE]):
            yield _warning(page[0], "A column of figures stands alone, with no labels,")


def _is_bare_column(page: list[Block]) -> bool:
    """Whether a page holds little but figures as text, as when a sheet is one column too wide for its paper."""
    if sum(len(block.text) for block in page) > _MAX_COLUMN_LENGTH or not all(
        block.kind in ("paragraph", "heading", "list") for block in page
    ):
        return False
    words = [word for block in page for word in _words(plain_text(block.text))]
    figures = sum(map(is_value, words))
    return figures > 2 * _MIN_ROWS and figures > 4 * (len(words) - figures)


def _warning(block: Block, fault: str) -> ParseWarning:
    place = f" on page {block.locator.page}" if block.locator.page else ""
    return ParseWarning(
        code="table_unclear", message=f"{fault}{place}. Check them against the file.", locator=block.locator
    )


def _fault(table: Table) -> str | None:
    body = table.rows[table.header_rows :][:_SAMPLE_ROWS]
    least = max(_MIN_ROWS, len(body) / 2)
    amounts = [sum(map(is_amount, column)) >= least for column in zip(*body, strict=True)]
    if sum(_holds_two_amounts(cell) for row in body for cell in row) >= least:
        return "ran together across its columns"
    if not any(left and right for left, right in pairwise(amounts)):
        return None
    if all(amounts) and (not table.header_rows or is_period(table.rows[table.header_rows - 1][0])):
        return "have no labels"
    return None if table.header_rows else "have no header"


def _holds_two_amounts(cell: str) -> bool:
    """Whether a cell is amounts and nothing else. One in brackets may be a remark on the one before."""
    words = _words(cell)
    return len(words) > 1 and all(map(is_amount, words)) and not words[-1].startswith("(")


def _loose_rows(block: Block) -> int:
    """Return how often a paragraph has a label and then amounts, if it ends as a table's row does."""
    if block.kind != "paragraph" or not any(map(str.isdecimal, block.text[-6:])):
        return 0
    runs = [(kind, len(list(run))) for kind, run in groupby(_words(plain_text(block.text)), key=is_amount)]
    rows = sum(kind and length > 1 for kind, length in runs[1:])
    return rows if runs and runs[-1][0] and runs[-1][1] > 1 else 0


def _words(text: str) -> list[str]:
    return _LOOSE_SIGNS.sub("", text).split()
