"""Tables imitated with text boxes, which would otherwise be read column by column and lose their rows."""

from collections.abc import Iterator

from docsluice.model import Block, Locator, Table, enclosing_box
from docsluice.readers.grid import cell_text
from docsluice.readers.powerpoint.order import Item

_MIN_SIDE = 3  # two columns are more often an agenda or a comparison
_SLIP = 3.0  # points


def with_imitated_tables(items: list[Item]) -> list[Item]:
    """Replace each full grid of text boxes in one type size with a table. Cards have headings, in larger type."""
    if len(items) < _MIN_SIDE**2:
        return items
    tables = [rows for rows in _grids(items) if len(rows) >= _MIN_SIDE and _is_even(rows[1:])]
    taken = {item for rows in tables for row in rows for item in row}
    return [*(item for item in items if item not in taken), *map(_table, tables)]


def _grids(items: list[Item]) -> Iterator[list[list[Item]]]:
    """Yield each run of rows whose boxes stand under one another."""
    grid: list[list[Item]] = []
    for row in _rows([item for item in items if _is_text_box(item)]):
        if grid and not _is_under(row, grid[-1]):
            yield grid
            grid = []
        if len(row) >= _MIN_SIDE:
            grid.append(row)
    yield grid


def _rows(items: list[Item]) -> list[list[Item]]:
    rows: list[list[Item]] = []
    for item in sorted(items, key=lambda item: item.box[1]):
        if not rows or item.box[1] - rows[-1][0].box[1] > _SLIP:
            rows.append([])
        rows[-1].append(item)
    return [sorted(row, key=lambda item: item.box[0]) for row in rows]


def _is_text_box(item: Item) -> bool:
    return item.shape is not None and all(block.kind in ("paragraph", "list") for block in item.blocks)


def _is_under(row: list[Item], above: list[Item]) -> bool:
    _, top, _, bottom = above[0].box
    is_close = row[0].box[1] - bottom < bottom - top
    pairs = zip(row, above, strict=False)
    return is_close and len(row) == len(above) and all(abs(a.box[0] - b.box[0]) <= _SLIP for a, b in pairs)


def _is_even(body: list[list[Item]]) -> bool:
    return len({tuple(item.font_size for item in row) for row in body}) == 1


def _table(rows: list[list[Item]]) -> Item:
    box = enclosing_box(item.box for row in rows for item in row)
    table = Table(
        rows=tuple(tuple(cell_text(item.blocks) for item in row) for row in rows),
        cell_boxes=tuple(tuple(item.box for item in row) for row in rows),
    )
    locator = Locator(slide=rows[0][0].blocks[0].locator.slide, bbox=box)
    return Item(box, [Block(kind="table", table=table, locator=locator)])
