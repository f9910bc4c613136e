"""The encoding of mail and of names in archives, whose labels are often missing or wrong."""

import re

from docsluice.detection import text_encoding
from docsluice.readers.decoding import labelled_encoding

_USUAL_IN_TWO_BYTES = re.compile("[\0-\u017f\u0386-\u03ce\u0400-\u045f]*")  # Latin, Greek and Cyrillic
_TWO_BYTE_PAIRS = re.compile(rb"(?:[\0-\x7f]|[\xc2-\xd7][\xa1-\xbf])*+")
# A common character, unless it stands inside a Latin word as in "ação"; a rare one; or a stray byte.
_GBK_CHARACTER = re.compile(rb"(?<![a-z]{2})([\xa1-\xf7][\xa1-\xfe])|[\x81-\xfe][\x40-\xfe]|([\x80-\xff])(?!\Z)")
_SAMPLE_BYTES, _SURE = 10_000, 0.05


def is_utf8(data: bytes) -> bool:
    """Whether the bytes are UTF-8, and not by chance: "通知" in GBK is also valid as two rare accents."""
    try:
        text = data.decode()
    except UnicodeDecodeError:
        return False
    return not _TWO_BYTE_PAIRS.fullmatch(data) or bool(_USUAL_IN_TWO_BYTES.fullmatch(text))


def looks_like_gbk(data: bytes) -> bool:
    """Whether most of what is not ASCII is common Chinese characters. A few words are too short for detection."""
    found = _GBK_CHARACTER.findall(data[:_SAMPLE_BYTES])
    return 2 * sum(bool(common) for common, _ in found) > len(found) and not any(stray for _, stray in found)


def unlabelled_encoding(data: bytes) -> str | None:
    """Return the encoding that detection is sure of, or else GBK if the bytes look like it."""
    detected, confidence = text_encoding(data[:_SAMPLE_BYTES])
    if detected and confidence >= _SURE:
        return labelled_encoding(detected)
    return "gb18030" if looks_like_gbk(data) else None


def true_encoding(data: bytes, label: str | None) -> str | None:
    """Return the encoding that a label names, unless the bytes show it to be wrong. None asks for detection."""
    encoding = labelled_encoding(label)
    if data.isascii() or (encoding or "").startswith(("utf-16", "utf-32")):
        return encoding
    if is_utf8(data):
        return "utf-8"
    if encoding == "utf-8":
        text = data.decode(errors="replace")
        broken, beyond_ascii = text.count("\ufffd"), len(text) - len(text.encode("ascii", "ignore"))
        return encoding if 2 * broken <= beyond_ascii else unlabelled_encoding(data) or encoding
    if encoding in (None, "cp1252") and looks_like_gbk(data) and unlabelled_encoding(data) == "gb18030":
        return "gb18030"
    return encoding
