"""A page's paths as shapes, and their level and upright edges as rules."""

import ctypes
from collections.abc import Iterator

from pypdfium2 import PdfMatrix, raw

from docsluice.geometry import Box
from docsluice.layout.page import WHITE, Page, Shape
from docsluice.readers.pdf.source import calls
from docsluice.readers.pdf.source.objects import Drawn

# In points.
_THIN = 3.0
_SMALL = 7.0
_ASKEW = 0.5
_HUGE = 1e7

_RECTANGLE = 5  # segments
_MAX_BENDS = 16  # a path with more is artwork, whose straight edges rule nothing


def read_paths(page: Page, objects: list[Drawn]) -> None:
    pen = _Pen()
    white_rules: list[Shape] = []
    for path, kind, outer, _ in objects:
        if kind != raw.FPDF_PAGEOBJ_PATH:
            continue
        fill, stroke = pen.colours(path)
        if not (fill or stroke):
            continue
        box, count = pen.bounds(path, outer), calls.path_segments(path)
        width, height = box[2] - box[0], box[3] - box[1]
        if not (
            box[2] >= 0 and box[3] >= 0 and box[0] <= page.width and box[1] <= page.height and width + height < _HUGE
        ):
            continue  # off the page, or with no real bounds
        # Most paths are dots, bars or single lines. Their bounds say all.
        is_dot, is_thin = width < _SMALL > height, width <= _THIN or height <= _THIN
        if not stroke and (is_dot or is_thin or count <= _RECTANGLE):
            page.shapes.append(Shape(box, fill, False, is_dot and count > _RECTANGLE))
            continue
        if count == 2 and is_thin and stroke != WHITE:
            page.shapes.append(line := Shape(box, None, True, False))
            page.rulings.append(line)
            continue
        edges, bends = pen.edges(path, count, outer)
        rules = white_rules if stroke == WHITE and not fill else page.rulings
        rules += [Shape(edge, fill, bool(stroke), False) for edge in edges]
        if stroke and edges and not bends:  # PDFium's bounds leave generous room for the stroke
            lefts, tops, rights, bottoms = zip(*edges, strict=True)
            box = Box(min(lefts), min(tops), max(rights), max(bottoms))
        page.shapes.append(Shape(box, fill, stroke not in (None, WHITE), bool(bends)))
    if any(shape.fill not in (None, WHITE) for shape in page.shapes):  # white shows only between shaded cells
        page.rulings += white_rules


class _Pen:
    """Holds the buffers that PDFium answers in. A page may have a hundred thousand paths."""

    def __init__(self) -> None:
        self._floats, self._integers = (ctypes.c_float * 6)(), (ctypes.c_uint * 6)()
        self._at_floats, self._at_integers = (tuple(calls.addresses(array)) for array in (self._floats, self._integers))

    def colours(self, path: int) -> tuple[str | None, str | None]:
        """Those of the fill and the stroke, where they can be seen."""
        red, green, blue, alpha, filled, stroked = self._at_integers
        values = self._integers
        calls.path_draw_mode(path, filled, stroked)
        fill = stroke = None
        if values[4] and calls.fill_colour(path, red, green, blue, alpha) and values[3]:
            fill = f"{values[3] << 24 | values[0] << 16 | values[1] << 8 | values[2]:08x}"
        if values[5] and calls.stroke_colour(path, red, green, blue, alpha) and values[3]:
            stroke = f"{values[3] << 24 | values[0] << 16 | values[1] << 8 | values[2]:08x}"
        return fill, stroke

    def bounds(self, path: int, outer: PdfMatrix) -> Box:
        calls.object_bounds(path, *self._at_floats[:4])
        left, bottom, right, top = self._floats[:4]
        a, b, c, d, e, f = outer.get()
        if b or c or a < 0 or d > 0:
            box: Box = outer.on_rect(left, bottom, right, top)
            return box
        return Box(a * left + e, d * top + f, a * right + e, d * bottom + f)

    def edges(self, path: int, count: int, outer: PdfMatrix) -> tuple[list[Box], int]:
        """The level and upright edges, and how many others there are."""
        edges: list[Box] = []
        bends, x0, y0 = 0, 0.0, 0.0
        for kind, x, y in self._points(path, count, outer):
            if kind == raw.FPDF_SEGMENT_LINETO and (-_ASKEW < x - x0 < _ASKEW or -_ASKEW < y - y0 < _ASKEW):
                if x != x0 or y != y0:
                    edges.append(
                        Box(x0, y0, x, y)
                        if x0 <= x and y0 <= y
                        else Box(min(x0, x), min(y0, y), max(x0, x), max(y0, y))
                    )
            elif kind != raw.FPDF_SEGMENT_MOVETO and (bends := bends + 1) > _MAX_BENDS:
                return [], bends
            x0, y0 = x, y
        return edges, bends

    def _points(self, path: int, count: int, outer: PdfMatrix) -> Iterator[tuple[int, float, float]]:
        values, (at_x, at_y, *_) = self._floats, self._at_floats
        calls.object_matrix(path, at_x)
        a, b, c, d, e, f = PdfMatrix(*values[:]).multiply(outer).get()
        for index in range(count):
            segment = calls.path_segment(path, index)
            calls.segment_point(segment, at_x, at_y)
            x, y = values[0], values[1]
            yield calls.segment_type(segment), a * x + c * y + e, b * x + d * y + f
