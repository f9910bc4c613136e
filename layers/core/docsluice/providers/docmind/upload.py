"""Check a file, and bring it to a form that Document Mind reads, before any of it leaves the machine."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from io import BytesIO

import olefile
import pypdfium2
from PIL import Image

from docsluice.errors import ParseError, too_large
from docsluice.formats import IMAGE_FORMATS, LEGACY_FORMATS, ZIP_FORMATS, Format, signed_format
from docsluice.readers import pictures
from docsluice.readers.office.archive import Archive
from docsluice.readers.pdf.document import open_pdf
from docsluice.reading import File
from docsluice.settings import MB, Settings

# The service's own limits.
_MAX_BYTES = 150 * MB
_MAX_PAGES = 15_000
_MAX_PICTURE_BYTES = 20 * MB
_MAX_PICTURE_SIDE = 8_192

_SCAN_DPI = 200
_SLIDE = re.compile(r"ppt/slides/[^/]+\.xml")
_WORD_PAGES = re.compile(rb"<(?:\w+:)?Pages>(\d{1,9})<")
# For each old Office format: a stream, and what its first bytes show if the file has a password.
_PASSWORD_MARKS: dict[Format, tuple[str, Callable[[bytes], bool]]] = {
    Format.DOC: ("WordDocument", lambda start: bool(start[11] & 1)),  # the flag fEncrypted
    Format.XLS: ("Workbook", lambda start: start[20:].removeprefix(b"\x86\0\0\0")[:2] == b"\x2f\0"),  # FilePass
    Format.PPT: ("Current User", lambda start: start[12:16] == b"\xdf\xc4\xd1\xf3"),  # headerToken
}


@dataclass(frozen=True)
class Upload:
    data: bytes = field(repr=False)
    format: Format


def prepare_upload(file: File) -> Upload:
    """A damaged document is sent as it is, since Document Mind may open what we cannot."""
    upload = Upload(file.data, file.format)
    try:
        if file.format is Format.PDF:
            upload = _unlocked_pdf(file)
        elif file.format in IMAGE_FORMATS:
            upload = _readable_picture(file)
        elif file.format in ZIP_FORMATS:
            _check_pages(_office_pages(file), file.settings)
        elif file.format in LEGACY_FORMATS:
            _check_no_password(file)
    except ParseError as error:
        if error.code != "corrupt" or file.format in IMAGE_FORMATS:
            raise
    if len(upload.data) > _MAX_BYTES:
        raise ParseError("too_large", f"Document Mind takes files of up to {_MAX_BYTES // MB} MB. Split the file.")
    return upload


def _check_pages(pages: int, settings: Settings) -> None:
    if pages > _MAX_PAGES:
        raise ParseError("too_large", f"Document Mind takes files of up to {_MAX_PAGES:,} pages. Split the file.")
    if settings.docmind_pages:
        first, last = map(int, settings.docmind_pages.split("-"))
        if 0 < pages < first:
            message = f"DOCSLUICE_DOCMIND_PAGES starts at page {first}, but the file ends at page {pages}."
            raise ParseError("invalid_request", message)
        pages = min(last, pages) - first + 1
    if pages > settings.max_provider_pages:
        raise too_large("pages to send to a provider", settings.max_provider_pages, "max_provider_pages")


def _unlocked_pdf(file: File) -> Upload:
    """The service takes no password, so it gets a copy without one."""
    settings = file.settings.model_copy(update={"max_pages": sys.maxsize})  # that limit is for reading locally
    with open_pdf(replace(file, settings=settings)) as document:
        _check_pages(len(document), file.settings)
        if pypdfium2.raw.FPDF_GetSecurityHandlerRevision(document) < 0:
            return Upload(file.data, Format.PDF)
        return _saved(document)


def _office_pages(file: File) -> int:
    """Count slides, or the pages that Word counted when it saved. A workbook has none before it is printed."""
    archive = Archive(file.data, file.settings)
    if file.format is Format.DOCX and "docprops/app.xml" in archive.entries:
        counted = _WORD_PAGES.search(next(archive.chunks("docprops/app.xml"), b""))
        return int(counted[1]) if counted else 0
    return sum(1 for name in archive.entries if _SLIDE.fullmatch(name))


def _check_no_password(file: File) -> None:
    stream, is_locked = _PASSWORD_MARKS[file.format]
    with suppress(OSError, ValueError, IndexError), olefile.OleFileIO(BytesIO(file.data)) as container:
        if is_locked(container.openstream(stream).read(32)):
            raise ParseError("encrypted", "The file is protected by a password. Remove it in Office and save again.")


def _readable_picture(file: File) -> Upload:
    """Many pages, or one that is past the limits for pictures, go as a PDF."""
    with pictures.opened(file.data, file.settings) as picture:
        frames = pictures.page_frames(picture, file.settings)
        _check_pages(len(frames), file.settings)
        if len(frames) == 1 and max(picture.size) <= _MAX_PICTURE_SIDE:
            as_it_is = file.format not in (Format.TIFF, Format.WEBP) and not pictures.is_turned(picture)
            seen = pictures.frame_as_seen(picture, frames[0])
            data = file.data if as_it_is and not picture.has_transparency_data else pictures.encoded(seen)[0]
            if len(data) <= _MAX_PICTURE_BYTES:
                return Upload(data, signed_format(data) or file.format)
        return _as_pdf(file, (pictures.frame_as_seen(picture, frame) for frame in frames))


def _as_pdf(file: File, pages: Iterator[Image.Image]) -> Upload:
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


def _saved(document: pypdfium2.PdfDocument) -> Upload:
    buffer = BytesIO()
    document.save(buffer, flags=pypdfium2.raw.FPDF_REMOVE_SECURITY)
    return Upload(buffer.getvalue(), Format.PDF)
