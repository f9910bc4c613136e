"""The headers and footers that a sheet is printed with."""

import re

from docsluice.markup.inline import escape
from docsluice.model import Block
from docsluice.readers.excel.sheet import Sheet
from docsluice.readers.excel.strings import unescaped

_CODE = re.compile(r'&(?:"[^"]*"?|\d+|K[0-9A-Fa-f+-]{6}|.)')


def margin_blocks(sheet: Sheet) -> list[Block]:
    """Codes set fonts, or stand for such things as the page number, which a sheet does not have until it is printed."""
    replacements = {"&&": "&", "&A": sheet.name, "&L": " ", "&C": " ", "&R": " "}
    texts = dict.fromkeys(
        (
            name.endswith("Header"),
            " ".join(_CODE.sub(lambda code: replacements.get(code[0], ""), unescaped(text)).split()),
        )
        for name, text in sheet.margins
    )
    return [
        Block(kind="header" if is_header else "footer", text=escape(text), locator=sheet.locate())
        for is_header, text in texts
        if text
    ]
