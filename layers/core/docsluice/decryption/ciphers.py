"""The ciphers that the methods share, and the header in which CryptoAPI describes one."""

import struct
from typing import NamedTuple

from cryptography.hazmat.decrepit.ciphers.algorithms import ARC4
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes


class CryptoApiHeader(NamedTuple):
    key_bytes: int
    salt: bytes
    verifier: bytes
    """16 random bytes and then their hash, all encrypted."""


def cryptoapi_header(info: bytes) -> CryptoApiHeader:
    size, key_bits = struct.unpack_from("<8xI16xI", info)
    salt, verifier, hashed = struct.unpack_from("<4x16s16s4x32s", info + bytes(12), 12 + size)
    return CryptoApiHeader((key_bits or 40) // 8, salt, verifier + hashed)


def aes(key: bytes, data: bytes, start: bytes | None = None) -> bytes:
    """Decrypt whole blocks: chained from the vector `start`, or without one each by itself."""
    return Cipher(algorithms.AES(key), modes.CBC(start) if start else modes.ECB()).decryptor().update(data)


def rc4(key: bytes, data: bytes) -> bytes:
    return Cipher(ARC4(key), None).decryptor().update(data)
