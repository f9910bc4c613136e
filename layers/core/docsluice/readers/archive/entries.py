"""The headers that stand before each file in a zip archive. They survive when the list at its end is lost."""

import re
import struct
from zipfile import ZipInfo

UTF8_NAME, AES_FIELD = 0x800, 0x9901

_HEADER, _SIZES = struct.Struct("<4s2x3H2x3I2H"), struct.Struct("<4x4I")
_SIZES_FOLLOW = 0x8
_SIZES_MARK = re.compile(rb"PK\x07\x08(?=.{16})", re.DOTALL)


def remaining_entries(data: bytes, most: int) -> list[ZipInfo]:
    """Return the entries from the archive's start, up to and with the one in which it breaks off."""
    entries, at = list[ZipInfo](), 0
    while len(entries) < most and data.startswith(b"PK\3\4", at) and at + _HEADER.size <= len(data):
        _, flags, method, time, checksum, packed, size, name_size, extra_size = _HEADER.unpack_from(data, at)
        name_end, start = at + _HEADER.size + name_size, content_start(data, at)
        name = data[at + _HEADER.size : name_end].decode("utf-8" if flags & UTF8_NAME else "cp437", "replace")
        entry, end = ZipInfo(name), start + packed
        if flags & _SIZES_FOLLOW:
            checksum, packed, size, end = _sizes_after(data, start)
        entry.flag_bits, entry.compress_type, entry.header_offset = flags, method, at
        # Of a file that is cut, the stated size says nothing about the bytes that are here.
        entry.CRC, entry.compress_size, entry.file_size = checksum, packed, size if end <= len(data) else 1
        entry.extra = data[name_end : name_end + extra_size]
        entry._raw_time = time  # type: ignore[attr-defined]  # zipfile checks a password against it
        entries.append(entry)
        at = end
    return entries


def content_start(data: bytes, header: int) -> int:
    sizes: tuple[int, ...] = _HEADER.unpack_from(data, header)[-2:]
    return header + _HEADER.size + sum(sizes)


def extra_field(entry: ZipInfo, wanted: int) -> bytes:
    at = 0
    while at + 4 <= len(entry.extra):
        kind, size = struct.unpack_from("<HH", entry.extra, at)
        if kind == wanted:
            return entry.extra[at + 4 : at + 4 + size]
        at += 4 + size
    return b""


def _sizes_after(data: bytes, start: int) -> tuple[int, int, int, int]:
    """Return the checksum and sizes that macOS and Java write after a file, and where the next header starts."""
    for mark in _SIZES_MARK.finditer(data, start):
        checksum, packed, size, following = _SIZES.unpack_from(data, mark.start())
        if packed == mark.start() - start:
            is_wide = not data.startswith(b"PK", mark.start() + 16)  # each size takes eight bytes
            return checksum, packed, following if is_wide else size, mark.start() + 16 + 8 * is_wide
    return 0, len(data) - start, 1, len(data) + 1
