"""Styled runs of text, as Office, HTML and PDF give them, joined into inline Markdown."""

from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter
from typing import Literal, NamedTuple

from docsluice.markup.inline import code_span, escape, link


class Style(NamedTuple):
    bold: bool = False
    italic: bool = False
    strike: bool = False
    code: bool = False
    script: Literal["sup", "sub"] | None = None
    link: str | None = None
    markdown: bool = False
    """The text is finished Markdown, such as a picture or `$x^2$`. Of the other styles only `link` applies."""


PLAIN = Style()
MARKDOWN = Style(markdown=True)
_STYLE, _LINK = attrgetter("style"), attrgetter("style.link")


class Run(NamedTuple):
    text: str
    style: Style = PLAIN


def render_runs(runs: Iterable[Run]) -> str:
    """Return Markdown that renders as the runs' text, adding no spaces and leaving no stray asterisks."""
    filled = [run for run in runs if run.text]
    if len(filled) == 1 and filled[0].style == PLAIN:  # as most paragraphs and cells are
        return escape(filled[0].text).strip()
    markdown = ""
    for url, group in groupby(filled, key=_LINK):
        label = _render_styles(_joined([*map(_without_link, group)]))
        if url and (words := label.strip()):
            start = label.index(words)
            if not start and markdown.endswith("!"):  # "![" would start a picture
                markdown = markdown[:-1] + "\\!"
            label = label[:start] + link(words, url) + label[start + len(words) :]
        markdown += label
    return markdown.strip()


def _render_styles(runs: list[Run]) -> str:
    if len(runs) == 1 and runs[0].style == PLAIN:
        return escape(runs[0].text)
    parts = _joined([part for run in runs for part in _without_loose_ends(run)])
    markdown = ""
    for index, (text, style) in enumerate(parts):
        if style.markdown:
            markdown += text
            continue
        text = code_span(text) if style.code else escape(text)
        if text[0] == "(" and markdown.endswith("]"):
            text = "\\" + text
        if style.script:
            text = f"<{style.script}>{text}</{style.script}>"
        following = parts[index + 1].text[0] if index + 1 < len(parts) else ""
        markdown += _emphasised(text, style, markdown[-1:], following)
    return markdown


def _joined(runs: list[Run]) -> list[Run]:
    """Return the runs with each stretch of one style as one."""
    if len(runs) < 2:
        return runs
    return [Run("".join([run.text for run in group]), style) for style, group in groupby(runs, key=_STYLE)]


def _without_link(run: Run) -> Run:
    text, style = run
    if style.markdown:
        return Run(text, MARKDOWN)
    return Run(text, style._replace(link=None)) if style.link else run


def _without_loose_ends(run: Run) -> Iterable[Run]:
    """Take white space, and punctuation that Chinese sets with no space after it, out of a styled run."""
    text, style = run
    if style == PLAIN or style.markdown:
        return (run,)
    loose = " \t\n\xa0\u3000" + ("" if style.code or style.script else "，。：；！？、")
    core = text.strip(loose)
    if not core.strip():
        return (Run(text),)
    if core == text:
        return (run,)
    start = len(text) - len(text.lstrip(loose))
    return (part for part in (Run(text[:start]), Run(core, style), Run(text[start + len(core) :])) if part.text)


def _emphasised(text: str, style: Style, before: str, after: str) -> str:
    if not (style.bold or style.italic or style.strike):
        return text
    stars = "*" * (2 * style.bold + style.italic)
    first, last = ("~", "~") if stars and style.strike else (text[0], text[-1])
    delimitable = "\n" not in text and not (style.strike and "~" in text)
    if delimitable and _flanks(first, before) and _flanks(last, after):
        tildes = "~~" * style.strike
        return f"{stars}{tildes}{text}{tildes}{stars}"
    # Where CommonMark would show the asterisks, tags say the same.
    for tag, wanted in (("del", style.strike), ("em", style.italic), ("strong", style.bold)):
        if wanted:
            text = f"<{tag}>{text}</{tag}>"
    return text


def _flanks(inside: str, outside: str) -> bool:
    if inside.isspace() or outside in ("*", "~", "_"):
        return False
    return inside.isalnum() or outside in ("", " ", "\n") or outside in ",.:;!?()，。：；！？、"
