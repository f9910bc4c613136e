"""The images and paths that a page draws."""

import ctypes
from collections.abc import Iterator
from hashlib import sha256
from io import BytesIO

import pypdfium2
from PIL.JpegImagePlugin import JpegImageFile
from pypdfium2 import raw

from docsluice.readers.pdf.boxes import area, intersection
from docsluice.readers.pdf.frame import Frame
from docsluice.readers.pdf.page import Picture
from docsluice.readers.pdf.source import calls

# A smaller JPEG is often a logo that looks right only through its mask, so it is drawn instead.
_MIN_PHOTO_PIXELS = 100_000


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
    for member, outer in objects_of(page, raw.FPDF_PAGEOBJ_IMAGE):
        matrix = _matrix(member).multiply(outer)
        box = intersection(frame.upright(*matrix.on_rect(0, 0, 1, 1)), (0, 0, *frame.size))
        if not area(box):
            continue
        image = pypdfium2.PdfObject(ctypes.cast(member, raw.FPDF_PAGEOBJECT), page=page)
        data = bytes(image.get_data())
        width, height = ctypes.c_uint(), ctypes.c_uint()
        raw.FPDFImageObj_GetImagePixelSize(image, width, height)
        pixels = width.value * height.value
        upright = not frame.rotation and matrix.a > 0 and matrix.d > 0 and not matrix.b and not matrix.c
        jpeg = data if upright and pixels >= _MIN_PHOTO_PIXELS and _is_plain_jpeg(data) else None
        pictures.append(Picture(box, sha256(data).digest(), pixels, jpeg, calls.object_mark(member)))
    return pictures


def _matrix(member: int) -> pypdfium2.PdfMatrix:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(ctypes.cast(member, raw.FPDF_PAGEOBJECT), matrix)
    return pypdfium2.PdfMatrix.from_raw(matrix)


def _is_plain_jpeg(data: bytes) -> bool:
    """Outside its PDF, a JPEG in printer's inks shows in the wrong colours."""
    try:
        return JpegImageFile(BytesIO(data)).mode in ("RGB", "L")
    except (SyntaxError, OSError):
        return False
