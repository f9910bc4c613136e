"""Charts, diagrams and writing that the file draws with paths."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from docsluice.geometry import Box, area, distance, enclosing_box, holds, in_one_column, intersection
from docsluice.layout import tolerances
from docsluice.layout.page import WHITE, Page, Picture, Region, Shape, Word
from docsluice.layout.trace import note
from docsluice.markup.scripts import UNSPACED

Mark = TypeVar("Mark", bound=Shape | Picture)

_MAX_OPEN_CLUSTERS = 60
_MAX_JUDGED = 200
_MAX_WRITINGS = 24  # with more, one figure holds them all
_FEWEST_MARKS = 3
_EDGE = 2  # points


def clusters(marks: Iterable[Mark], gap: float) -> list[tuple[Box, list[Mark]]]:
    """Group the marks that lie within `gap` of each other, in one sweep down the page."""
    closed: list[tuple[Box, list[Mark]]] = []
    reachable: list[tuple[Box, list[Mark]]] = []
    for mark in sorted(marks, key=lambda mark: mark.box.top):
        (left, top, right, bottom), members = mark.box, [mark]
        apart: list[tuple[Box, list[Mark]]] = []
        for cluster in reachable:
            box, others = cluster
            if box.bottom + gap <= mark.box.top:
                closed.append(cluster)
            elif box.left - gap < right and left < box.right + gap:
                left, top, right, bottom = (
                    min(left, box.left),
                    min(top, box.top),
                    max(right, box.right),
                    max(bottom, box.bottom),
                )
                members, others = (members, others) if len(members) > len(others) else (others, members)
                members += others
            else:
                apart.append(cluster)
        closed += apart[:-_MAX_OPEN_CLUSTERS]
        reachable = [*apart[-_MAX_OPEN_CLUSTERS:], (Box(left, top, right, bottom), members)]
    return closed + reachable


def words_on(box: Box, page: Page) -> list[Word]:
    left, top, right, bottom = box
    near = [
        word
        for word in page.words
        if word.top < bottom and word.bottom > top and word.left < right and word.right > left
    ]
    return [word for word in near if holds(box, word.x, word.y)]


def decorate(page: Page, box: Box, what: str) -> None:
    """Record that what is drawn in the box is left out on purpose."""
    note(box, "decoration: %s", what)
    page.decoration.append(box)


def is_like_writing(box: Box) -> bool:
    return box.height >= tolerances.LEGIBLE and box.width > max(2 * box.height, tolerances.ICON)


def outlined_writing(page: Page, figures: list[Box]) -> list[Box]:
    """Return the equations and words that are drawn as the outlines of their letters, outside the figures."""
    free = [box for box in page.outlines if not any(holds(figure, box.x, box.y) for figure in figures)]
    if not free:
        return []
    # Bars, dots and plain letters have few bends, and a large outline is a panel or an ornament.
    is_small = [
        shape
        for shape in page.shapes
        if shape.fill and not shape.stroked and max(shape.box.width, shape.box.height) < tolerances.ICON
    ]
    letters = {box for box in free if box.height < 2 * tolerances.ICON or is_like_writing(box)}
    page.decoration += [box for box in free if box not in letters]
    marks = [
        *(Shape(box, None, False, True) for box in free if box in letters),
        *(s for s in is_small if s.box not in letters),
    ]
    found = []
    for box, members in clusters(marks, tolerances.CLUSTER_GAP):
        if not (own := [shape.box for shape in members if shape.box in letters]):
            continue
        if _is_in_margin(box, page) and page.number > 1:
            decorate(page, box, "a logo in the margin")
        elif 2 * sum(bool(words_on(letter, page)) for letter in own[:_MAX_WRITINGS]) > len(own[:_MAX_WRITINGS]):
            decorate(page, box, "shapes behind text")
        elif not (is_like_writing(box) or (len(own) >= _FEWEST_MARKS and box.width > tolerances.CLUSTER_GAP)):
            decorate(page, box, "an icon")
        else:
            note(box, "a figure: %d shapes like letters", len(own))
            found.append(Box(box.left - _EDGE, box.top - _EDGE, box.right + _EDGE, box.bottom + _EDGE))
    return [enclosing_box(found)] if len(found) > _MAX_WRITINGS else found


def uncaptioned_drawings(page: Page) -> Iterator[Box]:
    """Yield the shapes that lie together, if several are bars, slices or arrows. Panels and rules are no figures."""
    shapes = [shape for shape in page.shapes if _shows(shape) and _is_inside(shape.box, page)]
    for region in filter(is_running_text, page.regions) if len(shapes) > 1 else ():
        left, top, right, bottom = region.box
        left, top, right, bottom = left - _EDGE, top - _EDGE, right + _EDGE, bottom + _EDGE
        shapes = [
            s for s in shapes if (box := s.box).top > bottom or box.bottom < top or box.left > right or box.right < left
        ]
    shortest, longest = tolerances.SMALLEST_DRAWING
    for box, members in clusters(shapes, tolerances.CLUSTER_GAP):
        if min(box.width, box.height) <= shortest or max(box.width, box.height) <= longest or _is_in_margin(box, page):
            continue
        if reason := _why_drawing(box, members, page):
            note(box, "a figure: %s", reason)
            yield _with_labels(box, Box(box.left - 40, box.top - 20, box.right + 40, box.bottom + 25), page)
        else:
            decorate(page, box, "panels or frames, with no bars, curves or arrows")


def _shows(shape: Shape) -> bool:
    return shape.stroked or shape.fill != WHITE


def _is_inside(box: Box, page: Page) -> bool:
    """Whether it keeps off the page's edges. What runs off them decorates the page."""
    return box.left > _EDGE and box.top > _EDGE and box.right < page.width - _EDGE and box.bottom < page.height - _EDGE


def _is_in_margin(box: Box, page: Page) -> bool:
    margin = tolerances.MARGIN * page.height + tolerances.ICON
    return box.bottom < margin or box.top > page.height - margin


def _why_drawing(box: Box, shapes: list[Shape], page: Page) -> str | None:
    words = words_on(box, page)
    items = sum(region.kind == "list" and distance(region.box, box) < 0 for region in page.regions)
    if items > 1 or sum(area(word.box) for word in words) > tolerances.PANEL_COVER * area(box):
        return None
    sized = [shape for shape in shapes if _length(shape.box) > tolerances.DOT][:_MAX_JUDGED]
    labelled = [shape.box for shape in sized if any(holds(shape.box, word.x, word.y) for word in words[:_MAX_JUDGED])]
    bare = [shape for shape in sized if shape.box not in labelled]
    # What spans the whole is a step of a gradient, and an empty frame is the field of a form.
    parts = [shape for shape in bare if shape.box.width < 0.9 * box.width and shape.box.height < 0.97 * box.height]
    solid = [
        shape
        for shape in parts
        if shape.fill not in (None, WHITE) and min(shape.box.width, shape.box.height) > 2 * _EDGE
    ]
    if len({*solid, *(shape for shape in parts if shape.curved)}) >= _FEWEST_MARKS:
        return "several bars, slices or curves"
    long = 2 * tolerances.ICON
    gridlines = sum(
        _length(ruling.box) > long and distance(ruling.box, box) < tolerances.ALIGNED for ruling in page.rulings
    )
    curves = [shape.box for shape in bare if shape.curved and not shape.fill and _length(shape.box) > long]
    # A rounded frame is as wide as its cluster, and a plotted line is not.
    if gridlines > 1 and any(curve.width < box.width - 2 * _EDGE for curve in curves):
        return "a curve between axes"
    return "lines between labelled boxes" if sum(_connects(shape.box, labelled) for shape in bare) > 1 else None


def _connects(line: Box, boxes: list[Box]) -> bool:
    """Whether a line runs between two boxes, as in a flow chart."""
    ends = [box for box in boxes if -_EDGE < distance(box, line) < tolerances.CLUSTER_GAP]
    return len(ends) == 2 and distance(ends[0], ends[1]) > 0.6 * _length(line)


def _length(box: Box) -> float:
    return max(box.width, box.height)


def captioned_drawing(caption: Region, page: Page) -> Box | None:
    """Return the shapes between a caption and the running text above it, or else below it."""
    left, top, right, bottom = caption.box
    texts = [region.box for region in page.regions if region is not caption and is_running_text(region)]
    column, margin = [box for box in texts if in_one_column(box, caption.box)], tolerances.MARGIN / 2 * page.height
    ceiling = max((box.bottom for box in column if box.bottom <= top), default=margin)
    floor = min((box.top for box in column if box.top >= bottom), default=page.height - margin)
    for upper, lower in ((ceiling, top), (bottom, floor)):
        beside = [box for box in texts if box.top < lower - _EDGE and box.bottom > upper + _EDGE]
        start = max((box.right for box in beside if box.right <= left), default=0)
        end = min((box.left for box in beside if box.left >= right), default=page.width)
        room = Box(start, upper - _EDGE, end, lower + _EDGE)
        inside = [shape.box for shape in page.shapes if _shows(shape) and intersection(shape.box, room) == shape.box]
        if len(inside) >= _FEWEST_MARKS:
            box = _with_labels(enclosing_box(inside), room, page)
            if distance(box, caption.box) < tolerances.CAPTION_REACH and box.height > tolerances.ICON:
                note(box, "a figure: shapes next to a caption")
                return box
    return None


def _with_labels(box: Box, room: Box, page: Page) -> Box:
    near = (region.box for region in page.regions if distance(region.box, box) < tolerances.LABEL_REACH)
    return enclosing_box([box, *(label for label in near if intersection(label, room) == label)])


def is_running_text(region: Region) -> bool:
    """Whether a region bounds a drawing: a table, a caption, or a paragraph with a long line of words."""
    return region.kind in ("table", "caption") or any(
        (len(line.text) > 35 and line.text[:35].count(" ") > 3 and sum(map(str.islower, line.text)) > 20)
        or len(UNSPACED.findall(line.text)) > 18
        for line in region.lines[1:2] and region.lines
    )
