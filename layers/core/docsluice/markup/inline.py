"""Inline Markdown. A file's own text always stays text, with as few backslashes as that takes."""

import re
from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import quote

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

FOOTNOTE_MARK = re.compile(r"(?<!\\)\[\^[^\]\s]+\]")

_MAY_BE_SYNTAX = re.compile(r"[\\`*_\]<&~]")
_SYNTAX = re.compile(
    r"""
      \\(?![^!-/:-@\[-`{-~\s])          # a backslash that would escape what follows
    | `
    | (?<![ ])\* | \*(?![ ])            # "2 * 3" is no emphasis
    | (?<![^\W_])_ | _(?![^\W_])        # nor is snake_case
    | \](?=\() | \[(?=\^[^\]\s]{1,32}\])   # a link, a footnote mark
    | <(?=[A-Za-z/!?]|[^\s<>@]{1,64}@)
    | &(?=\#?\w{1,32};)
    """,
    re.VERBOSE,
)
_BARE_BRACKET = re.compile(
    r"""
      (?P<meant> \\. | (?P<ticks>`++).+?(?<!`)(?P=ticks)(?!`) | !\[(?:[^\[\]\\]|\\.)*+\]\([^()]*\) )  # code, a picture
    | [\[\]]
    """,
    re.DOTALL | re.VERBOSE,
)
_EARLY_WORD = re.compile(r"[^<&(]*?[^\W_]")  # before any tag, entity or address
_BLANK_LINES = re.compile(r"\n\s*\n")
_BACKTICKS = re.compile(r"`+")
_URL_BREAKERS = re.compile(r"[\s\x00-\x1f\x7f()<>\\|`]")
# `asset:` is ours alone, and the others run code or hide a payload.
_REFUSED_SCHEME = re.compile(r"(?i)(asset|javascript|vbscript|data):")
_ENTITY_START = re.compile(r"&(?=#?\w{1,32};)")
_ASSET_LINK = re.compile(r"(?s)\\.|(`++).+?(?<!`)\1(?!`)|\]\(asset://([0-9a-f]{24})\)")


def escape(text: str) -> str:
    """Return Markdown that renders as exactly this text."""
    if not _MAY_BE_SYNTAX.search(text):
        return text
    text = _SYNTAX.sub(r"\\\g<0>", text)
    # Two ranges such as "1~3, 5~8" would be struck through.
    return text.replace("~", "\\~") if text.count("~") > 1 else text


def code_span(text: str) -> str:
    text = text.replace("\n", " ")
    ticks = "`" * (longest_backtick_run(text) + 1)
    pad = " " if "`" in text or (text[:1] == text[-1:] == " " and text.strip()) else ""
    return f"{ticks}{pad}{text}{pad}{ticks}"


def longest_backtick_run(text: str) -> int:
    return max(map(len, _BACKTICKS.findall(text)), default=0)


def link(label: str, url: str) -> str:
    """Link a label that is already Markdown. An address that is not safe to follow is left out."""
    target = _destination(url)
    if not target:
        return label
    label = _BLANK_LINES.sub("\n", label or escape(url))
    return f"[{_escape_brackets(label)}]({target})"


def asset_image(alt: str, asset_id: str) -> str:
    """Show a picture of ours, with plain alt text."""
    return f"![{_alt(alt)}](asset://{asset_id})"


def external_image(alt: str, url: str) -> str:
    """Show a picture that the file only points to. It is never fetched."""
    target = _destination(url)
    return f"![{_alt(alt)}]({target})" if target else escape(alt)


def linked_assets(markdown: str) -> list[str]:
    """Return the ids of the assets that the Markdown shows, in order. A link that is escaped or in code is text."""
    return [asset for _, asset in _ASSET_LINK.findall(markdown) if asset] if "asset://" in markdown else []


def has_text(markdown: str) -> bool:
    """Return whether inline Markdown shows any text. Most starts with a word, and need not be parsed."""
    return bool(_EARLY_WORD.match(markdown) or plain_text(markdown).strip())


def plain_text(markdown: str) -> str:
    """Return the words of inline Markdown. A superscript gets a caret, so that it changes no number."""
    if not _MAY_BE_SYNTAX.search(markdown):
        return markdown
    pieces = []
    for token in _inline_parser().parseInline(markdown)[0].children or ():
        if token.type == "html_inline":
            pieces.append({"<sup>": "^", "<br>": " "}.get(token.content, ""))
        elif token.type == "image":
            pieces.append(plain_text(token.content))
        else:
            pieces.append("\n" if token.type.endswith("break") else token.content)
    return "".join(pieces)


@cache
def _inline_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("strikethrough")


def _alt(text: str) -> str:
    return _escape_brackets(escape(" ".join(text.split())))


def _escape_brackets(markdown: str) -> str:
    return _BARE_BRACKET.sub(lambda match: match["meant"] or f"\\{match[0]}", markdown)


def _destination(url: str) -> str:
    url = url.strip()
    if _REFUSED_SCHEME.match(url):
        return ""
    return _ENTITY_START.sub(r"\\&", _URL_BREAKERS.sub(lambda match: quote(match[0], safe=""), url))
