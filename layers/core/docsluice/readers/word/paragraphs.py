"""A paragraph's gathered content, as blocks."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from docsluice.markup.inline import escape
from docsluice.markup.runs import Run, render_runs
from docsluice.model import Block, Kind, Locator
from docsluice.readers.word.inline import Inset, ParagraphContent


def paragraph_blocks(
    content: ParagraphContent, kind: Kind, level: int | None, label: str, plain: bool
) -> Iterator[Block]:
    """Yield a paragraph's blocks.

    With `plain`, as in a heading or a header cell, bold that covers it all is dropped.
    """
    locator = content.locator or content.story.pages.locator
    for stretch in _stretches(content, kind, label):
        if isinstance(stretch, Block):
            yield stretch
        elif block := _text_block(stretch, kind, level, label, plain, locator):
            yield block
            if kind in ("heading", "list"):  # the text after a displayed equation is no new item
                kind, level, label = "paragraph", None, ""


def joined_code(blocks: Iterable[Block]) -> Iterator[Block]:
    """Yield the blocks with each listing as one. Word has a paragraph for each of its lines."""
    for is_code, group in groupby(blocks, key=lambda block: block.kind == "code"):
        if not is_code:
            yield from group
            continue
        lines = list(group)
        if text := "\n".join(line.text for line in lines).strip("\n").rstrip():
            yield lines[0].model_copy(update={"text": text})


def _stretches(content: ParagraphContent, kind: Kind, label: str) -> Iterator[list[Run] | Block]:
    """Cut the text where a picture or an equation stands by itself."""
    has_text = content.has_insets and any(isinstance(piece, Run) and piece.text.strip() for piece in content.pieces)
    runs: list[Run] = []
    pictures: list[Block] = []
    for piece in content.pieces:
        if isinstance(piece, Run):
            runs.append(piece)
        elif kind == "heading" and piece.block.kind == "figure":  # or it would be in every section path
            pictures.append(_alone(piece))
        elif piece.inline and (has_text or label):
            runs.append(piece.inline)
        else:
            yield runs
            yield _alone(piece)
            runs = []
    yield runs
    yield from pictures


def _alone(inset: Inset) -> Block:
    if inset.inline and inset.inline.style.link:
        return inset.block.model_copy(update={"text": render_runs([inset.inline])})
    return inset.block


def _text_block(
    runs: list[Run], kind: Kind, level: int | None, label: str, plain: bool, locator: Locator
) -> Block | None:
    styles = [style for text, style in runs if not text.isspace()]
    if kind == "code" or (kind == "paragraph" and styles and all(style.code for style in styles)):
        if not any(style.markdown or style.link or style.script for style in styles):
            return Block(kind="code", text=label + "".join(run.text for run in runs), locator=locator)
        kind = "paragraph"
    if plain and (kind == "heading" or all(style.bold or style.markdown for style in styles)):
        runs = [Run(text, style._replace(bold=False)) if style.bold else Run(text, style) for text, style in runs]
    text = render_runs(runs)
    if label:
        text = (escape(label) + text).rstrip()
    return Block(kind=kind, text=text, level=level, locator=locator) if text else None
