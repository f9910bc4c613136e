"""A document with everything that travels beside it."""

from dataclasses import dataclass, field

from pydantic import JsonValue

from docsluice.model import Document

MARKDOWN_SYNTAX = "markdown-syntax.json"
DOCMIND_REPLY = "aliyun-docmind.json"


@dataclass(frozen=True)
class Result:
    document: Document
    assets: dict[str, bytes] = field(repr=False)
    """Each picture's bytes, by asset id."""
    attachments: dict[str, bytes] = field(repr=False)
    """JSON files by name, such as `MARKDOWN_SYNTAX` and `DOCMIND_REPLY`."""
    trace: dict[str, JsonValue]
