"""The images and paths that a page draws, and where they land on the upright page."""

import ctypes
from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import NamedTuple

import pypdfium2
from pypdfium2 import PdfMatrix, raw

from docsluice.geometry import Box, area, intersection
from docsluice.layout.frame import Frame
from docsluice.layout.page import Picture
from docsluice.readers.pdf.source import calls


class Drawn(NamedTuple):
    handle: int
    kind: int
    outer: PdfMatrix
    """From the space of the form or page that holds it to the upright page."""
    window: Box
    """What the forms around it let show."""


def drawn_objects(page: pypdfium2.PdfPage, frame: Frame) -> list[Drawn]:
    """In the order they are painted, those inside forms too."""
    members = map(calls.page_object, repeat(calls.address(page.raw)), range(raw.FPDFPage_CountObjects(page)))
    return list(_unpacked(members, PdfMatrix(*frame.matrix), Box(0, 0, *frame.size)))


def _unpacked(members: Iterable[int], outer: PdfMatrix, window: Box) -> Iterator[Drawn]:
    kind_of, text = calls.object_type, raw.FPDF_PAGEOBJ_TEXT
    for member in members:
        if (kind := kind_of(member)) == text:
            continue
        drawn = Drawn(member, kind, outer, window)
        if kind == raw.FPDF_PAGEOBJ_FORM:  # PDFium bounds how deep they nest
            count = raw.FPDFFormObj_CountObjects(ctypes.cast(member, raw.FPDF_PAGEOBJECT))
            yield from _unpacked(map(calls.form_object, repeat(member), range(count)), _matrix(drawn), _window(drawn))
        else:
            yield drawn


def read_pictures(objects: list[Drawn]) -> list[Picture]:
    pictures = []
    width, height = ctypes.c_uint(), ctypes.c_uint()
    for image in (drawn for drawn in objects if drawn.kind == raw.FPDF_PAGEOBJ_IMAGE):
        matrix = _matrix(image)
        whole = matrix.on_rect(0, 0, 1, 1)
        box = intersection(whole, _window(image))
        if area(box):
            raw.FPDFImageObj_GetImagePixelSize(ctypes.cast(image.handle, raw.FPDF_PAGEOBJECT), width, height)
            is_as_stored = matrix.a > 0 > matrix.d and not (matrix.b or matrix.c) and area(box) > 0.98 * area(whole)
            handle = image.handle if is_as_stored else None
            pictures.append(Picture(box, width.value, height.value, handle, calls.object_mark(image.handle)))
    return pictures


def _matrix(drawn: Drawn) -> PdfMatrix:
    values = (ctypes.c_float * 6)()
    calls.object_matrix(drawn.handle, values)
    return PdfMatrix(*values).multiply(drawn.outer)


def _window(drawn: Drawn) -> Box:
    """A cropped picture is stored whole, and clipped."""
    window, x, y = drawn.window, ctypes.c_float(), ctypes.c_float()
    clip = raw.FPDFPageObj_GetClipPath(ctypes.cast(drawn.handle, raw.FPDF_PAGEOBJECT))
    for path in range(raw.FPDFClipPath_CountPaths(clip)):
        points = [
            drawn.outer.on_point(x.value, y.value)
            for index in range(raw.FPDFClipPath_CountPathSegments(clip, path))
            if raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, path, index), x, y)
        ]
        if points:
            xs, ys = zip(*points, strict=True)
            window = intersection(window, Box(min(xs), min(ys), max(xs), max(ys)))
    return window
