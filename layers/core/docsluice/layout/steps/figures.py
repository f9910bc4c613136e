"""Figures and their captions. What is drawn and is in no figure is listed in `Page.decoration`."""

from math import inf

from docsluice.conventions.amounts import is_value
from docsluice.conventions.captions import is_caption
from docsluice.geometry import Box, area, distance, holds, in_one_column, intersection
from docsluice.layout import tolerances
from docsluice.layout.page import Page, Region, region_of_lines
from docsluice.layout.steps.drawings import captioned_drawing, text_walls, uncaptioned_drawings
from docsluice.layout.steps.pictures import outlined_writing, picture_figures
from docsluice.layout.text import line_of, rows_of
from docsluice.layout.trace import note

_ROW = 20  # points: figures whose tops are this close are read from left to right


def find_drawings(page: Page) -> None:
    """Find the charts and diagrams, and gather the labels of each so that they are read together."""
    page.drawings = list(uncaptioned_drawings(page))
    for box in page.drawings:
        _gather_labels(box, page)


def mark_captions(page: Page) -> None:
    """Make a caption of each short paragraph that starts as one, such as "Figure 3." does."""
    for region in page.regions:
        if region.is_open and len(region.lines) <= tolerances.CAPTION_LINES and is_caption(region.lines[0].text):
            region.kind = "caption"


def place_figures(page: Page) -> None:
    """Make figures of pictures, drawings and words drawn as outlines, and put each where it is read."""
    captions = [r for r in page.regions if r.kind == "caption" and not is_caption(r.lines[0].text, of="table")]
    figures = picture_figures(page)
    for caption in captions if page.shapes else ():
        has_figure = any(distance(figure.box, caption.box) < tolerances.CAPTION_REACH for figure in figures)
        if not has_figure and (box := captioned_drawing(caption, page)):
            figures = _with_drawing(figures, box)
    for box in page.drawings:
        if not _is_in_one(box, figures):
            figures = _with_drawing(figures, box)
    figures += [Region("figure", box) for box in outlined_writing(page, [figure.box for figure in figures])]
    if page.garbled:
        note(page.garbled, "a figure: its font is garbled, but the words can still be seen")
        figures.append(Region("figure", page.garbled))
    for figure in sorted(figures, key=lambda figure: (figure.box.top // _ROW, figure.box.left)):
        if figure.box != page.garbled:
            _gather_labels(figure.box, page)
        figure.box = intersection(figure.box, Box(0, 0, page.width, page.height))
        if area(figure.box):
            page.regions.insert(_place(figure.box, captions, page.regions), figure)


def _is_in_one(box: Box, figures: list[Region]) -> bool:
    return any(area(intersection(figure.box, box)) > area(box) / 2 for figure in figures)


def _with_drawing(figures: list[Region], box: Box) -> list[Region]:
    """Return the figures with a drawing added. The pictures in it are part of it."""
    drawing = Region("figure", box)
    return [*(figure for figure in figures if not _is_in_one(figure.box, [drawing])), drawing]


def _gather_labels(box: Box, page: Page) -> None:
    """Make one paragraph of the words inside a drawing. They stay searchable, and are never taken for headings."""
    inside = [
        region
        for region in page.regions
        if region.kind in ("paragraph", "list") and intersection(region.box, box) == region.box
    ]
    walls = text_walls(page) if len(inside) > 2 else []
    inside = [region for region in inside if not any(holds(wall, region.box.x, region.box.y) for wall in walls)]
    if len(inside) <= 2 or area(box) > tolerances.MOST * page.width * page.height:
        return
    lines = [line for region in inside for line in region.lines]
    if sum(is_value(line.text) for line in lines) > tolerances.SOME * len(lines):  # a chart draws them in any order
        lines = [line_of(row) for row in rows_of([word for line in lines for word in line.words])]
    labels = region_of_lines("paragraph", lines)
    if any(holds(labels.box, wall.x, wall.y) for wall in walls):
        return
    labels.keeps_lines = True  # a bar's name and its value share one
    note(labels.box, "one paragraph: these are the labels of a figure")
    gathered = set(map(id, inside[1:]))
    page.regions = [labels if region is inside[0] else region for region in page.regions if id(region) not in gathered]


def _place(box: Box, captions: list[Region], regions: list[Region]) -> int:
    """Return where a figure is read: next to its caption, or else in its column and before the text beside it."""
    caption = min(captions, key=lambda caption: distance(caption.box, box), default=None)
    if caption and distance(caption.box, box) < tolerances.CAPTION_REACH:
        return next(index for index, region in enumerate(regions) if region is caption) + (caption.box.bottom < box.y)
    column = [index for index, region in enumerate(regions) if in_one_column(region.box, box)]
    above = [index for index in column if regions[index].box.top < box.top]
    if column and not above:
        at, below = column[0], regions[column[0]].box
        while at and regions[at - 1].box.bottom > box.top and in_one_column(regions[at - 1].box, below):
            at -= 1
        return at
    at, floor = 0, -inf
    if above:
        last = regions[above[-1]]
        at, floor = above[-1] + 1, (last.box.top if last.kind == "figure" else last.box.bottom) - tolerances.LEGIBLE
    while at < len(regions) and floor < regions[at].box.top and regions[at].box.bottom <= box.top:
        at += 1
    return at
