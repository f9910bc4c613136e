"""Bytes to text."""

from docsluice.errors import ParseError
from docsluice.formats import text_encoding


def decode(data: bytes) -> str:
    """Return the text in whatever encoding it was saved, without its byte order mark."""
    encoding = text_encoding(data)
    if encoding is None:
        raise ParseError("unsupported_format", "The file holds binary data, not text. Give it its true suffix.")
    try:
        return data.decode(encoding).removeprefix("\ufeff").removesuffix("\x1a")
    except UnicodeDecodeError as error:
        raise ParseError(
            "corrupt", f"The text is {encoding} but breaks off at byte {error.start:,}. Save or upload it again."
        ) from None
