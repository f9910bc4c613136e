"""Figures and their captions: pictures, and drawings."""

from docsluice.conventions.captions import CAPTION, is_caption
from docsluice.geometry import Box, area, distance, enclosing_box, holds, in_one_column, intersection
from docsluice.layout.page import Page, Region, region_of_lines
from docsluice.layout.steps.drawings import CAPTION_REACH, MIN_SIDE, captioned_drawing, uncaptioned_drawings
from docsluice.layout.text import line_of, rows_of

_MAX_PIECES = 500
_MAX_CHARACTERS_OVER = 300  # with more text on it, a picture is a backdrop, or the scan under a text layer
_MAX_CAPTION_LINES = 12


def place_figures(page: Page) -> None:
    figures = [figure for figure in _pictures(page) if not _is_backdrop(figure.box, page)]
    for region in page.regions:
        if region.is_open and len(region.lines) <= _MAX_CAPTION_LINES and CAPTION.match(region.lines[0].text):
            region.kind = "caption"
    captions = [r for r in page.regions if r.kind == "caption" and not is_caption(r.lines[0].text, of="table")]
    for caption in captions:
        if not any(distance(figure.box, caption.box) < CAPTION_REACH for figure in figures) and (
            box := captioned_drawing(caption, page)
        ):
            figures = _with_drawing(figures, box)
    for box in uncaptioned_drawings(page):
        if not any(area(intersection(figure.box, box)) > area(box) / 2 for figure in figures):
            figures = _with_drawing(figures, box)
    if page.garbled:  # what cannot be read as text can still be seen
        figures.append(Region("figure", page.garbled))
    for figure in figures:
        figure.box = intersection(figure.box, Box(0, 0, page.width, page.height))
    for figure in sorted(
        (figure for figure in figures if area(figure.box)), key=lambda figure: (figure.box[1] // 20, figure.box[0])
    ):
        if figure.box != page.garbled and area(figure.box) < 0.6 * page.width * page.height:
            _gather_labels(figure, page)
        page.regions.insert(_place(figure.box, captions, page.regions), figure)


def _with_drawing(figures: list[Region], box: Box) -> list[Region]:
    """The pictures in a drawing are part of it."""
    apart = [figure for figure in figures if area(intersection(figure.box, box)) < area(figure.box) / 2]
    return [*apart, Region("figure", box)]


def _pictures(page: Page) -> list[Region]:
    """Images that touch are one picture cut into strips or layers."""
    figures: list[Region] = []
    if len(page.pictures) > _MAX_PIECES:
        return [Region("figure", enclosing_box(picture.box for picture in page.pictures))]
    for picture in page.pictures:
        if area(picture.box) > 0.9 * page.width * page.height and _is_backdrop(picture.box, page):
            continue
        if _is_shadow(picture.box, page):
            continue
        touching = [figure.box for figure in figures if distance(figure.box, picture.box) < 1.5]
        figures = [figure for figure in figures if figure.box not in touching]
        figures.append(Region("figure", enclosing_box([picture.box, *touching]), picture=None if touching else picture))
    return [f for f in figures if min(f.box[2] - f.box[0], f.box[3] - f.box[1]) >= MIN_SIDE]


def _is_shadow(box: Box, page: Page) -> bool:
    """Slides draw the shadow of a text box as an image, a little larger than the box."""
    return min(box[2] - box[0], box[3] - box[1]) >= MIN_SIDE and any(
        (shape.stroked or (shape.fill or "").startswith("ff"))
        and 0.7 * area(box) < area(shape.box) < 0.99 * area(box)
        and area(intersection(shape.box, box)) > 0.9 * area(shape.box)
        and any(holds(shape.box, word.x, word.y) for word in page.words)
        for shape in page.shapes[:_MAX_PIECES]
    )


def _is_backdrop(box: Box, page: Page) -> bool:
    over = [word for word in page.words if word.top < box[3] and word.bottom > box[1] and holds(box, word.x, word.y)]
    return sum(len(word.text) for word in over) > _MAX_CHARACTERS_OVER or sum(
        area(word.box) for word in over
    ) > 0.15 * area(box)


def _gather_labels(figure: Region, page: Page) -> None:
    """The words inside a drawing are one paragraph, which stays searchable and is never taken for headings."""
    inside = [
        index
        for index, region in enumerate(page.regions)
        if region.kind in ("paragraph", "list") and intersection(region.box, figure.box) == region.box
    ]
    if len(inside) > 2:
        lines = [line for index in inside for line in page.regions[index].lines]
        if sum(line.text[0].isdigit() for line in lines) > len(lines) / 2:  # a chart draws its numbers in any order
            lines = [line_of(row) for row in rows_of([word for line in lines for word in line.words])]
        labels = region_of_lines("paragraph", lines)
        labels.keeps_lines = True  # a bar's name and its value share one
        page.regions[inside[0]] = labels
        gathered = set(inside[1:])
        page.regions = [region for index, region in enumerate(page.regions) if index not in gathered]


def _place(box: Box, captions: list[Region], regions: list[Region]) -> int:
    """Next to its caption if it has one, or else after what stands above it in its column."""
    caption = min(captions, key=lambda caption: distance(caption.box, box), default=None)
    if caption and distance(caption.box, box) < CAPTION_REACH:
        index = next(index for index, region in enumerate(regions) if region is caption)
        return index + (caption.box[3] < (box[1] + box[3]) / 2)
    column = [(index, region.box) for index, region in enumerate(regions) if in_one_column(region.box, box)]
    below = [index for index, other in column if other[1] >= box[1]]
    above = [index + 1 for index, other in column if other[1] < box[1]]
    return max(above) if above else min(below, default=sum(region.box[3] <= box[1] for region in regions))
