"""PDFs and pictures in a form that Document Mind reads."""

import sys
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from io import BytesIO

import pypdfium2
from PIL import Image

from docsluice.errors import ParseError
from docsluice.formats import Format
from docsluice.providers.docmind.limits import MAX_PICTURE_BYTES, MAX_PICTURE_SIDE, check_pages
from docsluice.readers import pictures
from docsluice.readers.pdf.document import open_pdf
from docsluice.reading import File

_SCAN_DPI = 200


def unlocked_pdf(file: File) -> bytes:
    """Return the PDF, or if it has a password a copy without one, since the service takes none."""
    settings = file.settings.model_copy(update={"max_pages": sys.maxsize})  # that limit is for reading locally
    with open_pdf(replace(file, settings=settings)) as document:
        check_pages(len(document), settings)
        if settings.docmind_page_range and settings.docmind_page_range[0] > len(document):
            raise ParseError("invalid_request", f"DOCSLUICE_DOCMIND_PAGES starts after the last page, {len(document)}.")
        is_locked = pypdfium2.raw.FPDF_GetSecurityHandlerRevision(document) >= 0
        return _saved(document) if is_locked else file.data


def readable_picture(file: File) -> bytes:
    """Return the picture in a form that the service reads: a PDF, if it has many pages or is past the limits."""
    with pictures.opened(file.data, file.settings) as picture:
        frames = pictures.page_frames(picture, file.settings)
        check_pages(len(frames), file.settings)
        if len(frames) == 1 and max(picture.size) <= MAX_PICTURE_SIDE:
            is_known = file.format not in (Format.TIFF, Format.WEBP)
            as_it_is = is_known and not (pictures.is_turned(picture) or picture.has_transparency_data)
            seen = pictures.frame_as_seen(picture, frames[0])  # also finds damage before it is paid for
            data = file.data if as_it_is else pictures.encoded(seen)[0]
            if len(data) <= MAX_PICTURE_BYTES:
                return data
        return _as_pdf(file, (pictures.frame_as_seen(picture, frame) for frame in frames))


def _as_pdf(file: File, pages: Iterator[Image.Image]) -> bytes:
    # Joined page by page, because Pillow would hold every decoded frame at once.
    with open_pdf(replace(file, data=_one_page_pdf(next(pages)))) as document:
        for page in pages:
            with closing(pypdfium2.PdfDocument(_one_page_pdf(page))) as single:
                document.import_pages(single)
        return _saved(document)


def _one_page_pdf(page: Image.Image) -> bytes:
    buffer = BytesIO()
    page.save(buffer, "PDF", resolution=_SCAN_DPI)
    return buffer.getvalue()


def _saved(document: pypdfium2.PdfDocument) -> bytes:
    buffer = BytesIO()
    document.save(buffer, flags=pypdfium2.raw.FPDF_REMOVE_SECURITY)
    return buffer.getvalue()
