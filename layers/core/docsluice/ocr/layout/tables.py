"""Tables, found by the PDF reader's rules: a scan's lines and strokes are dressed up as a PDF page for them."""

import re
from collections.abc import Iterator
from statistics import fmean

from docsluice.geometry import Box, area, enclosing_box, holds, intersection
from docsluice.layout.page import Font, Page, Shape, Word, region_of
from docsluice.layout.tables import mend_tables
from docsluice.model import Block, Locator
from docsluice.ocr.boxes import scaled, with_boxes
from docsluice.ocr.layout.lines import TextLine, ems

_BODY_POINTS = 13  # the box of a line of 10-point text, for which those rules' tolerances are made
_MARGIN = 0.12  # of a line's box, on each side
_BLACK = "ff000000"


def take_tables(lines: list[TextLine], rules: list[Box], size: float) -> tuple[dict[Box, Block], list[TextLine]]:
    """Return the tables by their boxes, and the lines that are in none. The lines' order tells rows from columns."""
    scale = _BODY_POINTS / size
    words = [list(_words(line, scale)) for line in lines]
    _, _, width, height = scaled(enclosing_box([*rules, *(line.box for line in lines)]), scale, scale)
    page = Page(1, width, height, [word for line in words for word in line])
    page.regions = [region_of("paragraph", line) for line in words]
    page.shapes = [_hairline(scaled(rule, scale, scale)) for rule in rules if not _is_lettering(rule, lines)]
    tables, taken = {}, set()
    for region in mend_tables(page):
        if region.table:
            taken |= set(region.words)
            inside = [
                line
                for line, its in zip(lines, words, strict=True)
                if any(holds(region.box, word.x, word.y) for word in its)
            ]
            confidence = round(fmean(line.confidence for line in inside), 3)
            block = Block(kind="table", table=region.table, locator=Locator(bbox=region.box), confidence=confidence)
            tables[scaled(region.box, 1 / scale, 1 / scale)] = with_boxes(
                block, lambda box: scaled(box, 1 / scale, 1 / scale)
            )
    rests = (" ".join(word.text for word in line if word not in taken) for line in words)
    return tables, [line._replace(text=rest) for line, rest in zip(lines, rests, strict=True) if rest]


def _words(line: TextLine, scale: float) -> Iterator[Word]:
    """OCR gives no boxes for words, so each gets its share of the line's."""
    margin = _MARGIN * min(line.size, line.length) * scale
    left, top, right, bottom = scaled(line.box, scale, scale)
    left, top, right, bottom = left + margin, top + margin, right - margin, bottom - margin
    # Boxes are too rough to tell sizes that are close, and a word that looks small would be taken for a superscript.
    font = Font("", max(line.size * scale, _BODY_POINTS) * (1 - 2 * _MARGIN))
    if line.runs_down:
        yield Word(line.text, left, top, right, bottom, font)
        return
    em = (right - left) / line.ems
    for word in re.finditer(r"\S+", line.text):
        start = left + em * ems(line.text[: word.start()])
        yield Word(word[0], start, top, start + em * ems(word[0]), bottom, font)


def _is_lettering(rule: Box, lines: list[TextLine]) -> bool:
    """Strokes of letters that touch can be as long as a rule. A real one may cross the margin of a line's box."""
    inner = (
        Box(line.left, line.box[1] + _MARGIN * line.size, line.right, line.box[3] - _MARGIN * line.size)
        for line in lines
    )
    return any(area(intersection(rule, box)) > 0.6 * area(rule) for box in inner)


def _hairline(rule: Box) -> Shape:
    left, top, right, bottom = rule
    x, y = (left + right) / 2, (top + bottom) / 2
    box = Box(left, y, right, y + 0.5) if right - left > bottom - top else Box(x, top, x + 0.5, bottom)
    return Shape(box, _BLACK, stroked=False, curved=False)
