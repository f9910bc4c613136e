"""Check a file, and bring it to a form that Document Mind reads, before any of it leaves the machine."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from io import BytesIO

import olefile

from docsluice.detection import signed_format
from docsluice.errors import ParseError
from docsluice.formats import IMAGE_FORMATS, LEGACY_FORMATS, ZIP_FORMATS, Format
from docsluice.providers.docmind.limits import check_bytes, check_pages
from docsluice.readers.office.archive import Archive
from docsluice.reading import File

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
    try:
        data = _checked(file)
    except ParseError as error:
        if error.code != "corrupt" or file.format in IMAGE_FORMATS:
            raise
        data = file.data  # Document Mind may open a damaged document that we cannot
    check_bytes(len(data))
    return Upload(data, signed_format(data) or file.format)


def _checked(file: File) -> bytes:
    if file.format is Format.PDF or file.format in IMAGE_FORMATS:
        # Loaded only here, so that the steps that poll and fetch start without PDFium and Pillow.
        from docsluice.providers.docmind.conversion import readable_picture, unlocked_pdf

        return unlocked_pdf(file) if file.format is Format.PDF else readable_picture(file)
    if file.format in ZIP_FORMATS:
        check_pages(_office_pages(file), file.settings)
    if file.format in LEGACY_FORMATS:
        _check_no_password(file)
    return file.data


def _office_pages(file: File) -> int:
    """Count slides, or the pages that Word counted when it saved. A workbook has none before it is printed."""
    archive = Archive(file)
    if file.format is Format.DOCX and "docprops/app.xml" in archive.entries:
        counted = _WORD_PAGES.search(next(archive.chunks("docprops/app.xml"), b""))
        return int(counted[1]) if counted else 0
    return sum(1 for name in archive.entries if _SLIDE.fullmatch(name))


def _check_no_password(file: File) -> None:
    stream, is_locked = _PASSWORD_MARKS[file.format]
    with suppress(OSError, ValueError, IndexError), olefile.OleFileIO(BytesIO(file.data)) as container:
        if is_locked(container.openstream(stream).read(32)):
            raise ParseError("encrypted", "The file is protected by a password. Remove it in Office and save again.")
