"""Headings in a Word file or a web page whose author used numbers, bold or larger type in place of styles."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping

from docsluice.conventions.appearance import Appearance
from docsluice.conventions.headings import assign_levels, find_headings
from docsluice.conventions.headings import tolerances as limit
from docsluice.conventions.headings.paragraph import Paragraph, Style
from docsluice.conventions.headings.wording import is_caption
from docsluice.markup.inline import plain_text
from docsluice.model import FURNITURE, Block

_BOLD = r"\*\*(?:[^*\\]|\\.)+\*\*|<strong>[^<]+</strong>"
# An automatic number stands before the bold.
_ALL_BOLD = re.compile(rf"(?:[^*\s]{{1,10}} ?)?\*?(?:(?:{_BOLD})\*?[\s、：]*)+")
_RUN_IN = re.compile(
    rf"(?P<title>(?:[^*\s]{{1,10}} ?)?(?:{_BOLD}))(?:(?<=[.:。：]\*\*)|[.:。：]| [-–—]|(?= [A-Z]))\s*(?=[^\s*])"
)
_EMPHASIS = re.compile(r"(?<!\\)\*+|</?(?:strong|em)>")
_MARKUP = re.compile(r"[\[<\\`&]")
_PAGE_AT_END = re.compile(r"\t\s*\d+$")


def typed_headings(
    blocks: list[Block], appearances: Mapping[int, Appearance], *, numbered_only: bool = False
) -> list[tuple[Block, ...]]:
    """Return what each block becomes: itself, a heading, or a clause's title and its text.

    `appearances` tells how blocks are set, by their `id`. Typed headings stand under the real ones.
    """
    body = _body(blocks, appearances)
    paragraphs = [_paragraph(block, appearances.get(id(block), body), body) for block in blocks]
    find_headings(paragraphs)
    headings = _sure_ones([found for found in paragraphs if found.is_heading], numbered_only)
    assign_levels(headings, len(blocks))
    typed = {heading.index: heading for heading in headings}
    parts: list[tuple[Block, ...]] = []
    outer_level = 0
    for index, block in enumerate(blocks):
        if block.kind == "heading":
            outer_level = block.level or 0
        heading = typed.get(index)
        parts.append(_as_heading(block, heading, outer_level + heading.level) if heading else (block,))
    return parts


def _body(blocks: list[Block], appearances: Mapping[int, Appearance]) -> Appearance:
    lengths: Counter[Appearance] = Counter()
    for block in blocks:
        if block.kind in ("paragraph", "list") and (appearance := appearances.get(id(block))):
            lengths[appearance] += len(block.text)
    commonest = max(lengths, key=lengths.__getitem__, default=Appearance())
    return Appearance(commonest.size)


def _paragraph(block: Block, appearance: Appearance, body: Appearance) -> Paragraph:
    is_text = block.kind in ("paragraph", "list", "quote")
    markdown = block.text if is_text else ""
    is_short = len(markdown) <= limit.MAX_DECLARED_TITLE
    is_bold = is_short and bool(_ALL_BOLD.fullmatch(markdown))
    text = _plain(markdown) if is_short else _EMPHASIS.sub("", markdown[: 2 * limit.MIN_CLAUSE])
    appearance = appearance._replace(bold=is_bold, italic=appearance.italic and markdown.endswith(("*", "</em>")))
    paragraph = Paragraph(text, appearance, body, lines=1 + text.count("\n"), is_table=block.table is not None)
    if block.kind not in ("paragraph", "list") or block.kind in FURNITURE or block.quote_depth:
        paragraph.refusal = "of another kind"
    elif not paragraph.number and block.level:
        paragraph.refusal = "in a list"
    elif _PAGE_AT_END.search(text[-9:]) or is_caption(text, paragraph.number) or markdown.startswith(("[", "**[")):
        paragraph.refusal = "an entry in a table of contents, a caption or a link"
    elif paragraph.number and not is_bold and (run_in := _RUN_IN.match(markdown)):
        paragraph.run_in = Paragraph(_plain(run_in["title"]), appearance._replace(bold=True), body)
    return paragraph


def _plain(markdown: str) -> str:
    return (plain_text(markdown) if _MARKUP.search(markdown) else _EMPHASIS.sub("", markdown)).strip()


def _sure_ones(headings: list[Paragraph], numbered_only: bool) -> list[Paragraph]:
    """Return the headings that cannot be something else.

    One or two bold lines are as likely a warning or a signature, and the speakers in a transcript come again and again.
    """
    names: defaultdict[Style, list[str]] = defaultdict(list)
    for heading in headings:
        if not heading.number and not heading.text.endswith((":", "：")):
            names[heading.style].append(heading.text)
    styles = {style for style, texts in names.items() if len(set(texts)) >= max(limit.MIN_IN_STYLE, len(texts) / 2)}

    def is_sure(heading: Paragraph) -> bool:
        if heading.number:
            return heading.style.bold or not numbered_only or (bool(heading.number.word) and not heading.text.isascii())
        is_in_style = heading.style in styles and not heading.text.endswith((":", "："))
        return not numbered_only and (
            heading.scale >= limit.LARGER or (is_in_style and heading.appearance != heading.body)
        )

    sure = list(filter(is_sure, headings))
    return sure if len(sure) > 1 or numbered_only else []


def _as_heading(block: Block, heading: Paragraph, level: int) -> tuple[Block, ...]:
    run_in = _RUN_IN.match(block.text) if heading.run_in else None
    title = _EMPHASIS.sub("", run_in[0] if run_in else block.text).strip()
    made = block.model_copy(update={"kind": "heading", "level": level, "text": title})
    if run_in is None:
        return (made,)
    return made, block.model_copy(update={"kind": "paragraph", "level": None, "text": block.text[run_in.end() :]})
