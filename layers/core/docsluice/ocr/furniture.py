"""Running headers and footers on scanned pages, found by the PDF reader's rule."""

from collections.abc import Collection

from docsluice.geometry import Box
from docsluice.layout.document.furniture import mark_furniture
from docsluice.layout.drafts import Draft
from docsluice.layout.page import Font
from docsluice.markup.inline import plain_text
from docsluice.model import FURNITURE, Block, Page
from docsluice.ocr.layout.lines import ems
from docsluice.reading import Reading

_BODY, _TITLE = Font("", 10), Font("", 14, bold=True)
_LINE_EMS = 40


def with_furniture(reading: Reading, scanned: Collection[int]) -> list[Block]:
    """Pages are read one by one, so what repeats shows only once they are together."""
    numbers = set(scanned)
    pages = {page.number: page for page in reading.pages if page.number in numbers}
    drafts = {
        index: _draft(block, page)
        for index, block in enumerate(reading.blocks)
        if block.kind in ("paragraph", "heading", "table") and (page := pages.get(block.locator.page or 0))
    }
    mark_furniture(list(drafts.values()))
    kinds = {index: draft.kind for index, draft in drafts.items() if draft.kind in FURNITURE}
    return [
        block.model_copy(update={"kind": kinds[index], "level": None}) if index in kinds else block
        for index, block in enumerate(reading.blocks)
    ]


def _draft(block: Block, page: Page) -> Draft:
    left, top, right, bottom = block.locator.bbox or (0, 0, page.width, page.height)
    plain = plain_text(block.text)
    return Draft(
        "table" if block.table else "paragraph",
        block.text,
        block.locator,
        Box(left / page.width, top / page.height, right / page.width, bottom / page.height),
        plain=plain,
        font=_TITLE if block.kind == "heading" else _BODY,
        lines=1 + int(ems(plain) // _LINE_EMS),
    )
