"""Move a block from one frame to another."""

from collections.abc import Callable

from docsluice.geometry import Box
from docsluice.model import Block


def with_boxes(block: Block, move: Callable[[Box], Box]) -> Block:
    """Return the block with its own box, and those of its cells, moved."""
    locator, table = block.locator, block.table
    if locator.bbox:
        locator = locator.model_copy(update={"bbox": move(locator.bbox)})
    if table and table.cell_boxes:
        boxes = tuple(tuple(box and move(box) for box in row) for row in table.cell_boxes)
        table = table.model_copy(update={"cell_boxes": boxes})
    return block.model_copy(update={"locator": locator, "table": table})


def scaled(box: Box, across: float, down: float) -> Box:
    return Box(round(box[0] * across, 1), round(box[1] * down, 1), round(box[2] * across, 1), round(box[3] * down, 1))
