"""Headings in a file whose author used no heading styles."""

from docsluice.conventions.appearance import Appearance
from docsluice.conventions.headings.blocks import typed_headings
from docsluice.model import Block


def typed_parts(blocks: list[Block], appearances: dict[int, Appearance]) -> list[tuple[Block, ...]]:
    """Return what each block becomes. An author who did use heading styles meant the rest to be text."""
    styled = sum(block.kind == "heading" and bool(block.level) for block in blocks)  # a Title's level is 0
    return [(block,) for block in blocks] if styled > 1 else typed_headings(blocks, appearances)


def with_typed_headings(blocks: list[Block], appearances: dict[int, Appearance]) -> list[Block]:
    parts = typed_parts(blocks, appearances)
    return [made[0] if len(made) == 1 else block for block, made in zip(blocks, parts, strict=True)]
