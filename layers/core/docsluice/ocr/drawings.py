"""Vector drawings in EMF, WMF and SVG. Nothing here can draw them, but they mostly hold their words as text."""

import struct
from collections.abc import Iterator

from lxml import etree

from docsluice.geometry import Box, enclosing_box
from docsluice.ocr.scan import Scan, ScanLine, ScanWord

_ICON_BYTES = 12_000  # a smaller drawing is an icon or an equation
_ICON_LINES = 3
_MOST_TEXTS = 20_000

# Record types, from Microsoft's [MS-EMF] and [MS-WMF].
_EMF_TEXT = 84  # EMR_EXTTEXTOUTW
_EMF_TEXT_FIELDS = struct.Struct("<8x4i20x3I")  # its bounds, the count and offset of its characters, and options
_GLYPH_INDEXES = 0x10
_WMF_PLACEABLE = b"\xd7\xcd\xc6\x9a"
_WMF_HEADERS = (b"\x01\x00\x09\x00", b"\x02\x00\x09\x00")
_WMF_TEXTS_AND_BITMAPS = frozenset({0x0521, 0x0A32, 0x0940, 0x0B41, 0x0D33, 0x0F43})


def may_hold_words(data: bytes) -> bool:
    """Whether a picture that cannot be decoded is worth reading, or a warning. Icons and clip art are not."""
    if b"<svg" in data[:4096]:
        return b"<text" in data or b"<image" in data
    if len(data) <= _ICON_BYTES:  # but a small table is no larger
        scan = drawn_text(data) if _is_emf(data) else None
        return scan is not None and len(scan.lines) > _ICON_LINES
    wmf = data[22:] if data.startswith(_WMF_PLACEABLE) else data
    return not wmf.startswith(_WMF_HEADERS) or not _WMF_TEXTS_AND_BITMAPS.isdisjoint(_wmf_records(wmf))


def drawn_text(data: bytes) -> Scan | None:
    """Return the text of an EMF or SVG drawing as if it had been scanned, or None if there is none to be had."""
    try:
        texts = list(_emf_texts(data) if _is_emf(data) else _svg_texts(data))
    except (ValueError, etree.XMLSyntaxError):
        return None
    if not texts or len(texts) > _MOST_TEXTS:
        return None
    frame = enclosing_box([*(box for _, box in texts), *_emf_frame(data)])
    lines = [
        _line(text, Box(box.left - frame.left, box.top - frame.top, box.right - frame.left, box.bottom - frame.top))
        for text, box in texts
    ]
    size = round(frame.width), round(frame.height)
    return Scan(size=size, upright_size=size, lines=tuple(lines), reader="drawing")


def _line(text: str, box: Box) -> ScanLine:
    is_upright = len(text) > 3 and box.height > box.width
    size = box.width if is_upright else box.height / 1.15  # the box of a line is taller than its type
    return ScanLine([ScanWord(text, box, spaced=False)], size, size / 10, 1, 90 * is_upright)


def _is_emf(data: bytes) -> bool:
    return data[40:44] == b" EMF"


def _emf_frame(data: bytes) -> list[Box]:
    return [Box(*struct.unpack_from("<4i", data, 8))] if _is_emf(data) else []


def _emf_texts(data: bytes) -> Iterator[tuple[str, Box]]:
    start = 0
    while start + _EMF_TEXT_FIELDS.size <= len(data):
        kind, length = struct.unpack_from("<II", data, start)
        if kind == _EMF_TEXT:
            left, top, right, bottom, count, offset, options = _EMF_TEXT_FIELDS.unpack_from(data, start)
            text = data[start + offset : start + min(offset + 2 * count, length)].decode("utf-16-le", "ignore")
            if text.strip():
                # Part of the words would pass for all of them.
                if options & _GLYPH_INDEXES or right <= left or bottom <= top:
                    raise ValueError("the drawing's text has no characters or no place")
                yield " ".join(text.split()), Box(left, top, right, bottom)
        start += max(length, 8)


def _svg_texts(data: bytes) -> Iterator[tuple[str, Box]]:
    """Yield each text on a row of its own, in the file's order. Its true place would take a renderer to find."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True)
    for row, element in enumerate(etree.fromstring(data, parser).iter("{*}text")):
        for span in element.iter("{*}tspan"):
            if span.get("x"):  # it starts a line
                span.text = f" {span.text or ''}"
        if text := " ".join(etree.tostring(element, method="text", encoding="unicode", with_tail=False).split()):
            yield text, Box(0, 40 * row, 6 * len(text) + 12, 40 * row + 12)


def _wmf_records(data: bytes) -> Iterator[int]:
    start = 18
    while start + 6 <= len(data):
        words, kind = struct.unpack_from("<IH", data, start)
        yield kind
        start += max(2 * words, 6)
