"""Turn links to the provider's pictures into links to our copies of them."""

import re
from collections.abc import Mapping

from docsluice.detection import signed_format
from docsluice.markup.inline import asset_image, linked_assets
from docsluice.model import Block, Locator
from docsluice.readers.docmind.links import PICTURE
from docsluice.reading import Reading


def keep_figure(data: bytes, reading: Reading) -> str:
    return reading.add_asset(data, f"image/{signed_format(data)}")


def link_figures(reading: Reading, copies: Mapping[str, bytes]) -> None:
    linked = (block if block.kind == "code" else _linked(block, copies, reading) for block in reading.blocks)
    reading.blocks = [block for block in linked if block.table or block.text.strip()]


def _linked(block: Block, copies: Mapping[str, bytes], reading: Reading) -> Block:
    def to_asset(picture: re.Match[str]) -> str:
        if data := copies.get(picture["markdown"]):
            return asset_image("", keep_figure(data, reading))  # its alt text is only a file name
        _warn_missing(block.locator, reading)
        return ""

    if table := block.table:
        rows = tuple(tuple(PICTURE.sub(to_asset, cell).strip() for cell in row) for row in table.rows)
        return block.model_copy(update={"table": table.model_copy(update={"rows": rows})})
    if not PICTURE.search(block.text):
        return block
    text = PICTURE.sub(to_asset, block.text).strip()
    if block.kind != "figure" and not (block.kind == "paragraph" and PICTURE.fullmatch(block.text)):
        return block.model_copy(update={"text": text})
    asset_id = next(iter(linked_assets(text)), None)
    return block.model_copy(update={"kind": "figure" if asset_id else "paragraph", "text": text, "asset_id": asset_id})


def _warn_missing(locator: Locator, reading: Reading) -> None:
    message = "A picture was not copied: its link had expired, or its host is not in DOCSLUICE_DOCMIND_FILE_HOSTS."
    reading.warn("image_missing", message, locator)
