"""Links, form values and comments."""

import ctypes
from collections.abc import Iterator
from typing import Any

import pypdfium2
from pypdfium2 import raw

from docsluice.geometry import Box
from docsluice.layout.frame import Frame
from docsluice.layout.page import FIELD_FONT, Page, Word
from docsluice.readers.pdf.source.links import mark_links
from docsluice.readers.pdf.source.strings import wide_string
from docsluice.readers.pdf.source.values import TICKED, UNTICKED, add_values

_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_TYPED = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_PASSWORD_FIELD = 1 << 13


def read_annotations(page: Page, source: pypdfium2.PdfPage, frame: Frame) -> None:
    links, values = [], []
    for annotation, kind, box in _shown(source, frame):
        if kind == raw.FPDF_ANNOT_LINK:
            links.append((box, _address(source.pdf, annotation)))
            continue
        page.covers.append(box)
        if kind == raw.FPDF_ANNOT_WIDGET:
            values.append((box, _field_value(source.pdf.formenv, annotation)))
        elif text := wide_string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents"):
            if kind == raw.FPDF_ANNOT_FREETEXT:  # typed onto the page, as when a flat form is filled in
                values.append((box, text))
            else:
                page.comments.append(Word(text, *box, FIELD_FONT))
    mark_links(page, [(box, address) for box, address in links if address])
    add_values(page, [(box, text) for box, text in values if text])


def _shown(source: pypdfium2.PdfPage, frame: Frame) -> Iterator[tuple[Any, int, Box]]:
    rect = raw.FS_RECTF()
    for index in range(raw.FPDFPage_GetAnnotCount(source)):
        annotation = raw.FPDFPage_GetAnnot(source, index)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        is_hidden = kind == raw.FPDF_ANNOT_POPUP or raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN
        if not is_hidden and raw.FPDFAnnot_GetRect(annotation, rect):
            (left, right), (bottom, top) = sorted((rect.left, rect.right)), sorted((rect.bottom, rect.top))
            yield annotation, kind, frame.upright(left, bottom, right, top)
        raw.FPDFPage_CloseAnnot(annotation)


def _address(document: pypdfium2.PdfDocument, annotation: Any) -> str:
    action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(annotation))
    buffer = ctypes.create_string_buffer(raw.FPDFAction_GetURIPath(document, action, None, 0) + 1)
    raw.FPDFAction_GetURIPath(document, action, buffer, len(buffer))
    return buffer.value.decode(errors="replace")


def _field_value(form: Any, annotation: Any) -> str:
    kind = raw.FPDFAnnot_GetFormFieldType(form, annotation)
    if kind in _BOXES:
        return TICKED if raw.FPDFAnnot_IsChecked(form, annotation) else UNTICKED
    if kind not in _TYPED:
        return wide_string(raw.FPDFAnnot_GetStringValue, annotation, b"V") if not form else ""
    if raw.FPDFAnnot_GetFormFieldFlags(form, annotation) & _PASSWORD_FIELD:
        return ""
    # A choice stores a code and shows a label.
    options = range(raw.FPDFAnnot_GetOptionCount(form, annotation))
    chosen = [option for option in options if raw.FPDFAnnot_IsOptionSelected(form, annotation, option)]
    labels = ", ".join(wide_string(raw.FPDFAnnot_GetOptionLabel, form, annotation, option) for option in chosen)
    return labels or wide_string(raw.FPDFAnnot_GetFormFieldValue, form, annotation)
