"""Figures and their captions. What is drawn and is in no figure is listed in `Page.decoration`."""

from math import inf

from docsluice.conventions.captions import is_caption
from docsluice.geometry import Box, area, distance, holds, in_one_column, intersection
from docsluice.layout import tolerances
from docsluice.layout.page import Page, Picture, Region, region_of_lines
from docsluice.layout.steps.drawings import (
    captioned_drawing,
    clusters,
    decorate,
    is_like_writing,
    is_running_text,
    outlined_writing,
    uncaptioned_drawings,
    words_on,
)
from docsluice.layout.text import line_of, rows_of
from docsluice.layout.trace import note

_MANY_PICTURES = 200
_MAX_SHAPES = 500
_PLAIN_PIXELS = 4
_MAX_SAMPLE = 20
_ROW = 20  # points: figures whose tops are this close are read from left to right


def mark_captions(page: Page) -> None:
    """Make a caption of each short paragraph that starts as one, such as "Figure 3." does."""
    for region in page.regions:
        if region.is_open and len(region.lines) <= tolerances.CAPTION_LINES and is_caption(region.lines[0].text):
            region.kind = "caption"


def place_figures(page: Page) -> None:
    """Make figures of pictures, drawings and words drawn as outlines, and put each where it is read."""
    captions = [r for r in page.regions if r.kind == "caption" and not is_caption(r.lines[0].text, of="table")]
    figures = [Region("figure", r.box, given_by=r.given_by) for r in page.given if r.kind == "figure"]
    figures += [figure for figure in _pictures(page) if not _is_in_one(figure.box, figures)]
    for caption in captions if page.shapes else ():
        has_figure = any(distance(figure.box, caption.box) < tolerances.CAPTION_REACH for figure in figures)
        if not has_figure and (box := captioned_drawing(caption, page)):
            figures = _with_drawing(figures, box)
    for box in uncaptioned_drawings(page):
        if not _is_in_one(box, figures):
            figures = _with_drawing(figures, box)
    figures += [Region("figure", box) for box in outlined_writing(page, [figure.box for figure in figures])]
    if page.garbled:
        note(page.garbled, "a figure: its font is garbled, but the words can still be seen")
        figures.append(Region("figure", page.garbled))
    for figure in sorted(figures, key=lambda figure: (figure.box.top // _ROW, figure.box.left)):
        if figure.box != page.garbled and area(figure.box) < tolerances.MOST * page.width * page.height:
            _gather_labels(figure, page)
        figure.box = intersection(figure.box, Box(0, 0, page.width, page.height))
        if area(figure.box):
            page.regions.insert(_place(figure.box, captions, page.regions), figure)


def _is_in_one(box: Box, figures: list[Region]) -> bool:
    return any(area(intersection(figure.box, box)) > area(box) / 2 for figure in figures)


def _with_drawing(figures: list[Region], box: Box) -> list[Region]:
    """Return the figures with a drawing added. The pictures in it are part of it."""
    drawing = Region("figure", box)
    return [*(figure for figure in figures if not _is_in_one(figure.box, [drawing])), drawing]


def _pictures(page: Page) -> list[Region]:
    """Return a figure for each picture that is no decoration. Images that touch are one, cut into strips or layers."""
    has_many = len(page.pictures) > _MANY_PICTURES
    pieces = [picture for picture in page.pictures if not _is_trimming(picture, page, has_many)]
    # So many are the letters of a text, or the dots of a drawing.
    gap = tolerances.CLUSTER_GAP if has_many else tolerances.PICTURE_SEAM
    figures = []
    for box, members in clusters(pieces, gap):
        if min(box.width, box.height) < tolerances.ICON and not _may_be_writing(box, members, page):
            decorate(page, box, "an icon or a rule")
        elif _is_backdrop(box, members, page):
            decorate(page, box, "a background for text")
            apart = (piece for piece in members[:_MANY_PICTURES] if _is_more_than_ground(piece.box, box, page))
            figures += [Region("figure", piece.box, picture=piece) for piece in apart]
        else:
            figures.append(Region("figure", box, picture=members[0] if len(members) == 1 else None))
    return figures


def _is_more_than_ground(box: Box, ground: Box, page: Page) -> bool:
    """Whether a picture that touches a background is no strip of it, and has no text on it."""
    is_strip = box.width > ground.width - tolerances.ICON or box.height > ground.height - tolerances.ICON
    return not is_strip and min(box.width, box.height) >= 2 * tolerances.ICON and not words_on(box, page)


def _may_be_writing(box: Box, pictures: list[Picture], page: Page) -> bool:
    """Whether a low picture could be an equation or a line of text. A stretched pixel or two is a rule."""
    is_detailed = sum(picture.width * picture.height for picture in pictures) >= area(box)
    return is_detailed and is_like_writing(box) and box.height > tolerances.DOT and not words_on(box, page)


def _is_trimming(picture: Picture, page: Page, has_many: bool) -> bool:
    """Whether a picture is a rule, the page's background or a box's shadow, and record it if so."""
    box = picture.box
    if picture.width * picture.height <= _PLAIN_PIXELS and min(box.width, box.height) < tolerances.LEGIBLE:
        page.decoration.append(box)  # TeX and Word draw rules so
        return True
    if area(box) > tolerances.WHOLE_PAGE * page.width * page.height and _is_backdrop(box, [picture], page):
        decorate(page, box, "the page's background")
        return True
    if not has_many and _is_shadow(box, page):
        decorate(page, box, "the shadow of a text box")
        return True
    return False


def _is_shadow(box: Box, page: Page) -> bool:
    """Whether a picture is a little larger than a box of text on it, as slides draw a shadow."""
    return min(box.width, box.height) >= tolerances.ICON and any(
        (shape.stroked or (shape.fill or "").startswith("ff"))
        and tolerances.MOST * area(box) < area(shape.box) < 0.99 * area(box)
        and area(intersection(shape.box, box)) > 0.9 * area(shape.box)
        and words_on(shape.box, page)
        for shape in page.shapes[:_MAX_SHAPES]
    )


def _is_backdrop(box: Box, pictures: list[Picture], page: Page) -> bool:
    """Whether much text lies on the pictures, and not just between them."""
    words = words_on(box, page)
    sample = words[:: len(words) // _MAX_SAMPLE + 1]
    if 2 * sum(any(holds(piece.box, word.x, word.y) for piece in pictures) for word in sample) <= len(sample):
        return False
    characters, covered = sum(len(word.text) for word in words), sum(area(word.box) for word in words)
    return characters > tolerances.BACKDROP_CHARACTERS or covered > tolerances.BACKDROP_COVER * area(box)


def _gather_labels(figure: Region, page: Page) -> None:
    """Make one paragraph of the words inside a drawing. They stay searchable, and are never taken for headings."""
    inside = [
        index
        for index, region in enumerate(page.regions)
        if region.kind in ("paragraph", "list")
        and region.given_by == "rule"
        and intersection(region.box, figure.box) == region.box
    ]
    if len(inside) > 2 and not any(
        is_running_text(page.regions[index]) for index in inside if len(page.regions[index].lines) > 2
    ):
        lines = [line for index in inside for line in page.regions[index].lines]
        if sum(line.text[0].isdigit() for line in lines) > len(lines) / 2:  # a chart draws its numbers in any order
            lines = [line_of(row) for row in rows_of([word for line in lines for word in line.words])]
        labels = region_of_lines("paragraph", lines)
        labels.keeps_lines = True  # a bar's name and its value share one
        note(labels.box, "one paragraph: these are the labels of a figure")
        page.regions[inside[0]] = labels
        gathered = set(inside[1:])
        page.regions = [region for index, region in enumerate(page.regions) if index not in gathered]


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
