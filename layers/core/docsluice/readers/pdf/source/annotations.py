"""Links, form values and comments."""

import ctypes
from typing import Any

import pypdfium2
from pypdfium2 import raw

from docsluice.model import Box
from docsluice.readers.pdf.boxes import distance, holds
from docsluice.readers.pdf.frame import Frame
from docsluice.readers.pdf.page import Font, PdfPage, Word
from docsluice.readers.pdf.source.strings import wide_string

_FIELD_FONT = Font("form field", 10)
_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_TYPED = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_PASSWORD_FIELD = 1 << 13

# How near a label stands, in points.
_LEVEL = 6
_ABOVE = 30
_BESIDE = 150


def read_annotations(page: PdfPage, source: pypdfium2.PdfPage, frame: Frame) -> None:
    """A link marks the words under it, a form's value becomes a word in its place, and comments are set aside."""
    for index in range(raw.FPDFPage_GetAnnotCount(source)):
        annotation, rect = raw.FPDFPage_GetAnnot(source, index), raw.FS_RECTF()
        if (
            raw.FPDFAnnot_GetRect(annotation, rect)
            and not raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN
        ):
            (left, right), (bottom, top) = sorted((rect.left, rect.right)), sorted((rect.bottom, rect.top))
            _read_annotation(page, source.pdf, annotation, frame.upright(left, bottom, right, top))
        raw.FPDFPage_CloseAnnot(annotation)


def _read_annotation(page: PdfPage, document: pypdfium2.PdfDocument, annotation: Any, box: Box) -> None:
    kind = raw.FPDFAnnot_GetSubtype(annotation)
    if kind not in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
        page.covers.append(box)
    if kind == raw.FPDF_ANNOT_LINK:
        if address := _address(document, annotation):
            _link_words(page, box, address)
    elif kind == raw.FPDF_ANNOT_WIDGET:
        if value := _field_value(document.formenv, annotation):
            _add_word(page, value, box)
    elif kind != raw.FPDF_ANNOT_POPUP and (text := wide_string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")):
        if kind == raw.FPDF_ANNOT_FREETEXT:  # typed onto the page, as when a flat form is filled in
            _add_word(page, text, box)
        else:
            page.comments.append(Word(text, *box, _FIELD_FONT))


def _address(document: pypdfium2.PdfDocument, annotation: Any) -> str:
    action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(annotation))
    buffer = ctypes.create_string_buffer(raw.FPDFAction_GetURIPath(document, action, None, 0) + 1)
    raw.FPDFAction_GetURIPath(document, action, buffer, len(buffer))
    return buffer.value.decode(errors="replace")


def _link_words(page: PdfPage, box: Box, address: str) -> None:
    _, top, _, bottom = box
    for index, word in enumerate(page.words):
        if word.top < bottom and word.bottom > top and holds(box, word.x, word.y):
            page.words[index] = word._replace(link=address)


def _field_value(form: Any, annotation: Any) -> str:
    kind = raw.FPDFAnnot_GetFormFieldType(form, annotation)
    if kind in _TICKED:
        return "☒" if raw.FPDFAnnot_IsChecked(form, annotation) else "☐"
    if kind not in _TYPED:
        return wide_string(raw.FPDFAnnot_GetStringValue, annotation, b"V") if not form else ""
    if raw.FPDFAnnot_GetFormFieldFlags(form, annotation) & _PASSWORD_FIELD:
        return ""
    # A choice stores a code and shows a label.
    options = range(raw.FPDFAnnot_GetOptionCount(form, annotation))
    chosen = [option for option in options if raw.FPDFAnnot_IsOptionSelected(form, annotation, option)]
    labels = ", ".join(wide_string(raw.FPDFAnnot_GetOptionLabel, form, annotation, option) for option in chosen)
    return labels or wide_string(raw.FPDFAnnot_GetFormFieldValue, form, annotation)


def _add_word(page: PdfPage, text: str, box: Box) -> None:
    """Set the text on the first line of its box, unless the page prints it there already."""
    left, top, right, bottom = box
    under = "".join(word.text for word in page.words if word.top < bottom and holds(box, word.x, word.y))
    if text.replace(" ", "") not in under:
        size = _FIELD_FONT.size
        top += min((bottom - top - size) / 2, size)
        value = Word(text, left, top, min(right, left + len(text) * size), top + size, _FIELD_FONT)
        page.words.insert(_place(value, page.words), value)


def _place(value: Word, words: list[Word]) -> int:
    """Beside the nearest word on its line, or else after the label above it, as if the file had drawn it there."""
    near = [(index, word) for index, word in enumerate(words) if value.top - _ABOVE < word.top < value.bottom]
    level = [(distance(word.box, value.box), index, word) for index, word in near if abs(word.y - value.y) < _LEVEL]
    is_box = value.text in "☐☒"
    if level := [found for found in level if found[0] < _BESIDE and (is_box or found[2].left < value.left)]:
        _, index, word = min(level)
        return index + (word.left < value.left)
    above = [(word.top, index) for index, word in near if word.right > value.left - 3 and word.left < value.right]
    if not above:
        return len(words)
    top, index = max(above)
    while (
        index + 1 < len(words) and words[index + 1].top == top and words[index + 1].left - words[index].right < _LEVEL
    ):
        index += 1
    return index + 1
