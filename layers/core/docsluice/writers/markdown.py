"""A document as Markdown."""

from docsluice.markup.blocks import prose, render_blocks
from docsluice.model import FURNITURE, Block, Document


def to_markdown(document: Document) -> str:
    """Return the document as GitHub Flavored Markdown, without page headers and footers."""
    body = [block for block in document.blocks if block.kind not in FURNITURE]
    pieces = []
    for index, (block, gap, markdown) in enumerate(render_blocks(body)):
        caption = block.table and block.table.caption
        if caption and not _is_shown(caption, body[max(index - 1, 0) : index], body[index + 1 : index + 2]):
            pieces += [gap, prose(caption)]
        pieces += [gap, markdown]
    return "".join(pieces[1:]) + "\n"


def _is_shown(caption: str, before: list[Block], after: list[Block]) -> bool:
    """Whether the caption has a block of its own beside the table, or stands above an earlier part of it."""
    return any(block.kind == "caption" and block.text == caption for block in before + after) or any(
        block.table and block.table.caption == caption for block in before
    )
