"""Text as recognition services write it: plain, but with LaTeX, a few tags, and often a fence around it all."""

import re
from collections.abc import Iterator

from docsluice.conventions.lists import BULLET
from docsluice.markup.runs import MARKDOWN, PLAIN, Run, render_runs
from docsluice.model import Block, Locator
from docsluice.readers.markdown import markdown_reading
from docsluice.reading import Reading
from docsluice.settings import Settings

_STYLES = {
    "b": PLAIN._replace(bold=True),
    "i": PLAIN._replace(italic=True),
    "sup": PLAIN._replace(script="sup"),
    "sub": PLAIN._replace(script="sub"),
}
_MARKED = re.compile(
    r"""
      <(?P<tag>b|i|sup|sub)>(?P<styled>[^<]*)</(?P=tag)>
    | (?P<break><br\ ?/?>)
    | (?P<maths>\$\$?(?=[^$`\n]{0,999}?(?:\\[A-Za-z]|[_^]))[^$`\n]{1,999}\$\$?)(?!\d)   # not "$5 to $6"
    """,
    re.VERBOSE,
)
# LaTeX ignores a space in these places, and with one Markdown sees no link or tag.
_MARKDOWN_IN_MATHS = re.compile(r"(?<=\])(?=\()|(?<=<)(?=[A-Za-z/!?])")
_WRAPPER = re.compile(r"(`{3,})(?:markdown|md|html|text|plaintext|txt)?[ \t]*\n(.*?)(?:\n?\1)?", re.DOTALL | re.I)
_DISPLAY_MATHS = re.compile(r"\$\$(.+)\$\$|\$(.+)\$|\\\[(.+)\\\]", re.DOTALL)
_BULLET = re.compile(rf"{BULLET}\s*+(?!{BULLET}|$)")
_DEFINITION = re.compile(r"^( {0,3})(?=\[[^\]^\n][^\]\n]{0,999}\]:)", re.MULTILINE)
_OPENING_RULE = re.compile(r"\A\s*---[ \t]*(?=\r?\n)")
_TYPED_NUMBER = re.compile(r"[\s>]*(\d{1,9})[.)]\s")
_COUNTED_NUMBER = re.compile(r"\d+(?=[.)] )")


def recognised_reading(markdown: str, settings: Settings) -> Reading:
    """Read a provider's Markdown. It copies a page, so nothing in it is front matter or a link's definition."""
    markdown = _DEFINITION.sub(r"\1\\", _OPENING_RULE.sub("***", markdown))
    reading, lines = markdown_reading(markdown, settings, origin="PROVIDER_MARKDOWN"), re.split(r"\r\n?|\n", markdown)
    reading.blocks = [_numbered_as_typed(block, lines) for block in reading.blocks]
    return reading


def read_markup(markup: str, reading: Reading, settings: Settings) -> list[Block]:
    """Read a piece of Markdown or HTML as blocks that have no place yet. `reading` takes its pictures."""
    if not markup:
        return []
    part = recognised_reading(markup, settings)
    reading.assets |= part.assets
    reading.asset_bytes |= part.asset_bytes
    return [_unplaced(block) for block in part.blocks]


def without_bullet(text: str) -> str | None:
    """Return a list item's words, or None if the text starts with no bullet."""
    bullet = _BULLET.match(text)
    return text[bullet.end() :] if bullet else None


def inline_markdown(text: str) -> str:
    return render_runs(_runs(text))


def unfenced(text: str) -> str:
    """Take off a code fence that wraps the whole text. A reply that was cut off has only the opening one."""
    text = text.strip()
    wrapper = _WRAPPER.fullmatch(text)
    # With no language, the fence may open the first of several real code blocks.
    if not wrapper or (wrapper[1] in wrapper[2] and text.partition("\n")[0].strip() == wrapper[1]):
        return text
    return wrapper[2].strip()


def bare_latex(text: str) -> str | None:
    """Return the formula if the text is one formula in its delimiters and nothing else."""
    match = _DISPLAY_MATHS.fullmatch(text.strip())
    latex = match and next(filter(None, match.groups())).strip()
    return latex if latex and "$" not in latex.replace("\\$", "") else None


def _numbered_as_typed(block: Block, lines: list[str]) -> Block:
    """Give an item the number that it was typed with. Markdown would turn clauses 3, 5, 8 into 3, 4, 5."""
    span = block.locator.span
    typed = block.kind == "list" and span and _TYPED_NUMBER.match(lines[span.start_line - 1])
    if typed and (counted := _COUNTED_NUMBER.match(block.text)):
        return block.model_copy(update={"text": typed[1] + block.text[counted.end() :]})
    return block


def _unplaced(block: Block) -> Block:
    """Drop the spans, which point into the provider's reply and not into the user's file."""
    table = block.table and block.table.model_copy(update={"row_spans": None})
    return block.model_copy(update={"locator": Locator(), "table": table})


def _runs(text: str) -> Iterator[Run]:
    position = 0
    for match in _MARKED.finditer(text):
        yield Run(text[position : match.start()])
        position = match.end()
        if match["tag"]:
            yield Run(match["styled"], _STYLES[match["tag"]])
        elif match["maths"]:
            yield Run(_MARKDOWN_IN_MATHS.sub(" ", match["maths"]), MARKDOWN)
        else:
            yield Run("\n")
    yield Run(text[position:])
