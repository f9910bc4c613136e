"""A place in a source, as flat values for a search index or as words for a person."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from docsluice.geometry import Box, enclosing_box

if TYPE_CHECKING:  # `search` cites stored JSON, and does not wait for pydantic
    from docsluice.model import Block, Locator

    Locators = Sequence[Locator | Mapping[str, Any]]

_OUR_NAMES = frozenset(
    {"source", "document_id", "parent_id", "embed_hash", "section", "place"}
    | {"part", "page", "last_page", "slide", "chapter", "sheet", "cell_range", "line", "last_line"}
)


def block_boxes(block: "Block") -> dict[int, Box]:
    """Return a block's box by page. A table that runs over pages has one on each."""
    table, locator = block.table, block.locator
    cells: defaultdict[int, list[Box]] = defaultdict(list)
    if table and table.row_pages and table.cell_boxes and len(set(table.row_pages)) > 1:
        for page, row in zip(table.row_pages, table.cell_boxes, strict=True):
            cells[page] += filter(None, row)
    own = {locator.page: locator.bbox} if locator.page and locator.bbox else {}
    return own | {page: enclosing_box(boxes) for page, boxes in cells.items() if boxes}


def flat_place(locators: "Locators") -> dict[str, str | int]:
    """Return `part`, `page`, `last_page`, `slide`, `chapter`, `sheet`, `cell_range`, `line` and `last_line`."""
    found: defaultdict[str, list[Any]] = defaultdict(list)
    for name, value in (field for locator in locators for field in dict(locator).items() if field[1]):
        found[name].append(value)
    spans = [dict(span) for span in found["span"]]
    place = {
        "part": next(iter(found["part"]), None),
        "page": min(found["page"], default=None),
        "last_page": max(found["page"], default=None),
        "slide": next(iter(found["slide"]), None),
        "chapter": next(iter(found["chapter"]), None),
        "sheet": next(iter(found["sheet"]), None),
        "cell_range": ",".join(found["cell_range"]),
        "line": min((span["start_line"] for span in spans), default=None),
        "last_line": max((span["end_line"] for span in spans), default=None),
    }
    return {name: value for name, value in place.items() if value}


def beside(ours: Mapping[str, Any], metadata: Mapping[str, Any]) -> dict[str, Any]:
    """Return our fields and a chunk's metadata as one. A name that is also ours gets `custom_` before it."""
    return {**ours, **{f"custom_{name}" if name in _OUR_NAMES else name: value for name, value in metadata.items()}}


def describe_place(locators: "Locators") -> str:
    """Say where something stands: "pages 3-4", "slide 2", "Costs!A1:C9", "line 12" or "terms.pdf, page 2"."""
    place = flat_place(locators)
    return ", ".join(filter(None, [str(place.get("part", "")), str(place.get("chapter", "")), _within_file(place)]))


def _within_file(place: Mapping[str, str | int]) -> str:
    if "slide" in place:
        return f"slide {place['slide']}"
    if cells := "!".join(str(place[name]) for name in ("sheet", "cell_range") if name in place):
        return cells
    for unit in ("page", "line"):
        if unit in place:
            first, last = place[unit], place[f"last_{unit}"]
            return f"{unit} {first}" if first == last else f"{unit}s {first}-{last}"
    return ""
