"""Charts and diagrams that the file draws with paths."""

from collections.abc import Iterator

from docsluice.geometry import Box, area, distance, enclosing_box, holds, in_one_column, intersection
from docsluice.layout.page import WHITE, Page, Region, Shape
from docsluice.markup.scripts import UNSPACED

# In points.
CAPTION_REACH = 50
MIN_SIDE = 24  # anything smaller is an icon or a rule
_NEAR = 12
_MIN_DRAWING = (32, 96)  # its shorter and its longer side
_MIN_MARK = 4
_BULLET = 7

_MAX_CLUSTERS = 60
_MAX_JUDGED = 200
_MIN_MARKS = 3


def uncaptioned_drawings(page: Page) -> Iterator[Box]:
    """Shapes that lie together, several of them bars, slices or arrows. Panels, rules and logos are no figures."""
    shapes = [shape for shape in page.shapes if (shape.stroked or shape.fill != WHITE) and _is_inside(shape.box, page)]
    walls = [region.box for region in page.regions if _is_running_text(region)] if len(shapes) > 1 else []
    for left, top, right, bottom in walls:
        shapes = [
            s
            for s in shapes
            if s.box[1] > bottom + 2 or s.box[3] < top - 2 or s.box[0] > right + 2 or s.box[2] < left - 2
        ]
    if len(shapes) < 2:
        return
    for box, members in _clusters(shapes):
        short, long = sorted((box[2] - box[0], box[3] - box[1]))
        is_in_margin = box[3] < 0.13 * page.height or box[1] > 0.87 * page.height
        if short > _MIN_DRAWING[0] and long > _MIN_DRAWING[1] and not is_in_margin and _shows(box, members, page):
            yield _with_labels(box, Box(box[0] - 40, box[1] - 20, box[2] + 40, box[3] + 25), page)


def _is_inside(box: Box, page: Page) -> bool:
    """What runs off the page's edge decorates it."""
    return box[0] > 2 and box[1] > 2 and box[2] < page.width - 2 and box[3] < page.height - 2


def _clusters(shapes: list[Shape]) -> list[tuple[Box, list[Shape]]]:
    clusters: list[tuple[Box, list[Shape]]] = []
    for shape in shapes:
        box, members, apart = shape.box, [shape], []
        for other_box, others in clusters:
            if distance(other_box, shape.box) < _NEAR:
                box = enclosing_box([box, other_box])
                members, others = (members, others) if len(members) > len(others) else (others, members)
                members += others
            else:
                apart.append((other_box, others))
        clusters = [*apart[-_MAX_CLUSTERS:], (box, members)]
    return clusters


def _shows(box: Box, shapes: list[Shape], page: Page) -> bool:
    words = [word for word in page.words if holds(box, word.x, word.y)]
    items = sum(region.kind == "list" and distance(region.box, box) < 0 for region in page.regions)
    if items > 1 or sum(area(word.box) for word in words) > 0.25 * area(box):
        return False
    sized = [shape for shape in shapes if max(_sides(shape.box)) > _BULLET][:_MAX_JUDGED]
    labelled = [shape.box for shape in sized if any(holds(shape.box, word.x, word.y) for word in words[:_MAX_JUDGED])]
    bare = [shape for shape in sized if shape.box not in labelled]
    width, height = _sides(box)
    # What spans the whole is a step of a gradient, and an empty frame is the field of a form.
    parts = [s for s in bare if _sides(s.box)[0] < 0.9 * width and _sides(s.box)[1] < 0.97 * height]
    marks = sum(s.curved or (s.fill not in (None, WHITE) and min(_sides(s.box)) > _MIN_MARK) for s in parts)
    gridlines = sum(max(_sides(rule.box)) > 2 * MIN_SIDE and distance(rule.box, box) < 1 for rule in page.rulings)
    curves = [s.box for s in bare if s.curved and not s.fill and max(_sides(s.box)) > 2 * MIN_SIDE]
    # A rounded frame is as wide as its cluster, and a plotted line is not.
    is_plot = gridlines > 1 and any(_sides(curve)[0] < width - _MIN_MARK for curve in curves)
    return marks >= _MIN_MARKS or is_plot or sum(_connects(shape.box, labelled) for shape in bare) > 1


def _connects(line: Box, boxes: list[Box]) -> bool:
    """Whether a line runs between two boxes, as in a flow chart."""
    ends = [box for box in boxes if -2 < distance(box, line) < _NEAR]
    return len(ends) == 2 and distance(ends[0], ends[1]) > 0.6 * max(_sides(line))


def _sides(box: Box) -> tuple[float, float]:
    return box[2] - box[0], box[3] - box[1]


def captioned_drawing(caption: Region, page: Page) -> Box | None:
    """The shapes between a caption and the running text above it, or else below it."""
    left, top, right, bottom = caption.box
    walls = [
        r.box for r in page.regions if r is not caption and _is_running_text(r) and in_one_column(r.box, caption.box)
    ]
    ceiling = max((wall[3] for wall in walls if wall[3] <= top), default=0.06 * page.height)
    floor = min((wall[1] for wall in walls if wall[1] >= bottom), default=0.94 * page.height)
    drawings = []
    for upper, lower in ((ceiling - 2, top + 2), (bottom - 2, floor + 2)):
        beside = [r.box for r in page.regions if _is_running_text(r) and r.box[1] < lower - 4 and r.box[3] > upper + 4]
        start = max((box[2] for box in beside if box[2] <= left), default=0)
        end = min((box[0] for box in beside if box[0] >= right), default=page.width)
        drawn = [shape.box for shape in page.shapes if shape.stroked or shape.fill != WHITE]
        inside = [box for box in drawn if upper <= box[1] and box[3] <= lower and start <= box[0] and box[2] <= end]
        if len(inside) >= 3:
            drawings.append(_with_labels(enclosing_box(inside), Box(start, upper, end, lower), page))
    near = [box for box in drawings if distance(box, caption.box) < CAPTION_REACH and box[3] - box[1] > MIN_SIDE]
    return near[0] if near else None


def _with_labels(box: Box, room: Box, page: Page) -> Box:
    labels = [r.box for r in page.regions if distance(r.box, box) < 15 and intersection(r.box, room) == r.box]
    return enclosing_box([box, *labels])


def _is_running_text(region: Region) -> bool:
    return region.kind in ("table", "caption") or any(
        (len(line.text) > 35 and line.text[:35].count(" ") > 3 and sum(map(str.islower, line.text)) > 20)
        or len(UNSPACED.findall(line.text)) > 18
        for line in region.lines[1:2] and region.lines
    )
