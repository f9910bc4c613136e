"""Text from PDFium's dictionaries. pypdfium2's own helpers raise on the broken UTF-16 that real files hold."""

import ctypes
from collections.abc import Callable
from typing import Any


def wide_string(getter: Callable[..., int], *arguments: Any) -> str:
    """Call a function that first gives a length and then fills a buffer. White space becomes single spaces."""
    length = getter(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (length // 2))()
    getter(*arguments, buffer, length)
    return " ".join(bytes(buffer).decode("utf-16-le", "replace").replace("\0", "").split())
