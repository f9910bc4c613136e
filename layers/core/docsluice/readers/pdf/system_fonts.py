"""The fonts that stand in for those which a PDF does not embed. They are the same on every machine.

PDFium has Latin fonts built in, and would ask the machine for others. With none it drops some Chinese text, and with
one it may measure the text differently. So it is given Noto Sans SC for Chinese, Japanese and Korean, and nothing else.
"""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from pylopdf_fonts_zh_cn import sans_path
from pypdfium2 import PdfSysfontBase, raw

_CJK = (
    raw.FXFONT_GB2312_CHARSET,
    raw.FXFONT_CHINESEBIG5_CHARSET,
    raw.FXFONT_SHIFTJIS_CHARSET,
    raw.FXFONT_HANGEUL_CHARSET,
)
_NAME = b"docsluice Noto Sans SC\0"
_HANDLE = 1
_ASKS_BY_NAME = 2  # the version of the interface that has no list of installed fonts


@contextmanager
def own_fonts() -> Iterator[None]:
    """Give PDFium our fonts, and afterwards those it had: a host program may use pypdfium2 too."""
    if host := PdfSysfontBase.SINGLETON:
        host.close(reusable=True)
    raw.FPDF_SetSystemFontInfo(_ours())
    try:
        yield
    finally:
        if host:
            host.setup(reusable=True)
        else:
            raw.FPDF_SetSystemFontInfo(_the_machines())


@cache
def _ours() -> Any:
    fonts = raw.FPDF_SYSFONTINFO(version=_ASKS_BY_NAME)
    callbacks = {"MapFont": _map_font, "GetFontData": _font_data, "GetFaceName": _face_name}
    for name, prototype in raw.FPDF_SYSFONTINFO._fields_:
        if name in callbacks:
            setattr(fonts, name, prototype(callbacks[name]))
    return fonts


@cache
def _the_machines() -> Any:
    """Return PDFium's default, in a form that survives being replaced. Some platforms have none."""
    fonts = raw.FPDF_GetDefaultSystemFontInfo()
    if fonts:
        fonts.contents.Release = type(fonts.contents.Release)()
    return fonts


def _map_font(_: Any, weight: int, italic: int, charset: int, *others: Any) -> int | None:
    return _HANDLE if charset in _CJK else None


def _font_data(_: Any, font: int, table: int, buffer: Any, room: int) -> int:
    """Return the font file's size, and copy it if there is room. Table 0 is the whole file."""
    size = 0 if table else sans_path().stat().st_size
    if buffer and 0 < size <= room:
        with sans_path().open("rb") as file:
            file.readinto((ctypes.c_char * size).from_address(ctypes.addressof(buffer.contents)))
    return size


def _face_name(_: Any, font: int, buffer: Any, room: int) -> int:
    if buffer and len(_NAME) <= room:
        ctypes.memmove(buffer, _NAME, len(_NAME))
    return len(_NAME)
