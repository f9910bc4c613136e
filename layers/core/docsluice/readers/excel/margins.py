"""The headers and footers that a sheet is printed with."""

import re

from docsluice.markup.inline import escape
from docsluice.model import Block
from docsluice.readers.excel.sheet import Sheet
from docsluice.readers.excel.strings import unescaped

_CODE = re.compile(r'&(?:"[^"]*"?|\d+|K[0-9A-Fa-f+-]{6}|.)')
_NEXT_PART, _PAGE_NUMBER = "\0", "\1"


def margin_blocks(sheet: Sheet) -> list[Block]:
    texts = dict.fromkeys(
        (name.endswith("Header"), _words(unescaped(text), sheet.name)) for name, text in sheet.margins
    )
    return [
        Block(kind="header" if is_header else "footer", text=escape(text), locator=sheet.locate())
        for is_header, text in texts
        if text
    ]


def _words(text: str, sheet_name: str) -> str:
    """Drop the codes for fonts, and any of the three parts that counts pages: a sheet has none until it is printed."""
    codes = {"&&": "&", "&A": sheet_name, "&P": _PAGE_NUMBER, **dict.fromkeys(("&L", "&C", "&R"), _NEXT_PART)}
    parts = _CODE.sub(lambda code: codes.get(code[0], ""), text).split(_NEXT_PART)
    return " ".join(word for part in parts if _PAGE_NUMBER not in part for word in part.split())
