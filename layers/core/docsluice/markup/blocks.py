"""Blocks as Markdown."""

import re
from collections.abc import Iterable, Iterator

from docsluice.markup.inline import longest_backtick_run
from docsluice.markup.scripts import gap_between
from docsluice.markup.tables import table_markdown
from docsluice.model import Block

_BLOCK_START = re.compile(
    r"""^[ \t]*(?:
        (?P<number>\d{1,9})(?=[.)](?:[ \t]|$))
      | (?=\#{1,6}(?:[ \t]|$) | > | [-+*](?:[ \t]|$) | ~~~ | \[(?:[^\]\\]|\\.){0,999}+\]: | [-=:|][-=:| \t]*$)
    )""",
    re.MULTILINE | re.VERBOSE,
)
_PARAGRAPH_INDENT = re.compile(r"(\A|\n[ \t]*\n)[ \t]+")
_NUMBERED = re.compile(r"(\d{1,9})([.)]) +(?=\S)")
_FOOTNOTE = re.compile(r"\[\^[^\]\s]+\]: ")
_CLOSING_HASHES = re.compile(r"(?<![^ ])(?=#+$)")
_LIST_BREAK = "<!-- -->"


def block_markdown(block: Block) -> str:
    """Render one block by itself. A list item comes with its marker and no indent."""
    text = block.text
    if block.table:
        return table_markdown(block.table)
    match block.kind:
        case "heading":
            title = text.replace("\n", " ")
            title = _CLOSING_HASHES.sub(r"\\", title) if title.endswith("#") else title
            return f"{'#' * min(block.level or 1, 6)} {title}"
        case "code":
            opening, closing = code_fences(block)
            return f"{opening}\n{text}\n{closing}"
        case "formula":
            # On one line, nothing in the formula can start a list or a heading.
            return f"$$\n{prose(' '.join(text.split()))}\n$$"
        case "quote":
            marks = "> " * (block.level or 1)
            return marks + prose(text).replace("\n", f"\n{marks}")
        case "list":
            numbered = _NUMBERED.match(text)
            marker, rest = (f"{numbered[1]}{numbered[2]} ", text[numbered.end() :]) if numbered else ("- ", text)
            return marker + _indented(prose(rest), len(marker))
        case "note" if footnote := _FOOTNOTE.match(text):
            return footnote[0] + prose(text[footnote.end() :])
        case _:
            return prose(text)


def code_fences(block: Block) -> tuple[str, str]:
    fence = "`" * max(3, longest_backtick_run(block.text) + 1)
    return fence + re.sub(r"[\s`]", "", block.language or ""), fence


def prose(text: str) -> str:
    """Keep inline Markdown from turning into a heading, list, table or code at the start of a line."""
    if "\n" not in text and not text.startswith((" ", "\t")) and not _BLOCK_START.match(text):
        return text  # without a search through all of it
    return _BLOCK_START.sub(r"\g<number>\\", _PARAGRAPH_INDENT.sub(r"\1", text))


def render_blocks(blocks: Iterable[Block]) -> Iterator[tuple[Block, str, str]]:
    """Yield each block with the gap that goes before it and its Markdown, nested in its lists and quotes."""
    depth_before = 0
    for block, gap, markdown in _in_lists(blocks):
        marks = "> " * (block.quote_depth or 0)
        depth = block.quote_depth or ((block.level or 1) if block.kind == "quote" else 0)
        if shared := min(depth, depth_before) if marks else 0:  # an empty line with no mark would end the quote
            gap = gap.replace("\n\n", f"\n{' '.join('>' * shared)}\n")
        depth_before = depth
        yield block, gap, marks + markdown.replace("\n", f"\n{marks}") if marks else markdown


def _in_lists(blocks: Iterable[Block]) -> Iterator[tuple[Block, str, str]]:
    open_items: list[tuple[int, int, str]] = []  # level, the column of its text, the marker that continues it
    in_list = False
    blocks = list(blocks)
    for before, block in zip([None, *blocks], blocks, strict=False):
        markdown = block_markdown(block)
        if block.continues and before and before.kind in ("paragraph", "list"):
            yield block, "" if before.text.endswith("-") else gap_between(before.text, block.text), markdown
            continue
        if block.kind != "list":
            inside = 0 if block.kind in ("heading", "quote") else block.level or 0
            open_items = [item for item in open_items if item[0] <= inside]
            indent = open_items[-1][1] if open_items else 0
            in_list = False
            yield block, "\n\n", " " * indent + _indented(markdown, indent)
            continue
        level, expected = block.level or 1, None
        while open_items and open_items[-1][0] >= level:
            expected = open_items.pop()[2]
        indent = open_items[-1][1] if open_items else 0
        marker = markdown[: markdown.index(" ")]
        numbered = marker != "-"
        gap = "\n" if in_list else "\n\n"
        if numbered and expected and expected[-1] == marker[-1] and expected != marker:
            gap = f"\n\n{' ' * indent}{_LIST_BREAK}\n\n"  # or a renderer would renumber the item
        elif numbered and marker[:-1] != "1" and expected != marker:
            gap = "\n\n"  # only a list that starts at 1 may interrupt a paragraph
        following = f"{int(marker[:-1]) + 1}{marker[-1]}" if numbered else marker
        in_list = True
        open_items.append((level, indent + len(marker) + 1, following))
        yield block, gap, " " * indent + _indented(markdown, indent)


def _indented(text: str, columns: int) -> str:
    return text.replace("\n", "\n" + " " * columns) if columns else text
