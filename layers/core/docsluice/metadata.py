"""A user's own metadata for a file, such as a department or an access group."""

import json
from collections.abc import Mapping
from math import isfinite
from pathlib import Path
from typing import TYPE_CHECKING, Any

from docsluice.errors import ParseError
from docsluice.inputs import SIDECAR_SUFFIX

if TYPE_CHECKING:
    from docsluice.model import Document

MAX_SIDECAR_BYTES = 64 * 1024

Custom = dict[str, Any]
"""Each value is a string, a number, a boolean or a list of strings, as in a Bedrock knowledge base."""

# Every chunk carries a copy, and Bedrock takes 10 KB with our own fields.
_MAX_BYTES = 8 * 1024
_MAX_NAME_LENGTH = 200
_TYPED_VALUES = {
    "STRING": "stringValue",
    "NUMBER": "numberValue",
    "BOOLEAN": "booleanValue",
    "STRING_LIST": "stringListValue",
}


def custom_metadata(given: Mapping[str, object] | None = None, sidecar: bytes | None = None) -> Custom:
    """Return the given fields with those of a sidecar file on top, checked and sorted by name.

    A fault raises `invalid_request`, because a file must not be indexed without its access group.
    """
    fields = {**(given or {}), **({} if sidecar is None else _sidecar_fields(sidecar))}
    custom = dict(sorted(_checked(name, value) for name, value in fields.items()))
    try:
        size = len(json.dumps(custom, ensure_ascii=False, separators=(",", ":")).encode())
    except UnicodeEncodeError:
        raise ParseError("invalid_request", "The metadata holds characters that are not valid Unicode.") from None
    if size > _MAX_BYTES:
        raise ParseError("invalid_request", f"The metadata takes more than {_MAX_BYTES:,} bytes. Shorten it.")
    return custom


def read_sidecar(path: Path) -> bytes | None:
    """Return the bytes of the sidecar beside a file, or None if it has none."""
    sidecar = Path(f"{path}{SIDECAR_SUFFIX}")
    try:
        if not (sidecar.is_file() or sidecar.is_symlink()):
            return None
    except OSError:  # the name is too long to exist, or the file itself is out of reach
        return None
    try:
        with sidecar.open("rb") as file:
            return file.read(MAX_SIDECAR_BYTES + 1)
    except OSError as error:
        raise _bad_sidecar(f"cannot be read: {error.strerror}") from None


def sidecar_bytes(custom: Custom) -> bytes:
    """Return a sidecar file that holds these fields."""
    return json.dumps({"metadataAttributes": custom}, ensure_ascii=False, separators=(",", ":")).encode()


def with_custom(document: "Document", custom: Custom) -> "Document":
    """Return the document with this as its `metadata.custom`."""
    return document.model_copy(update={"metadata": document.metadata.model_copy(update={"custom": custom or None})})


def _sidecar_fields(data: bytes) -> dict[str, object]:
    if len(data) > MAX_SIDECAR_BYTES:
        raise _bad_sidecar(f"has more than {MAX_SIDECAR_BYTES:,} bytes")
    try:
        content = json.loads(data)
    except json.JSONDecodeError as error:
        raise _bad_sidecar(f"is not valid JSON at line {error.lineno}, column {error.colno}") from None
    except (ValueError, RecursionError):
        raise _bad_sidecar("is not JSON in UTF-8") from None
    attributes = content.get("metadataAttributes") if isinstance(content, dict) else None
    if not isinstance(attributes, dict):
        raise _bad_sidecar('must have the form {"metadataAttributes": {"name": "value"}}')
    return {name: _untyped(value) for name, value in attributes.items()}


def _untyped(attribute: object) -> object:
    """Return the value of Bedrock's long form, {"value": {"type": "STRING", "stringValue": "hr"}}, or of its short."""
    typed = attribute.get("value") if isinstance(attribute, dict) else None
    return typed.get(_TYPED_VALUES.get(str(typed.get("type")))) if isinstance(typed, dict) else attribute


def _checked(name: object, value: object) -> tuple[str, object]:
    if not isinstance(name, str) or not 0 < len(name) <= _MAX_NAME_LENGTH:
        raise ParseError("invalid_request", f"A metadata field needs a name of 1 to {_MAX_NAME_LENGTH} characters.")
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        return name, list(value)
    if isinstance(value, str | int) or (isinstance(value, float) and isfinite(value)):
        return name, value
    raise ParseError(
        "invalid_request", f"The metadata field {name!r} must be a string, a number, a boolean or a list of strings."
    )


def _bad_sidecar(fault: str) -> ParseError:
    return ParseError("invalid_request", f"The {SIDECAR_SUFFIX} beside the file {fault}. Correct it or remove it.")
