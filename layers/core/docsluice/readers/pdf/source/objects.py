"""The images and paths that a page draws."""

import ctypes
from collections.abc import Iterator
from hashlib import sha256

import pypdfium2
from pypdfium2 import raw

from docsluice.readers.pdf.boxes import area, intersection
from docsluice.readers.pdf.frame import Frame
from docsluice.readers.pdf.page import Picture
from docsluice.readers.pdf.source import calls

_FEW_LINES = 6


def objects_of(page: pypdfium2.PdfPage, wanted: int) -> Iterator[tuple[int, pypdfium2.PdfMatrix]]:
    """Yield each object of one type, inside forms too, with the matrix of the forms around it."""
    handle = calls.address(page.raw)
    pending = [([calls.page_object(handle, i) for i in range(raw.FPDFPage_CountObjects(page))], pypdfium2.PdfMatrix())]
    while pending:
        members, outer = pending.pop()
        for member in members:
            kind = calls.object_type(member)
            if kind == wanted:
                yield member, outer
            elif kind == raw.FPDF_PAGEOBJ_FORM:
                count = raw.FPDFFormObj_CountObjects(ctypes.cast(member, raw.FPDF_PAGEOBJECT))
                pending.append(([calls.form_object(member, i) for i in range(count)], _matrix(member).multiply(outer)))


def read_pictures(page: pypdfium2.PdfPage, frame: Frame) -> list[Picture]:
    pictures = []
    width, height = ctypes.c_uint(), ctypes.c_uint()
    for member, outer in objects_of(page, raw.FPDF_PAGEOBJ_IMAGE):
        matrix = _matrix(member).multiply(outer)
        box = intersection(frame.upright(*matrix.on_rect(0, 0, 1, 1)), (0, 0, *frame.size))
        if area(box):
            raw.FPDFImageObj_GetImagePixelSize(ctypes.cast(member, raw.FPDF_PAGEOBJECT), width, height)
            is_upright = not frame.rotation and matrix.a > 0 and matrix.d > 0 and not matrix.b and not matrix.c
            key = sha256(stored_bytes(member)).digest()
            pictures.append(
                Picture(box, key, width.value, height.value, member if is_upright else None, calls.object_mark(member))
            )
    return pictures


def stored_bytes(image: int) -> bytes:
    handle = ctypes.cast(image, raw.FPDF_PAGEOBJECT)
    buffer = ctypes.create_string_buffer(raw.FPDFImageObj_GetImageDataRaw(handle, None, 0))
    raw.FPDFImageObj_GetImageDataRaw(handle, buffer, len(buffer))
    return buffer.raw


def draws_only_lines(page: pypdfium2.PdfPage) -> bool:
    """Whether the page has no paths but a few level ones, as under a running header or a link."""
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    for count, (path, _) in enumerate(objects_of(page, raw.FPDF_PAGEOBJ_PATH)):
        raw.FPDFPageObj_GetBounds(ctypes.cast(path, raw.FPDF_PAGEOBJECT), left, bottom, right, top)
        if count == _FEW_LINES or top.value - bottom.value > 2.5 or right.value - left.value < 10:
            return False
    return True


def _matrix(member: int) -> pypdfium2.PdfMatrix:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(ctypes.cast(member, raw.FPDF_PAGEOBJECT), matrix)
    return pypdfium2.PdfMatrix.from_raw(matrix)
