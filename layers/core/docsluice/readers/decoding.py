"""Bytes to text."""

import chardet

from docsluice.errors import ParseError


def decode(data: bytes) -> str:
    """Return the text in whatever encoding it was saved, without its byte order mark."""
    encoding = chardet.detect(
        data, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True, max_bytes=len(data) or 1
    )["encoding"]
    if encoding is None:
        raise ParseError("unsupported_format", "The file holds binary data, not text. Give it its true suffix.")
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise ParseError(
            "corrupt", f"The text is {encoding} but breaks off at byte {error.start:,}. Save or upload it again."
        ) from None
