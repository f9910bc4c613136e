"""The lines right above a table that name it or give its units."""

from collections.abc import Sequence

from docsluice.conventions.captions import is_caption, is_unit_line
from docsluice.conventions.sentences import ends_sentence
from docsluice.markup.inline import plain_text
from docsluice.model import Block

_MAX_LINES = 5
_MAX_LENGTH = 160
_MAX_WORDS = 22
_ABBREVIATIONS = ("inc.", "ltd.", "corp.", "co.", "l.p.", "s.a.", "n.v.", "p.l.c.", "cont.")


def title_start(blocks: Sequence[Block], index: int) -> int:
    """Return where the title lines of the table at `index` start: headings, short lines, captions and units."""
    start = index
    while start > max(index - _MAX_LINES, 0) and _is_title(blocks[start - 1]):
        start -= 1
    return start


def _is_title(block: Block) -> bool:
    if block.kind == "heading":
        return True
    if block.kind not in ("paragraph", "caption") or block.continues or len(block.text) > 2 * _MAX_LENGTH:
        return False
    text = plain_text(block.text).strip()
    if is_unit_line(text) or is_caption(text, "table"):
        return True
    is_sentence = ends_sentence(text) and not text.lower().endswith(_ABBREVIATIONS)
    is_short = len(text) <= _MAX_LENGTH and (text.count(" ") < _MAX_WORDS or text.isupper() or text[0] == "(")
    return is_short and any(map(str.isalpha, text)) and not is_sentence and not is_caption(text)
