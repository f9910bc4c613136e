"""Headings that a page types as paragraphs, as regulations and pasted documents do."""

import re

from docsluice.model import Block
from docsluice.readers.text.headings import find_headings
from docsluice.readers.text.labels import Rank, find_label

_BOLD = re.compile(r"\*\*|</?strong>")
_ALL_BOLD = re.compile(r"(?:\*\*[^*]+\*\*[\s、：]*|<strong>[^<]+</strong>\s*)+")
_MAX_LENGTH = 150


def with_typed_headings(blocks: list[Block]) -> list[Block]:
    """A paragraph is a heading if it would be one in a text file, and is a chapter's title or all bold."""
    titles = list(map(_title, blocks))
    if not any(titles):
        return blocks
    headings = find_headings([line for title in titles for line in (title or "text", "")])
    found, outer_level = [], 0
    for index, block in enumerate(blocks):
        if block.kind == "heading":
            outer_level = block.level or 1
        heading = headings.get(2 * index)
        found.append(
            Block(kind="heading", text=heading.text, level=outer_level + heading.level, locator=block.locator)
            if heading
            else block
        )
    return found


def _title(block: Block) -> str:
    if block.kind != "paragraph" or block.level or len(block.text) > _MAX_LENGTH or "\n" in block.text:
        return ""
    line = _BOLD.sub("", block.text)
    label = find_label(line)
    if label is None or label.rank < Rank.PART:
        return ""
    return line if (label.rank <= Rank.SECTION and line[0] == "第") or _ALL_BOLD.fullmatch(block.text) else ""
