"""Tie each table and figure to the caption beside it."""

from itertools import pairwise
from typing import Literal

from docsluice.conventions.captions import is_caption
from docsluice.markup.inline import plain_text
from docsluice.model import Block

_MAX_CAPTION_LENGTH = 400


def attach_captions(blocks: list[Block]) -> list[Block]:
    """Mark the captions of tables and figures. Each keeps its block and place, and a table gets a copy as well."""
    blocks = list(blocks)
    # A reader may have tied them already, as for a chart and its title.
    taken = {
        index
        for index, (block, following) in enumerate(pairwise(blocks))
        if following.table and following.table.caption == block.text
    }
    for index, block in enumerate(blocks):
        if block.kind != "figure" and (not block.table or block.table.caption):
            continue
        for side in (index - 1, index + 1) if block.table else (index + 1, index - 1):
            is_free = 0 <= side < len(blocks) and side not in taken
            if is_free and _is_caption_of(blocks[side], "table" if block.table else "figure"):
                taken.add(side)
                blocks[side] = blocks[side].model_copy(update={"kind": "caption"})
                if block.table:
                    table = block.table.model_copy(update={"caption": blocks[side].text})
                    blocks[index] = block.model_copy(update={"table": table})
                break
    return blocks


def _is_caption_of(block: Block, kind: Literal["table", "figure"]) -> bool:
    if block.kind not in ("caption", "paragraph"):
        return False
    text = plain_text(block.text)
    if block.kind == "caption":  # with no number, it may belong to either
        return is_caption(text, kind) or not is_caption(text)
    return len(block.text) <= _MAX_CAPTION_LENGTH and is_caption(text, kind)
