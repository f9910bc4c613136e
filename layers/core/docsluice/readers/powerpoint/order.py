"""The order in which a person reads a slide: down the page, and where there are columns, down each in turn."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from docsluice.model import Block, Box, enclosing_box
from docsluice.readers.office.xml import A, Element, integer

_ACROSS, _DOWN = 0, 1
# Text boxes are drawn larger than their text, and often overlap a little.
_SLACK_SHARE = 0.2
_MAX_SLACK = 14.0
_MAX_LABEL_LENGTH = 30
_DEFAULT_FONT_SIZE = 1800  # hundredths of a point
# Past these a slide is a drawing with no order to find, and looking for one would be slow.
_MAX_ITEMS = 500
_MAX_CUTS = 24


@dataclass(eq=False)
class Item:
    """A shape with its blocks, or a group with its members."""

    box: Box
    blocks: list[Block]
    shape: Element | None = None
    """Set if it is no placeholder."""
    members: list["Item"] = field(default_factory=list)

    @property
    def font_size(self) -> int:
        """The largest that the shape sets."""
        runs = () if self.shape is None else self.shape.iter(f"{A}rPr", f"{A}defRPr")
        return max((integer(properties.get("sz")) for properties in runs), default=0) or _DEFAULT_FONT_SIZE


def group_of(members: list[Item]) -> Item:
    return Item(_around(members), [], members=members)


def reading_order(items: list[Item]) -> Iterator[Item]:
    """Yield the shapes in order. A group's members stay together unless other shapes lie among them."""
    waiting = [(items, 0)]
    while waiting:
        part, cuts = waiting.pop()
        if len(part) != 1:
            is_drawing = cuts > _MAX_CUTS or len(part) > _MAX_ITEMS
            pieces = [[item] for item in sorted(part, key=_top_left)] if is_drawing else _cut(part)
            waiting += ((piece, cuts + 1) for piece in reversed(pieces))
        elif part[0].members:
            waiting.append((part[0].members, 0))
        else:
            yield part[0]


def _cut(items: list[Item]) -> list[list[Item]]:
    if len(sections := _sections(items)) != 1:
        return sections
    columns = _split(items, _ACROSS)
    if len(columns) > 1:
        return _with_labels_in_rows(columns)
    # Something overlaps the rest: a group, or else a backdrop.
    if any(item.members for item in items):
        return [[member for item in items for member in item.members or [item]]]
    largest = max(items, key=lambda item: _length(item.box, _ACROSS) * _length(item.box, _DOWN))
    first = largest if _is_picture(largest) else min(items, key=_top_left)
    return [[first], [item for item in items if item is not first]]


def _sections(items: list[Item]) -> list[list[Item]]:
    """Cut across the page, except where the same columns go on below the cut."""
    sections: list[list[Item]] = []
    for band in _split(items, _DOWN):
        if sections and _continues(sections[-1], band):
            sections[-1] += band
        else:
            sections.append(band)
    return sections


def _continues(section: list[Item], band: list[Item]) -> bool:
    columns = _split(section, _ACROSS)
    if len(columns) < 2:
        return False
    count = len(_split(section + band, _ACROSS))
    if count < len(columns):
        # An icon and a heading may share the text below them; a row of like cards shares nothing.
        widths = [_length(_around(column), _ACROSS) for column in columns]
        return count > 1 and max(widths) > 2 * min(widths)
    return count == len(columns) or len(band) > 1


def _with_labels_in_rows(columns: list[list[Item]]) -> list[list[Item]]:
    """Numbers, icons and labels down the left of an agenda or a form are no column: each goes with its own row."""
    parts: list[list[Item]] = []
    waiting = columns[::-1]
    while waiting:
        column = waiting.pop()
        if not (waiting and _are_labels(column, waiting[-1])):
            parts.append(column)
            continue
        labels = _split(column, _DOWN)
        rows = [list(label) for label in labels]
        tops = [_around(label)[1] for label in labels]
        for item in waiting.pop():
            rows[max(bisect_right(tops, _span(item, _DOWN)[1]) - 1, 0)].append(item)
        parts += rows
    return parts


def _are_labels(column: list[Item], neighbour: list[Item]) -> bool:
    count = len(_split(column, _DOWN))
    if count < 2 or len(_split(neighbour, _DOWN)) < count or any(item.members for item in column):
        return False
    if all(item.blocks[-1].text.rstrip("*").endswith((":", "：")) for item in column):
        return True
    is_narrow = 2 * _length(_around(column), _ACROSS) <= _length(_around(neighbour), _ACROSS)
    return is_narrow and all(_is_picture(item) or _is_short(item) for item in column)


def _split(items: list[Item], axis: int) -> list[list[Item]]:
    """Divide the items at each gap that runs clear through them."""
    parts: list[list[Item]] = []
    reach = float("-inf")
    for (start, end), item in sorted(((_span(item, axis), item) for item in items), key=lambda pair: pair[0][0]):
        if start > reach:
            parts.append([])
        parts[-1].append(item)
        reach = max(reach, end)
    return parts


def _span(item: Item, axis: int) -> tuple[float, float]:
    start, end = item.box[axis], item.box[axis + 2]
    slack = min((end - start) * _SLACK_SHARE, _MAX_SLACK)
    return start + slack, end - slack


def _around(items: Iterable[Item]) -> Box:
    return enclosing_box(item.box for item in items)


def _length(box: Box, axis: int) -> float:
    return box[axis + 2] - box[axis]


def _top_left(item: Item) -> tuple[float, float]:
    return item.box[1], item.box[0]


def _is_picture(item: Item) -> bool:
    return item.blocks[0].kind == "figure"


def _is_short(item: Item) -> bool:
    return len(item.blocks) == 1 and item.blocks[0].table is None and len(item.blocks[0].text) <= _MAX_LABEL_LENGTH
