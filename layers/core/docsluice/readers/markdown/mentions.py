"""Tags that prose only mentions, as in "List<String>" or "add a <script> tag". A renderer would swallow them."""

import re

from lxml.html.defs import tags
from markdown_it.token import Token

TAG = re.compile(r"<(/?)([A-Za-z][\w:-]*)")
HTML_TAGS = frozenset({*tags, "main", "picture", "template", "dialog", "bdi", "data", "text", "path"})
_NAMED_AS_TAG = r" *(?:(?:tag|element)s?\b|标签|标记|元素)"
LEADING_MENTION = re.compile(
    rf"(?m)^( {{0,3}})(?=</?[a-z]\w*> {_NAMED_AS_TAG}|</?[a-z]\w*> ?[标元][签记素]"
    r"|<(?:script|style)> (?:[a-z]+,? ){3}[^{};=\n]*$)"
)
"""Matches before a tag that starts a sentence, and so, for CommonMark, a block of HTML."""

_MATHML = re.compile(r"m(?:ath|[ino]|row|su[bp]|subsup|frac|sqrt|root|text|t[rd]|table)|semantics|annotation")
# These would hide the words after them. GitHub shows most of them as text, too.
_NEVER_MARKUP = frozenset({"script", "style", "title", "textarea", "xmp", "noscript", "head", "html", "body"})
_BREAKS = frozenset({"br", "hr", "wbr"})
_NEED_NO_CLOSING = frozenset({"li", "p", "tr", "td", "th"})
_NOR_WITH_ATTRIBUTES = frozenset({"a", "div", "font", "img", "input", "source", "span"})
# Authors do leave spaces inside these: "<b> Note </b>".
_FORMATTING = frozenset({"b", "i", "u", "s", "em", "strong", "code", "kbd", "mark", "small", "sub", "sup", "del"})
_CALLED_A_TAG = re.compile(_NAMED_AS_TAG)
_CONJUNCTION = re.compile(r"\s*(?:and|or|\.{3}|…+|[和与及或])\s*")
_WORD_BEFORE = re.compile(r"(?:\w |[\u4e00-\u9fff])\Z")
_GAP_AFTER = re.compile(r"[ ,.，。]")


def mentioned_tags(tokens: list[Token]) -> set[int]:
    """Return the indices of the inline HTML tokens that are words of the sentence, and not its markup."""
    mentions = set()
    unclosed: dict[str, list[int]] = {}
    for index, token in enumerate(tokens):
        if token.type != "html_inline" or token.content.startswith("<!--"):
            continue
        tag = TAG.match(token.content)
        name = tag[2].lower() if tag else ""
        if not tag or name in _NEVER_MARKUP or not (name in HTML_TAGS or _MATHML.fullmatch(name)):
            mentions.add(index)
        elif not tag[1]:
            unclosed.setdefault(name, []).append(index)
        elif unclosed.get(name):
            opening = unclosed[name].pop()
            mentions.update((opening, index) if _is_mentioned_pair(tokens, name, opening, index) else ())
        elif _stands_as_word(tokens, index):
            mentions.add(index)
    return mentions | {index for name in unclosed for index in unclosed[name] if _is_lone_mention(tokens, name, index)}


def _is_mentioned_pair(tokens: list[Token], name: str, opening: int, closing: int) -> bool:
    if "=" in tokens[opening].content:
        return False
    if closing == opening + 2 and _CONJUNCTION.fullmatch(_text(tokens, opening + 1)):
        return name not in _FORMATTING or _stands_as_word(tokens, opening) or _is_called_a_tag(tokens, closing)
    is_spaced = _stands_as_word(tokens, opening) and _text(tokens, closing - 1).endswith(" ")
    return is_spaced and (name not in _FORMATTING or _is_called_a_tag(tokens, opening))


def _is_lone_mention(tokens: list[Token], name: str, index: int) -> bool:
    if name in _BREAKS:
        return _stands_as_word(tokens, index) and _is_called_a_tag(tokens, index)
    if name in _NEED_NO_CLOSING:
        return _stands_as_word(tokens, index) or _is_called_a_tag(tokens, index)
    return name not in _NOR_WITH_ATTRIBUTES or "=" not in tokens[index].content


def _stands_as_word(tokens: list[Token], index: int) -> bool:
    return bool(_WORD_BEFORE.search(_text(tokens, index - 1)[-2:]) and _GAP_AFTER.match(_text(tokens, index + 1)))


def _is_called_a_tag(tokens: list[Token], index: int) -> bool:
    return bool(_CALLED_A_TAG.match(_text(tokens, index + 1)))


def _text(tokens: list[Token], index: int) -> str:
    return tokens[index].content if 0 <= index < len(tokens) and tokens[index].type == "text" else ""
