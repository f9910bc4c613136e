"""The PDFium functions that run once for each word or object.

They take and return handles as plain addresses, which can be compared and hashed, and cost half as much to call.
"""

from collections.abc import Callable
from ctypes import PYFUNCTYPE, Array, addressof, c_double, c_int, c_uint, c_ulong, c_void_p, cast, sizeof
from typing import Any

from pypdfium2 import raw


def address(handle: Any) -> int:
    return cast(handle, c_void_p).value or 0


def _bind(function: Any, result: Any, *arguments: Any) -> Callable[..., Any]:
    return PYFUNCTYPE(result, *arguments)(address(function))


character_code = _bind(raw.FPDFText_GetUnicode, c_uint, c_void_p, c_int)
character_object = _bind(raw.FPDFText_GetTextObject, c_void_p, c_void_p, c_int)
character_size = _bind(raw.FPDFText_GetFontSize, c_double, c_void_p, c_int)
character_matrix = _bind(raw.FPDFText_GetMatrix, c_int, c_void_p, c_int, c_void_p)
character_box = _bind(raw.FPDFText_GetLooseCharBox, c_int, c_void_p, c_int, c_void_p)
character_origin = _bind(raw.FPDFText_GetCharOrigin, c_int, c_void_p, c_int, c_void_p, c_void_p)
object_font = _bind(raw.FPDFTextObj_GetFont, c_void_p, c_void_p)
object_render_mode = _bind(raw.FPDFTextObj_GetTextRenderMode, c_int, c_void_p)
object_mark = _bind(raw.FPDFPageObj_GetMarkedContentID, c_int, c_void_p)
object_type = _bind(raw.FPDFPageObj_GetType, c_int, c_void_p)
page_object = _bind(raw.FPDFPage_GetObject, c_void_p, c_void_p, c_int)
form_object = _bind(raw.FPDFFormObj_GetObject, c_void_p, c_void_p, c_int)
path_segments = _bind(raw.FPDFPath_CountSegments, c_int, c_void_p)
path_draw_mode = _bind(raw.FPDFPath_GetDrawMode, c_int, c_void_p, c_void_p, c_void_p)
object_bounds = _bind(raw.FPDFPageObj_GetBounds, c_int, *[c_void_p] * 5)
object_matrix = _bind(raw.FPDFPageObj_GetMatrix, c_int, c_void_p, c_void_p)
fill_colour = _bind(raw.FPDFPageObj_GetFillColor, c_int, *[c_void_p] * 5)
stroke_colour = _bind(raw.FPDFPageObj_GetStrokeColor, c_int, *[c_void_p] * 5)
path_segment = _bind(raw.FPDFPath_GetPathSegment, c_void_p, c_void_p, c_int)
segment_point = _bind(raw.FPDFPathSegment_GetPoint, c_int, c_void_p, c_void_p, c_void_p)
segment_type = _bind(raw.FPDFPathSegment_GetType, c_int, c_void_p)
character_is_generated = _bind(raw.FPDFText_IsGenerated, c_int, c_void_p, c_int)
character_is_unmapped = _bind(raw.FPDFText_HasUnicodeMapError, c_int, c_void_p, c_int)
tag_type = _bind(raw.FPDF_StructElement_GetType, c_ulong, c_void_p, c_void_p, c_ulong)
tag_children = _bind(raw.FPDF_StructElement_CountChildren, c_int, c_void_p)
tag_child = _bind(raw.FPDF_StructElement_GetChildAtIndex, c_void_p, c_void_p, c_int)
tag_child_mark = _bind(raw.FPDF_StructElement_GetChildMarkedContentID, c_int, c_void_p, c_int)


def addresses(array: Array[Any]) -> range:
    """The address of each item, for a function that returns its results through pointers."""
    start = addressof(array)
    return range(start, start + sizeof(array), sizeof(array) // len(array))
