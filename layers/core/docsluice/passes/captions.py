"""Tie each table to the caption beside it."""

import re
from itertools import pairwise

from docsluice.markup.inline import plain_text
from docsluice.model import Block

_NUMBER = r"\s*[A-Z]?[-.]?[\dIVX一二三四五六七八九十]+(?:[-.–]\d+)*"
# What follows the number tells "Table 2: Costs" from "Table 2 shows the costs".
_TITLE = r"(?:\s*$|\s*[-:.：．、–—|]|\s+[^a-z\s])"
_TABLE_LABEL = re.compile(rf"(?:(?i:table|tab\.|tableau|tabelle|exhibit)|附?表格?){_NUMBER}{_TITLE}")
_FIGURE_LABEL = re.compile(rf"(?:(?i:figure|fig\.?|chart|abbildung)|附?图表?){_NUMBER}{_TITLE}")
_MAX_CAPTION_LENGTH = 400


def attach_captions(blocks: list[Block]) -> list[Block]:
    """The caption keeps its own block and place; the table gets a copy for its chunks to repeat."""
    blocks = list(blocks)
    # A reader may have tied them already, as for a chart and its title.
    taken = {
        index
        for index, (block, following) in enumerate(pairwise(blocks))
        if following.table and following.table.caption == block.text
    }
    for index, block in enumerate(blocks):
        if block.kind == "figure":
            label, other, sides = _FIGURE_LABEL, _TABLE_LABEL, (index + 1, index - 1)
        elif block.table and not block.table.caption:
            label, other, sides = _TABLE_LABEL, _FIGURE_LABEL, (index - 1, index + 1)
        else:
            continue
        for side in sides:
            if 0 <= side < len(blocks) and side not in taken and _is_caption(blocks[side], label, other):
                taken.add(side)
                blocks[side] = blocks[side].model_copy(update={"kind": "caption"})
                if block.table:
                    table = block.table.model_copy(update={"caption": blocks[side].text})
                    blocks[index] = block.model_copy(update={"table": table})
                break
    return blocks


def _is_caption(block: Block, label: re.Pattern[str], other_label: re.Pattern[str]) -> bool:
    if block.kind == "caption":
        return not other_label.match(plain_text(block.text))
    return (
        block.kind == "paragraph"
        and len(block.text) <= _MAX_CAPTION_LENGTH
        and bool(label.match(plain_text(block.text)))
    )
