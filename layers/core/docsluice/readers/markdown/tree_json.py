"""The syntax tree as `markdown-syntax.v1`."""

from collections.abc import Iterator
from hashlib import sha256
from io import BytesIO
from typing import Literal

from pydantic_core import to_json

from docsluice.readers.markdown.syntax import Node
from docsluice.readers.spans import SourceText

TextOrigin = Literal["SOURCE_MARKDOWN", "PROVIDER_MARKDOWN"]


def tree_json(document: Node, source: SourceText, origin: TextOrigin) -> bytes:
    data = source.text.encode()
    about = {"origin": origin, "text": source.text, "length": len(data), "sha256": sha256(data).hexdigest()}
    # Node by node: all of a large table's cells as dicts would take many times the memory of their JSON.
    tree = BytesIO()
    tree.write(b'{"schema":"markdown-syntax.v1","source":%b,"nodes":' % to_json(about))
    for node in _in_pre_order(document, source):
        tree.write((b"," if node["id"] else b"[") + to_json(node))
    tree.write(b"]}")
    return tree.getvalue()


def _in_pre_order(document: Node, source: SourceText) -> Iterator[dict[str, object]]:
    waiting: list[tuple[Node, int | None]] = [(document, None)]
    node_id = 0
    while waiting:
        node, parent = waiting.pop()
        entry: dict[str, object] = {"id": node_id, "parent": parent, "type": node.type, "span": _span(node, source)}
        if node.level:
            entry["level"] = node.level
        yield entry
        waiting += [(child, node_id) for child in reversed(node.children)]
        node_id += 1


def _span(node: Node, source: SourceText) -> dict[str, int]:
    start_line, start_column = source.line_and_column(node.start)
    end_line, end_column = source.line_and_column(node.end)
    return {
        "start": source.byte(node.start),
        "end": source.byte(node.end),
        "start_line": start_line,
        "start_column": start_column,
        "end_line": end_line,
        "end_column": end_column,
    }
