"""A long web page: headings, styled paragraphs with links, lists and tables."""

import random

from tools.benchmarks.inputs.prose import sentences


def html_file(size: int = 2_000_000) -> bytes:
    chance = random.Random(0)
    parts, length = [], 0
    while length < size:
        parts.append(_section(chance, len(parts) + 1))
        length += len(parts[-1])
    return f'<!doctype html><html><head><meta charset="utf-8"></head><body>{"".join(parts)}</body></html>'.encode()


def _section(chance: random.Random, number: int) -> str:
    def text(count):
        return sentences(count, chance.random())

    paragraphs = "".join(
        f'<p class="body">{text(2)} <b>{text(1)}</b> <a href="https://example.com/{number}">更多</a> {text(1)}</p>\n'
        for _ in range(3)
    )
    items = "".join(f"<li>{text(1)}</li>" for _ in range(4))
    head = "".join(f"<th>Quarter {quarter}</th>" for quarter in range(1, 5))
    rows = "".join(f"<tr>{''.join(f'<td>{chance.randint(1, 9999)}</td>' for _ in range(4))}</tr>" for _ in range(5))
    return f"<div><h2>Part {number}</h2>\n{paragraphs}<ul>{items}</ul>\n<table><tr>{head}</tr>{rows}</table></div>\n"
