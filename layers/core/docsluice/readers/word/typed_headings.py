"""Headings in a file whose author used no heading styles."""

from docsluice.conventions.appearance import Appearance
from docsluice.conventions.headings.blocks import typed_headings
from docsluice.model import Block


def with_typed_headings(blocks: list[Block], appearances: dict[int, Appearance]) -> list[Block]:
    parts = typed_headings(blocks, appearances)
    return [made[0] if len(made) == 1 else block for block, made in zip(blocks, parts, strict=True)]
