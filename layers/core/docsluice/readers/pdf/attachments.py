"""Files that are attached to a PDF, as a whole or by a paper clip on a page."""

import ctypes
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from functools import partial
from hashlib import sha256
from typing import Any

import pypdfium2
from pypdfium2 import raw

from docsluice.budget import Budget
from docsluice.errors import ParseError
from docsluice.readers.pdf.source.strings import wide_string
from docsluice.readers.pdf.syntax import Objects, Reference
from docsluice.reading import File, Reading

# Acrobat Distiller attaches its own settings.
_NO_CONTENT = (".joboptions",)


def refuse_huge_attachments(objects: Objects, budget: Budget) -> None:
    """Raise `too_large` if the attached files unpack past the budget. PDFium unpacks one whole to tell its size."""
    holders = [number for number, stored in objects.stored.items() if b"/EF" in objects.data[stored.value]]
    streams = {stream for number in holders for stream in _embedded(objects.value(Reference(number)), objects)}
    left = budget.bytes_left
    for stream in streams:
        unpacked = objects.stream(stream, left + 1)
        left -= len(unpacked.data) if unpacked else 0
        if left < 0:
            budget.spend_bytes(budget.bytes_left - left)


def _embedded(value: Any, objects: Objects) -> Iterator[Reference]:
    """Yield the streams of the files that are specified anywhere inside a value."""
    pending = [value]
    while pending:
        if isinstance(value := pending.pop(), dict):
            yield from (item for item in objects.dictionary(value.get("EF")).values() if isinstance(item, Reference))
            pending += value.values()
        elif isinstance(value, list):
            pending += value


def attach_files(file: File, document: pypdfium2.PdfDocument, pages: Iterable[int], reading: Reading) -> None:
    """Have each attached file read after the PDF, once. `pages` are those that have a paper clip."""
    seen = set()
    for attachment in _attachments(document, pages):
        name = wide_string(raw.FPDFAttachment_GetName, attachment).replace("\\", "/").rpartition("/")[2]
        if name.lower().endswith(_NO_CONTENT):
            continue
        data = _contents(attachment, file)
        if (key := (name, sha256(data or b"").digest())) not in seen:
            seen.add(key)
            reading.attach(name, partial(_loaded, data))


def _attachments(document: pypdfium2.PdfDocument, pages: Iterable[int]) -> Iterator[Any]:
    yield from filter(None, map(partial(raw.FPDFDoc_GetAttachment, document), range(document.count_attachments())))
    for number in pages:
        with suppress(pypdfium2.PdfiumError), closing(document[number - 1]) as page:
            for index in range(raw.FPDFPage_GetAnnotCount(page)):
                annotation = raw.FPDFPage_GetAnnot(page, index)
                if attachment := raw.FPDFAnnot_GetFileAttachment(annotation):
                    yield attachment
                raw.FPDFPage_CloseAnnot(annotation)


def _contents(attachment: Any, file: File) -> bytes | None:
    size = ctypes.c_ulong()
    if not raw.FPDFAttachment_GetFile(attachment, None, 0, size):
        return None
    file.budget.spend_bytes(size.value)
    buffer = ctypes.create_string_buffer(size.value)
    raw.FPDFAttachment_GetFile(attachment, buffer, len(buffer), size)
    return buffer.raw


def _loaded(data: bytes | None) -> bytes:
    if data is None:
        raise ParseError("corrupt", "The PDF names it, but does not hold it.")
    return data
