"""A PDF's objects as they are stored. PDFium reads past damage without a word, and hides the names of glyphs."""

import re
import zlib
from base64 import a85decode
from collections.abc import Iterator
from typing import Any, NamedTuple

_HEADER = re.compile(rb"(?<!\d)(\d{1,9})\s+\d{1,5}\s+obj")
_END = re.compile(rb"endobj|stream(?:\r\n|\r|\n)")
_LENGTH = re.compile(rb"/Length\s+(\d{1,10})\s*[/>]")
_END_OF_STREAM = re.compile(rb"\s*endstream")
_TOKEN = re.compile(
    rb"""(\d{1,9}) \s+ \d{1,5} \s+ R  # a reference
    | /([^\s/\[\]<>()]*)  # a name
    | \[ ((?: \s*+ \d{1,18} (?!\d) )*+) \s*+ \]  # whole numbers, such as a font's widths, are taken at once
    | (<<|\[) | (>>|\])
    | (-?\d{1,18}) (?![\d.])
    | \( (?:\\.|[^\\)])*+ \)? | <[^<>]*>  # strings
    | [^\s/\[\]<>(]+""",
    re.DOTALL | re.VERBOSE,
)
_JUNK = re.compile(rb"[^(%\x00-\x08\x0e-\x1f]*+(?:[\x01-\x08\x0e-\x1f]|\x00{8})")
_ESCAPE = re.compile(rb"#([0-9a-fA-F]{2})")
_MAX_INFLATED = 64 * 1024 * 1024
_FLUSHED = b"\x00\x00\xff\xff"


class Reference(NamedTuple):
    number: int


class Stored(NamedTuple):
    """Where an object's value and its stream stand in the file."""

    value: slice
    stream: slice | None


class Inflated(NamedTuple):
    data: bytes
    is_whole: bool


class Objects:
    """The objects of a file, found by their headers. The last of each number counts."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.stored = dict(_scan(data))
        self._values: dict[int, Any] = {}

    def value(self, value: Any) -> Any:
        """Return a value, or the one that it refers to. What is missing is None."""
        if not isinstance(value, Reference):
            return value
        if value.number not in self._values:
            stored = self.stored.get(value.number)
            self._values[value.number] = parse(self.data[stored.value]) if stored else None
        return self._values[value.number]

    def dictionary(self, value: Any) -> dict[str, Any]:
        return found if isinstance(found := self.value(value), dict) else {}

    def items(self, value: Any) -> list[Any]:
        """Return the items of an array, or any other value as the only item."""
        return found if isinstance(found := self.value(value), list) else [] if value is None else [value]

    def is_overwritten(self, number: int) -> bool:
        """Whether an object's value has control characters before any string, where no program writes them."""
        stored = self.stored.get(number)
        return bool(stored and _JUNK.match(self.data, stored.value.start, stored.value.stop))

    def stream(self, reference: Any, limit: int = _MAX_INFLATED) -> Inflated | None:
        """Return an object's stream, if it has one, unpacked up to `limit` bytes.

        That of a filter with no checksum is taken as whole and empty.
        """
        stored = self.stored.get(reference.number) if isinstance(reference, Reference) else None
        if not (stored and stored.stream):
            return None
        data = self.data[stored.stream]
        for name in map(self.value, self.items(self.dictionary(reference).get("Filter"))):
            if name in ("ASCII85Decode", "A85"):
                try:
                    data = a85decode(data.partition(b"~")[0], ignorechars=b" \t\n\r\f")
                except ValueError:
                    return Inflated(b"", False)
            elif name in ("FlateDecode", "Fl"):
                data, is_whole = _inflated(data, limit)
                if not is_whole:
                    return Inflated(data, False)
            else:
                return Inflated(b"", isinstance(name, str) and name.endswith("Decode"))
        return Inflated(data, True)


def _scan(data: bytes) -> Iterator[tuple[int, Stored]]:
    at = 0
    while (header := _HEADER.search(data, at)) and (end := _END.search(data, header.end())):
        value, stream, at = slice(header.end(), end.start()), None, end.end()
        if end[0] != b"endobj":
            length = _LENGTH.search(data, header.end(), end.start())
            stop = at + int(length[1]) if length else at
            if not _END_OF_STREAM.match(data, stop):
                stop = found if (found := data.find(b"endstream", at)) >= 0 else len(data)
            stream, at = slice(at, stop), stop
        yield int(header[1]), Stored(value, stream)


def parse(text: bytes) -> Any:
    """Return the first value in some PDF syntax. Names are `str`, and strings and other words are `bytes`."""
    stack: list[list[Any]] = [[]]
    for token in _TOKEN.finditer(text):
        number, name, integers, opening, closing, integer = token.groups()
        if opening:
            stack.append([])
        elif closing and len(stack) > 1:
            items = stack.pop()
            pairs = zip(items[::2], items[1::2], strict=False)
            stack[-1].append(items if closing == b"]" else {key: item for key, item in pairs if isinstance(key, str)})
        elif integers is not None:
            stack[-1].append(list(map(int, integers.split())))
        elif name is not None:
            stack[-1].append(unescaped(name))
        else:
            stack[-1].append(Reference(int(number)) if number else int(integer) if integer else token[0])
        if stack[0]:
            return stack[0][0]
    return None


def unescaped(name: bytes) -> str:
    return (_ESCAPE.sub(lambda code: bytes.fromhex(code[1].decode()), name) if b"#" in name else name).decode("latin-1")


def _inflated(data: bytes, limit: int) -> Inflated:
    """Unpack zlib's format. Some programs leave out its checksum or its last block, which harms nothing."""
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    try:
        inflated = inflater.decompress(data[2:], limit)
    except zlib.error:
        return Inflated(b"", False)
    if not inflater.eof:
        return Inflated(inflated, len(inflated) == limit or not data.strip() or _FLUSHED in data[-10:])
    checksum, right = inflater.unused_data[:4], zlib.adler32(inflated).to_bytes(4)
    has_header = data[0] & 15 == zlib.DEFLATED and int.from_bytes(data[:2]) % 31 == 0
    return Inflated(inflated, has_header and (right.startswith(checksum) or not checksum.strip()))
