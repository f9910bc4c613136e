"""Bytes to text."""

from docsluice.detection import text_encoding
from docsluice.errors import ParseError
from docsluice.reading import Reading

# chardet always names an encoding. A table of figures gives it little to go on, and with one broken byte nothing fits.
_DOUBTFUL, _BASELESS = 0.03, 0.01
_MUCH_AT_STAKE = 0.2  # of the characters


def decode(data: bytes, reading: Reading | None = None) -> str:
    """Return the text in whatever encoding it was saved, without its byte order mark. Doubts go to `reading`."""
    encoding, confidence = text_encoding(data)
    if encoding is None:
        raise ParseError("unsupported_format", "The file holds binary data, not text. Give it its true suffix.")
    try:
        text = data.decode(encoding).removeprefix("\ufeff").removesuffix("\x1a")
    except UnicodeDecodeError as error:
        raise ParseError(
            "corrupt", f"The text is {encoding} but breaks off at byte {error.start:,}. Save or upload it again."
        ) from None
    if confidence < _BASELESS and len(text.encode("ascii", "ignore")) < (1 - _MUCH_AT_STAKE) * len(text):
        raise ParseError(
            "corrupt", "No encoding fits the text. It may hold a broken character. Save it again as UTF-8."
        )
    if confidence < _DOUBTFUL and reading is not None:
        message = f"The encoding is uncertain, and was taken for {encoding}. If letters look wrong, save it as UTF-8."
        reading.warn("ambiguous_input", message)
    return text
