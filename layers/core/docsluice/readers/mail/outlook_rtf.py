"""The HTML of a mail that Outlook has stored wrapped in compressed RTF (MS-OXRTFEX)."""

import re
from typing import NamedTuple

from compressed_rtf import decompress

from docsluice.budget import Budget

_TOKEN = re.compile(rb"\\([a-z]+)(-?\d{1,9})? ?|\\'([0-9a-fA-F]{2})|\\(.)|([{}])|([^\\{}\r\n]+)", re.DOTALL)
_CODE_PAGE = re.compile(rb"\\ansicpg(\d+)")
_FONT = re.compile(rb"\\f(\d+)[^;{}]{0,80}?\\fcharset(\d+)")
_FONT_CHARSETS = {128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 204: 1251, 238: 1250}
_SIGNS = {
    b"par": "\n",
    b"line": "\n",
    b"tab": "\t",
    b"lquote": "‘",
    b"rquote": "’",
    b"ldblquote": "“",
    b"rdblquote": "”",
    b"bullet": "•",
    b"endash": "–",
    b"emdash": "—",
}
_NOT_TEXT = (b"fonttbl", b"colortbl", b"stylesheet", b"info", b"pict", b"pntext")
_MOST_GROWTH = 9  # two bytes stand for seventeen at most


class _Group(NamedTuple):
    code_page: int
    rtf_only: bool = False
    skipped: bool = False
    stand_ins: int = 1
    """How many characters follow a Unicode one, for readers that do not know it."""


def decompressed(compressed: bytes, budget: Budget) -> bytes:
    """Return the RTF, or nothing if it is damaged: the mail has its plain text too."""
    budget.spend_bytes(_MOST_GROWTH * len(compressed))
    try:
        rtf: bytes = decompress(compressed)
    except Exception:  # noqa: BLE001 (the library raises nothing narrower)
        return b""
    return rtf


def html_in_rtf(rtf: bytes) -> str:
    """Return the HTML that the RTF wraps, or nothing."""
    try:
        return _unwrapped(rtf) if b"\\fromhtml" in rtf[:200] else ""
    except (LookupError, ValueError):
        return ""


def _unwrapped(rtf: bytes) -> str:
    default = int(found[1]) if (found := _CODE_PAGE.search(rtf)) else 1252
    fonts = {int(font): _FONT_CHARSETS.get(int(charset), default) for font, charset in _FONT.findall(rtf)}
    groups, pieces, pending, to_skip = [_Group(default)], [], bytearray(), 0
    for word, number, byte, sign, brace, text in (token.groups(b"") for token in _TOKEN.finditer(rtf)):
        group = groups[-1]
        shows = not (group.rtf_only or group.skipped)
        if text := text or bytes.fromhex(byte.decode()) or (sign if sign in b"\\{}" else b""):
            pending += text[to_skip:] if shows else b""
            to_skip = max(to_skip - len(text), 0)
            continue
        pieces.append(pending.decode(f"cp{group.code_page}" if group.code_page != 65001 else "utf-8", "replace"))
        pending.clear()
        to_skip = group.stand_ins if word == b"u" else 0
        if brace:
            groups[-1:] = [group, group] if brace == b"{" else [] if groups[1:] else [group]
        elif word == b"u" or word in _SIGNS:
            pieces.append((_SIGNS.get(word) or chr(int(number) % 0x10000)) * shows)
        else:
            groups[-1] = _changed(group, word or sign, number, fonts)
    return "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _changed(group: _Group, word: bytes, number: bytes, fonts: dict[int, int]) -> _Group:
    match word:
        case b"htmltag":
            return group._replace(skipped=False, rtf_only=False)
        case b"htmlrtf":
            return group._replace(rtf_only=number != b"0")
        case b"f":
            return group._replace(code_page=fonts.get(int(number or 0), group.code_page))
        case b"uc":
            return group._replace(stand_ins=int(number or 1))
    return group._replace(skipped=True) if word == b"*" or word in _NOT_TEXT else group
