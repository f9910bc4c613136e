"""Headings in a file whose author used no heading styles, and typed "第一章" or a bold line instead."""

import re

from docsluice.conventions.appearance import Appearance
from docsluice.model import Block
from docsluice.readers.text.headings import find_headings
from docsluice.readers.text.labels import Rank, find_label

_MAX_LINE_LENGTH = 200
_MIN_BOLD_TITLES = 3  # one or two bold lines are as likely a warning or a signature
_MAX_BOLD_TITLE_BYTES = 80
_BOLD_LINE = re.compile(r"(?:[^*\s]{1,10} ?)?\*\*(?:[^*]|\\\*)+\*\*")  # an automatic number stands before the bold
_ARTICLE = re.compile(r"^第\w{1,6}?条")
_ATTACHMENT = re.compile(r"^(?:schedule|annex|exhibit) ", re.IGNORECASE)
_NO_TITLE = re.compile(r"[。；;：:\t\n]|[,，.!！]$|^(?:table|figure|[表图]) ?\d|^[\W\d]*$", re.IGNORECASE)


def with_typed_headings(blocks: list[Block], appearances: dict[int, Appearance]) -> list[Block]:
    """An author who did use heading styles meant the rest to be text. A single heading is only the file's title."""
    styled = [block.level for block in blocks if block.kind == "heading" and block.level]  # a Title's level is 0
    if len(styled) > 1:
        return blocks
    levels = _numbered(blocks) or _bold(blocks)
    return [
        _heading(block, sum(styled) + levels[index]) if index in levels else block for index, block in enumerate(blocks)
    ]


def _numbered(blocks: list[Block]) -> dict[int, int]:
    """Return levels by index. The rules are those for plain text, but "1." and "1.2" must be bold as well."""
    lines = [line for block in blocks for line in (_line(block), "")]
    found = {line // 2: heading for line, heading in find_headings(lines).items()}
    levels = {index: heading.level for index, heading in found.items() if _stands_out(blocks[index], heading.text)}
    return levels if len(levels) > 1 else {}


def _stands_out(block: Block, line: str) -> bool:
    label = find_label(line)
    if label is None or label.rank < Rank.PART or "\n" in block.text:
        return False
    return _is_bold(block) or label.rank < (Rank.NUMBER if block.kind == "paragraph" else Rank.ARTICLE)


def _bold(blocks: list[Block]) -> dict[int, int]:
    """Short bold lines, each over ordinary content."""
    levels = {
        index: 1
        for index, block in enumerate(blocks[:-1])
        if block.kind == "paragraph"
        and _is_bold(block)
        and len(block.text.encode()) <= _MAX_BOLD_TITLE_BYTES
        and not _NO_TITLE.search(_line(block))
        and not _is_bold(blocks[index + 1])
    }
    names = {blocks[index].text for index in levels}  # the speakers in a transcript come again and again
    return levels if len(names) >= max(_MIN_BOLD_TITLES, len(levels) / 2) else {}


def _line(block: Block) -> str:
    """Near enough to plain text for the rules, and far quicker."""
    if block.kind not in ("paragraph", "list"):
        return block.kind
    line = block.text[:_MAX_LINE_LENGTH].replace("**", "").replace("\\", "")
    if _is_bold(block):  # which makes up for a form that plain text would not trust
        return _ATTACHMENT.sub("Appendix ", _ARTICLE.sub(r"\g<0> ", line))
    return line


def _is_bold(block: Block) -> bool:
    return len(block.text) <= _MAX_LINE_LENGTH and bool(_BOLD_LINE.fullmatch(block.text))


def _heading(block: Block, level: int) -> Block:
    return block.model_copy(update={"kind": "heading", "level": level, "text": block.text.replace("**", "")})
