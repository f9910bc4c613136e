"""WinZip's AES encryption, which 7-Zip and WinRAR also write, and zipfile does not read."""

import hmac
import zlib
from hashlib import pbkdf2_hmac
from zipfile import ZipInfo

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from docsluice.readers.archive.entries import AES_FIELD, content_start, extra_field

_ROUNDS, _CODE_SIZE, _BLOCK, _STEP = 1000, 10, 16, 1 << 20


def unlocked(data: bytes, entry: ZipInfo, password: bytes) -> bytes:
    """Return an entry's file. A wrong password raises a `ValueError`."""
    strength, method = extra_field(entry, AES_FIELD)[4:6]
    size, start = 8 + 8 * (strength & 3), content_start(data, entry.header_offset)
    stored = data[start : start + entry.compress_size]
    salt, packed, code = stored[: size // 2], stored[size // 2 + 2 : -_CODE_SIZE], stored[-_CODE_SIZE:]
    keys = pbkdf2_hmac("sha1", password, salt, _ROUNDS, 2 * size)
    if hmac.digest(keys[size:], packed, "sha1")[:_CODE_SIZE] != code:
        raise ValueError("wrong password")
    plain = b"".join(_decrypted(keys[:size], packed[at : at + _STEP], at) for at in range(0, len(packed), _STEP))
    return zlib.decompressobj(-zlib.MAX_WBITS).decompress(plain, entry.file_size) if method else plain


def _decrypted(key: bytes, piece: bytes, offset: int) -> bytes:
    """Return a piece in counter mode. The library's own counts from the other end of the block."""
    numbers = range(offset // _BLOCK + 1, (offset + len(piece)) // _BLOCK + 2)
    counters = b"".join(number.to_bytes(_BLOCK, "little") for number in numbers)
    mask = Cipher(algorithms.AES(key), modes.ECB()).encryptor().update(counters)[: len(piece)]
    return (int.from_bytes(piece) ^ int.from_bytes(mask)).to_bytes(len(piece))
