"""Nested lists and quotes, as HTML and Markdown have them, laid out as a flat list of blocks."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from docsluice.markup.inline import linked_assets
from docsluice.model import NOWHERE, Block, Locator

_PICTURE = re.compile(r"!\[(?:[^\\\]]|\\.)*+\]\([^\s()]*\)")
_LOOKS_NUMBERED = re.compile(r"\A(\d{1,9})(?=[.)] )")


class Outline:
    """An item's first paragraph is its list block. What follows in the item has the item's depth as its `level`."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._list_depth = 0
        self._quote_depth = 0
        self._number: str | None = None
        """Set while the open item has no block yet: "" for a bullet."""

    @contextmanager
    def item(self, number: str, locator: Locator = NOWHERE) -> Iterator[None]:
        self._show_number(locator)
        self._list_depth += 1
        self._number = number
        yield
        self._number = None
        self._list_depth -= 1

    @contextmanager
    def quote(self) -> Iterator[None]:
        self._quote_depth += 1
        yield
        self._quote_depth -= 1

    def add_paragraph(self, text: str, locator: Locator = NOWHERE) -> None:
        if not text:
            return
        if self._number is not None:
            text = f"{self._number} {text}" if self._number else _LOOKS_NUMBERED.sub(r"\1\\", text)
            block = Block(kind="list", text=text, level=self._list_depth, locator=locator)
        elif _PICTURE.fullmatch(text):
            asset_id = next(iter(linked_assets(text)), None)
            block = Block(kind="figure", text=text, asset_id=asset_id, level=self._list_depth or None, locator=locator)
        elif self._quote_depth:
            block = Block(kind="quote", text=text, level=self._quote_depth, locator=locator)
        else:
            block = Block(kind="paragraph", text=text, level=self._list_depth or None, locator=locator)
        self._number = None
        self._append(block)

    def add(self, block: Block) -> None:
        if block.kind == "paragraph":
            self.add_paragraph(block.text, block.locator)
            return
        if block.kind == "heading" and self._number:
            block, self._number = block.model_copy(update={"text": f"{self._number} {block.text}"}), None
        elif self._list_depth and block.kind not in ("heading", "quote"):
            level = self._list_depth + (block.level or 0)
            block = block.model_copy(update={"level": level})
        self._show_number(block.locator)
        self._append(block)

    def _append(self, block: Block) -> None:
        if self._quote_depth and block.kind not in ("quote", "heading"):
            block = block.model_copy(update={"quote_depth": self._quote_depth + (block.quote_depth or 0)})
        self.blocks.append(block)

    def _show_number(self, locator: Locator) -> None:
        """Add the open item's number as a block, if the item starts with code, a table or another list."""
        if self._number:
            self._append(Block(kind="list", text=self._number, level=self._list_depth, locator=locator))
        self._number = None
