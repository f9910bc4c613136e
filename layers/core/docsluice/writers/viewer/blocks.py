"""Blocks as HTML in which a document's text stays text."""

import re
from collections.abc import Container
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from docsluice.markup.inline import plain_text
from docsluice.model import Block, Table

_OUR_TAG = re.compile(r"</?(sup|sub|strong|em|del)>|<br>")
_WEB_ADDRESS = re.compile(r"(?i)https?://|mailto:")


def block_html(block: Block, captions: Container[str]) -> str:
    """`captions` are those that have a block of their own, and so need not be shown again."""
    if table := block.table:
        return _table(table, None if table.caption in captions else table.caption)
    if block.kind in ("code", "formula"):
        return f"<pre>{escape(block.text)}</pre>"
    if block.kind == "heading":
        level = min((block.level or 1) + 1, 6)
        return f"<h{level}>{_inline(block.text)}</h{level}>"
    return f'<p class="depth-{min(block.level or 0, 6)}">{_inline(block.text)}</p>'


def _table(table: Table, caption: str | None) -> str:
    spans = {(merge.row, merge.column): merge for merge in table.merges}
    covered = {
        (row, column)
        for merge in table.merges
        for row in range(merge.row, merge.row + merge.rows)
        for column in range(merge.column, merge.column + merge.columns)
    } - spans.keys()
    html = [f"<caption>{_inline(caption)}</caption>"] if caption else []
    for row, cells in enumerate(table.rows):
        tag = "th" if row < table.header_rows else "td"
        html.append("<tr>")
        for column, text in enumerate(cells):
            if (row, column) not in covered:
                merge = spans.get((row, column))
                size = f' rowspan="{merge.rows}" colspan="{merge.columns}"' if merge else ""
                html.append(f"<{tag}{size}>{escape(text) if table.literal else _inline(text)}</{tag}>")
        html.append("</tr>")
    return f"<table>{''.join(html)}</table>"


def _inline(markdown: str) -> str:
    html: str = _RENDERER.renderInline(markdown)
    return html


def _tag(_: Any, tokens: list[Token], index: int, *__: Any) -> str:
    tag = tokens[index].content
    return tag if _OUR_TAG.fullmatch(tag) else escape(tag)


def _picture(_: Any, tokens: list[Token], index: int, *__: Any) -> str:
    """A picture that the file only points to is named, never loaded."""
    address, alt = str(tokens[index].attrs["src"]), escape(plain_text(tokens[index].content))
    if address.startswith("asset://"):
        return f'<img data-asset="{escape(address.removeprefix("asset://"))}" alt="{alt}">'
    return f'<span class="outside">{alt} ({escape(address)})</span>'


def _link(_: Any, tokens: list[Token], index: int, *__: Any) -> str:
    address = str(tokens[index].attrs["href"])
    target = f' href="{escape(address)}" rel="noreferrer" target="_blank"' if _WEB_ADDRESS.match(address) else ""
    return f'<a title="{escape(address)}"{target}>'


_RENDERER = MarkdownIt("commonmark").enable("strikethrough")
_RENDERER.add_render_rule("html_inline", _tag)
_RENDERER.add_render_rule("image", _picture)
_RENDERER.add_render_rule("link_open", _link)
