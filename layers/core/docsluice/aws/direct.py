"""A direct request: the file comes in the request and its result goes in the reply, with no AWS service between."""

import json
from base64 import b64decode, b64encode
from collections.abc import Callable
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from docsluice.chunking import chunk
from docsluice.errors import ParseError
from docsluice.ids import document_id
from docsluice.pipeline import convert_file
from docsluice.reading import File, Reading, open_file
from docsluice.result import MARKDOWN_SYNTAX
from docsluice.settings import Settings
from docsluice.writers.markdown import to_markdown

MAX_REPLY_BYTES = 6_000_000
"""Lambda refuses a reply a little larger than this."""


class DirectRequest(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, frozen=True, defer_build=True)

    file_name: str = Field(min_length=1, max_length=1_024)
    content_base64: str = Field(repr=False)
    file_type: str | None = None
    mime_type: str | None = None

    @classmethod
    def read(cls, payload: object) -> Self:
        try:
            return cls.model_validate(payload)
        except ValidationError as error:
            faults = "; ".join(f"{'.'.join(map(str, f['loc'])) or 'request'}: {f['msg']}" for f in error.errors())
            raise ParseError("invalid_request", f"Send fileName and contentBase64 as JSON strings. {faults}.") from None

    def content(self) -> bytes:
        try:
            return b64decode(self.content_base64, validate=True)
        except ValueError:
            raise ParseError(
                "invalid_request", "contentBase64 is not Base64. Use the standard alphabet, padded, on one line."
            ) from None


def without_providers(settings: Settings) -> Settings:
    """Return settings under which nothing leaves the function, which has no OCR engine of its own either."""
    providers = ("docmind_access_key_id", "docmind_access_key_secret", "vision_api_key", "vision_base_url")
    return settings.model_copy(update={**dict.fromkeys(providers), "routing": "local-first", "ocr": "off"})


def answer(payload: object, settings: Settings) -> dict[str, Any]:
    """Parse a direct request with the local readers. Raises `ParseError`."""
    request = DirectRequest.read(payload)
    file = open_file(
        request.content(),
        request.file_name,
        without_providers(settings),
        file_type=request.file_type,
        mime_type=request.mime_type,
    )
    reply = reply_for(file)
    if len(json.dumps(reply).encode()) > MAX_REPLY_BYTES:
        raise ParseError("too_large", "The result is too large for a direct reply. Put the file in the inbox instead.")
    return reply


def reply_for(file: File, before_stages: Callable[[Reading], None] = lambda reading: None) -> dict[str, Any]:
    """Parse a file, and return its whole result as JSON."""
    result = convert_file(file, document_id(file.name), before_stages=before_stages)
    chunks = chunk(result.document, max_tokens=file.settings.chunk_max_tokens, overlap=file.settings.chunk_overlap)
    syntax = result.attachments.get(MARKDOWN_SYNTAX)
    return {
        "document": result.document.model_dump(mode="json", exclude_none=True),
        "markdown": to_markdown(result.document),
        "chunks": [piece.model_dump(mode="json", exclude_none=True) for piece in chunks],
        "trace": result.trace,
        **({"markdownSyntax": json.loads(syntax)} if syntax else {}),
        "assets": {asset_id: b64encode(data).decode() for asset_id, data in result.assets.items()},
    }
