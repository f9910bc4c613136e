"""Give each block the headings that it stands under."""

from docsluice.markup.inline import FOOTNOTE_MARK, plain_text
from docsluice.model import FURNITURE, Block

# A path is repeated on every block and chunk below it, so a paragraph styled as a heading is cut short there.
_MAX_TITLE_LENGTH = 200


def assign_sections(blocks: list[Block]) -> list[Block]:
    """Return the blocks with their paths. A heading's ends with its own title; each sheet and slide starts afresh."""
    placed = []
    levels: list[int] = []
    path: tuple[str, ...] = ()
    container = None
    for block in blocks:
        here = (block.locator.sheet, block.locator.slide)
        if here != container and block.kind not in FURNITURE:
            container, levels, path = here, [], ()
        if block.kind == "heading":
            level = block.level or 1
            levels = [*(outer for outer in levels if outer < level), level]
            title = " ".join(plain_text(FOOTNOTE_MARK.sub("", block.text)).split())[:_MAX_TITLE_LENGTH]
            title = title.rstrip(" :：-–—") or title  # as a title ends that runs in with its text
            path = (*path[: len(levels) - 1], title)
        placed.append(block if block.section_path == path else block.model_copy(update={"section_path": path}))
    return placed
