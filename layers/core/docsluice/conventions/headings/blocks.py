"""Headings in a Word file or a web page whose author used numbers, bold or larger type in place of styles."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import islice

from docsluice.conventions.appearance import Appearance
from docsluice.conventions.headings import assign_levels, find_headings
from docsluice.conventions.headings import tolerances as limit
from docsluice.conventions.headings.paragraph import Paragraph, Style
from docsluice.conventions.numbering import section_number
from docsluice.markup.inline import plain_text
from docsluice.model import Block

_MAX_NUMBER_LENGTH = 14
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
    blocks: list[Block], appearances: Mapping[int, Appearance], *, always_numbered: bool = False
) -> list[tuple[Block, ...]]:
    """Return what each block becomes: itself, a heading, or a clause's title and its text.

    `appearances` tells how blocks are set, by their `id`. Typed headings stand under the real ones. An author who
    mostly used real ones meant the rest to be text, though with `always_numbered` a numbered title still counts.
    """
    body = _body(blocks, appearances)
    real = sum(block.kind == "heading" and bool(block.level) for block in blocks)  # a Word title's level is 0
    too_few = limit.TYPED_PER_REAL * real if real > 1 else 1
    found = (block.text for block in blocks if _may_be_heading(block, appearances.get(id(block), body), body))
    candidates = list(islice(found, int(too_few) + 1))
    if len(candidates) <= too_few and not (
        always_numbered and any(section_number(text.replace("**", "")) for text in candidates)
    ):
        return [(block,) for block in blocks]  # as most files are, which need not wait for the rest
    paragraphs = [_paragraph(block, appearances.get(id(block), body), body) for block in blocks]
    find_headings(paragraphs)
    headings = _sure_ones([paragraph for paragraph in paragraphs if paragraph.is_heading])
    if len(headings) < 2 or (real > 1 and len(headings) <= limit.TYPED_PER_REAL * real):
        headings = [heading for heading in headings if always_numbered and _is_plainly_numbered(heading)]
    assign_levels(headings, len(blocks))
    typed = {heading.index for heading in headings}
    parts: list[tuple[Block, ...]] = []
    outer_level, is_centred_capitals = 0, False
    path: list[int] = []  # the typed headings' own levels, since the last real one
    for block, paragraph in zip(blocks, paragraphs, strict=True):
        if block.kind == "heading":
            outer_level, path = block.level or 0, []
            is_centred_capitals = (
                bool(paragraph.appearance.centred) and block.text.isupper() and not section_number(block.text)
            )
        if paragraph.index not in typed:
            parts.append((block,))
            continue
        if (
            is_centred_capitals
            and outer_level
            and paragraph.style.centred
            and paragraph.style.capitals
            and not paragraph.number
        ):
            outer_level, is_centred_capitals, path = outer_level - 1, False, []  # it is set as the real one is
        path = [*(level for level in path if level < paragraph.level), paragraph.level]
        parts.append(_as_heading(block, paragraph, outer_level + len(path)))
    return parts


def _may_be_heading(block: Block, appearance: Appearance, body: Appearance) -> bool:
    """Return whether it starts in bold, or is short and either numbered or set apart."""
    text = block.text
    if block.kind not in ("paragraph", "list"):
        return False
    if "**" in text[:_MAX_NUMBER_LENGTH] or text.startswith("<strong>"):
        return bool(_ALL_BOLD.fullmatch(text) or (_RUN_IN.match(text) and section_number(text.replace("**", ""))))
    if len(text) > limit.MAX_DECLARED_TITLE:
        return False
    return appearance != body or (not text.endswith((".", "。")) and section_number(text) is not None)


def _is_plainly_numbered(heading: Paragraph) -> bool:
    number = heading.number
    return (
        number is not None
        and not heading.run_in
        and (heading.style.bold or (bool(number.word) and not number.text.isascii()))
    )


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
    if appearance.italic or appearance.bold != is_bold:
        appearance = appearance._replace(bold=is_bold, italic=appearance.italic and markdown.endswith(("*", "</em>")))
    paragraph = Paragraph(text, appearance, body, lines=1 + text.count("\n"), is_table=block.table is not None)
    if block.kind not in ("paragraph", "list") or block.quote_depth:
        paragraph.refusal = "of another kind"
    elif not paragraph.number and block.level:
        paragraph.refusal = "in a list"
    elif _PAGE_AT_END.search(text[-9:]) or markdown.startswith(("[", "**[")):
        paragraph.refusal = "an entry in a table of contents, or a link"
    elif paragraph.number and not is_bold and (run_in := _RUN_IN.match(markdown)):
        paragraph.run_in = Paragraph(_plain(run_in["title"]), appearance._replace(bold=True), body)
    return paragraph


def _plain(markdown: str) -> str:
    return (plain_text(markdown) if _MARKUP.search(markdown) else _EMPHASIS.sub("", markdown)).strip()


def _sure_ones(headings: list[Paragraph]) -> list[Paragraph]:
    """Return the headings that cannot be something else.

    One or two bold lines are as likely a warning or a signature, and the speakers in a transcript come again and again.
    """
    names: defaultdict[Style, list[str]] = defaultdict(list)
    for heading in headings:
        if not heading.number and not heading.text.endswith((":", "：")):
            names[heading.style].append(heading.text)
    styles = {style for style, texts in names.items() if len(set(texts)) >= max(limit.MIN_IN_STYLE, len(texts) / 2)}

    return [
        heading
        for heading in headings
        if heading.number
        or heading.scale >= limit.LARGER
        or (heading.style in styles and heading.appearance != heading.body and not heading.text.endswith((":", "：")))
    ]


def _as_heading(block: Block, heading: Paragraph, level: int) -> tuple[Block, ...]:
    """Return the heading, and the clause's text if the block holds both."""
    if heading.has_no_title:
        title, text = heading.split_number(block.text) or ("", "")
    elif heading.run_in and (run_in := _RUN_IN.match(block.text)):
        title, text = run_in[0], block.text[run_in.end() :]
    else:
        title, text = block.text, ""
    if not title:
        return (block,)
    made = block.model_copy(update={"kind": "heading", "level": level, "text": _EMPHASIS.sub("", title).strip()})
    return (made, block.model_copy(update={"kind": "paragraph", "level": None, "text": text})) if text else (made,)
