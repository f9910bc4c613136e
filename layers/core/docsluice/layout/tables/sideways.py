"""Tables set sideways on an upright page. Their words are turned onto a page of their own, and the results back."""

from collections.abc import Callable, Iterator

from docsluice.geometry import Box, holds
from docsluice.layout.frame import turned
from docsluice.layout.page import Page, Region, Word
from docsluice.layout.phrases import find_runs
from docsluice.layout.tables import tolerances as tol


def sideways_tables(page: Page, find: Callable[[Page], list[Region]]) -> Iterator[Region]:
    """Yield the tables that `find` sees when the page is turned, unless upright text stands in them too."""
    sideways = [word for word in page.words if word.font.angle]
    for angle in (90, 270):
        words = [word for word in sideways if word.font.angle == angle]
        if len(words) < tol.MIN_SIDEWAYS_WORDS:
            continue
        level = _turned_page(page, words, angle)
        originals = {id(turned_word): word for turned_word, word in zip(level.words, words, strict=True)}
        for region in find(level):
            region.box = _turned_back(region.box, level, angle)
            region.words = [originals[id(word)] for word in region.words]
            if region.table and not any(holds(region.box, w.x, w.y) for w in page.words if not w.font.angle):
                rows = region.table.cell_boxes or ()
                boxes = tuple(tuple(box and _turned_back(box, level, angle) for box in row) for row in rows)
                region.table = region.table.model_copy(update={"cell_boxes": boxes})
                yield region


def _turned_page(page: Page, words: list[Word], angle: int) -> Page:
    def turn(box: Box) -> Box:
        return turned(box, angle, page.width, page.height)

    level = Page(page.number, page.height, page.width, has_drawing_order=page.has_drawing_order)
    level.words = [word._replace(**turn(word.box)._asdict(), font=word.font._replace(angle=0)) for word in words]
    level.rulings = [shape._replace(box=turn(shape.box)) for shape in page.rulings]
    level.shapes = [shape._replace(box=turn(shape.box)) for shape in page.shapes]
    find_runs(level)
    return level


def _turned_back(box: Box, level: Page, angle: int) -> Box:
    return turned(box, 360 - angle, level.width, level.height)
