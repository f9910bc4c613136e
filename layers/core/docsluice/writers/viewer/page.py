"""The viewer's page: the source's pages on one side, the blocks and chunks on the other."""

import json
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from html import escape
from importlib.resources import files

from docsluice.model import Chunk, Document, Locator
from docsluice.result import Result
from docsluice.writers.citations import block_boxes, describe_place
from docsluice.writers.viewer.blocks import block_html


def viewer_html(result: Result, chunks: Sequence[Chunk], page_jpegs: Mapping[int, bytes]) -> str:
    document = result.document
    style, script = (files(__package__).joinpath(name).read_text("utf-8") for name in ("viewer.css", "viewer.js"))
    # Even if a document's text became markup, the browser would run and load none of it.
    policy = f"default-src 'none'; img-src data:; style-src {_allowed(style)}; script-src {_allowed(script)}"
    assets = {asset.id: _data_url(result.assets[asset.id], asset.media_type) for asset in document.assets}
    name = escape(document.source.name)
    summary = f"{document.parser.name} reader · {len(document.blocks):,} blocks · {len(chunks):,} chunks"
    pages = f'<section id="pages">{"".join(_pages(document, page_jpegs))}</section>' if page_jpegs else ""
    return f"""<!doctype html>
<html>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="viewport" content="width=device-width">
<title>{name} · docsluice</title>
<style>{style}</style>
<header>
<h1>{name}</h1><span>{escape(summary)}</span>
<label><input id="show-chunks" type="checkbox" checked> Chunk boundaries</label>
</header>
<main>
{pages}
<section id="content">
{_warnings(document)}
<details id="trace"><summary>Trace</summary><pre>{escape(_json(result.trace))}</pre></details>
{"".join(_content(document, chunks))}
</section>
</main>
<template id="assets">{escape(_json(assets), quote=False)}</template>
<script>{script}</script>
</html>
"""


def _pages(document: Document, page_jpegs: Mapping[int, bytes]) -> Iterator[str]:
    boxes: defaultdict[int, list[str]] = defaultdict(list)
    for block in document.blocks:
        for number, (left, top, right, bottom) in block_boxes(block).items():
            boxes[number].append(
                f'<rect class="{block.kind}" data-block="{block.id}" x="{left:g}" y="{top:g}" '
                f'width="{right - left:g}" height="{bottom - top:g}"><title>{block.kind}</title></rect>'
            )
    sizes = {page.number: f"0 0 {page.width:g} {page.height:g}" for page in document.pages}
    for number, jpeg in page_jpegs.items():
        overlay = "".join(boxes[number])
        yield (
            f'<figure><div><img src="{_data_url(jpeg, "image/jpeg")}" alt="Page {number}">'
            f'<svg viewBox="{sizes.get(number, "0 0 0 0")}" preserveAspectRatio="none">{overlay}</svg></div>'
            f"<figcaption>Page {number}</figcaption></figure>"
        )


def _content(document: Document, chunks: Sequence[Chunk]) -> Iterator[str]:
    starts = defaultdict(list)
    seen: set[str] = set()
    for number, chunk in enumerate(chunks, 1):
        # Marked at its first new block: the ones before that are overlap.
        first = next((block_id for block_id in chunk.block_ids if block_id not in seen), chunk.block_ids[-1])
        seen.update(chunk.block_ids)
        starts[first].append(
            f'<details class="chunk"><summary>Chunk {number} · {chunk.tokens} tokens</summary>'
            f"<pre>{escape(chunk.embed_text)}</pre></details>"
        )
    captions = {block.text for block in document.blocks if block.kind == "caption"}
    for block in document.blocks:
        yield from starts[block.id]
        yield (
            f'<article class="{block.kind}" data-block="{block.id}" tabindex="0">'
            f"<small>{block.kind}{_place(block.locator)}</small>"
            f'<div dir="auto">{block_html(block, captions)}</div></article>\n'
        )


def _warnings(document: Document) -> str:
    items = "".join(
        f"<li>{escape(warning.message)} <small>{warning.code}{_place(warning.locator)}</small></li>"
        for warning in document.warnings
    )
    return items and f'<details id="warnings" open><summary>Warnings</summary><ul>{items}</ul></details>'


def _place(locator: Locator | None) -> str:
    place = describe_place([locator] if locator else [])
    return place and f" · {escape(place)}"


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2)


def _data_url(data: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{b64encode(data).decode()}"


def _allowed(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
