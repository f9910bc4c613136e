"""Parts of a document, in replies of a bounded size."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile
from typing import Any

from docsluice.errors import ParseError
from docsluice.markup.blocks import block_markdown
from docsluice.markup.inline import plain_text
from docsluice.model import FURNITURE, Block, Document, Locator
from docsluice.writers.citations import describe_place

MAX_REPLY_CHARACTERS = 12_000
MAX_TEXT_CHARACTERS = 5_000
_MAX_LABEL_CHARACTERS = 300
_PAGE_RANGE = re.compile(r"\s*(\d{1,6})\s*(?:(-)\s*(\d{1,6})?)?\s*")

Item = dict[str, Any]


def paged(name: str, items: Iterable[Item], offset: int, limit: int | None = None) -> Item:
    """Return the items from `offset` on that fit one reply, and `next_offset` if there are more."""
    taken: list[Item] = []
    size = 0
    for item in islice(items, offset, None):
        size += len(json.dumps(item, ensure_ascii=False, indent=2))
        if taken and (size > MAX_REPLY_CHARACTERS or len(taken) == limit):
            return {name: taken, "next_offset": offset + len(taken)}
        taken.append(item)
    return {name: taken}


def shortened(text: str, length: int = _MAX_LABEL_CHARACTERS) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def outline_items(document: Document, depth: int) -> Iterator[Item]:
    for block in document.blocks:
        if block.kind == "heading" and (block.level or 1) <= depth:
            yield {"title": shortened(plain_text(block.text)), "level": block.level, **_cited(block)}


def block_items(blocks: Iterable[Block]) -> Iterator[Item]:
    """Yield each block as Markdown. A long one comes in several items, cut at the ends of lines where it has them."""
    for block in blocks:
        text, start = block_markdown(block), 0
        while start < len(text):
            end = start + MAX_TEXT_CHARACTERS
            if end < len(text):
                end = text.rfind("\n", start + MAX_TEXT_CHARACTERS // 2, end) + 1 or end
            yield {"text": text[start:end], **_cited(block)}
            start = end


def select_blocks(document: Document, section: str | None, pages: str | None, part: str | None) -> list[Block]:
    """Return the blocks of a section with its subsections, of a range of pages or slides, or of all the document."""
    blocks = [block for block in document.blocks if block.kind not in FURNITURE]
    if part or (pages and not section):
        blocks = [block for block in blocks if block.locator.part == part]
    if section:
        blocks = _section(blocks, section)
    if pages:
        wanted = _page_range(pages)
        blocks = [block for block in blocks if any(number in wanted for number in _pages_of(block))]
    if not blocks:
        raise ParseError("invalid_request", "Nothing stands there. `outline` gives the pages, parts and sections.")
    return blocks


def _section(blocks: Sequence[Block], name: str) -> list[Block]:
    """Return the first section whose heading has this block id or title, or whose path ends in "Title > Title"."""
    wanted = _plain(name)
    for index, heading in enumerate(blocks):
        if heading.kind == "heading" and (
            name == heading.id or f" > {_plain(' > '.join(heading.section_path))}".endswith(f" > {wanted}")
        ):
            level = heading.level or 1
            rest = takewhile(lambda block: block.kind != "heading" or (block.level or 1) > level, blocks[index + 1 :])  # noqa: B023
            return [heading, *rest]
    raise ParseError("invalid_request", "There is no such section. Take its `block_id` from `outline`.")


def _page_range(pages: str) -> range:
    if not (match := _PAGE_RANGE.fullmatch(pages)):
        raise ParseError("invalid_request", 'Give `pages` as "3", "3-5" or "3-".')
    first, dash, last = match.groups()
    return range(int(first), int(last or (10**6 if dash else first)) + 1)


def _pages_of(block: Block) -> Iterable[int]:
    return (block.table and block.table.row_pages) or (block.locator.page or block.locator.slide or -1,)


def _cited(block: Block) -> Item:
    pages = [Locator(page=page) for page in set((block.table and block.table.row_pages) or ())]
    return {"block_id": block.id, "place": shortened(describe_place([block.locator, *pages]))}


def _plain(title: str) -> str:
    return " ".join(title.casefold().split())
