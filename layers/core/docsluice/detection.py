"""Which format a file is in: what it claims to be, checked against its bytes."""

import re
from collections import Counter
from io import BytesIO
from pathlib import PurePosixPath
from zipfile import BadZipFile, ZipFile

import chardet

from docsluice.errors import ParseError, too_large
from docsluice.formats import LEGACY_FORMATS, TEXT_FORMATS, ZIP_FORMATS, Format, named_format
from docsluice.settings import Settings

_SIGNATURES = {format: re.compile(format.row.signature, re.DOTALL) for format in Format if format.row.signature}
_ZIP_FOLDERS = {format.row.zip_folder: format for format in reversed(Format) if format.row.zip_folder}
_OLE_STREAMS = {stream: format for format in Format for stream in format.row.ole_streams}
_HTML_START = re.compile(
    r"(?is)\ufeff?(?:\s|<\?xml[^>]*>|<!--.*?-->)*+<(?:!doctype html|html|head|meta|style|body|table|div)[\s>]"
)
_WEB_ARCHIVE = re.compile(rb"(?i)(?:\xef\xbb\xbf)?\s*+(?:[\w-]+:.*\n|[ \t].*\n)*?content-type:\s*multipart/related")
TERMINAL_CODE = r"\x1b\[[0-9;]*[mK]"
"""Logs are full of them."""
_NO_SIGN_OF_BINARY = re.compile(TERMINAL_CODE.encode() + rb"|\x1a(?<=\n.)\Z")  # DOS ends a file with Ctrl-Z
_SAMPLE_BYTES = 8192
_SUPPORTED = f"docsluice reads {', '.join(format.name for format in Format if format.row.readers)}."


def claimed_format(name: str, file_type: str | None = None, mime_type: str | None = None) -> Format | None:
    """Return the format that a declared type, else the suffix, else the MIME type names."""
    if file_type:
        if declared := named_format(file_type):
            return declared
        raise ParseError("unsupported_format", f"The declared type {file_type[:80]!r} is unknown. {_SUPPORTED}")
    return named_format(PurePosixPath(name).suffix) or named_format(mime_type or "")


def detect_format(data: bytes, name: str, claimed: Format | None, settings: Settings) -> Format:
    """Return the format that the bytes are really in."""
    if data.startswith(b"PK\x03\x04"):
        return _zip_format(data, claimed, settings)
    if data.startswith(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"):
        return _ole_format(data)
    if found := signed_format(data):
        return found
    # Viewers accept junk before a PDF's header; a text file may merely mention one.
    if claimed not in TEXT_FORMATS and b"%PDF-" in data[:1024]:
        return Format.PDF
    if data.startswith(b"{\\rtf"):
        raise ParseError("unsupported_format", "The file is RTF. Save it as DOCX.")
    if claimed in (Format.DOC, Format.XLS, Format.DOCX) and is_web_archive(data):
        return Format.HTML
    if encoding := text_encoding(data[:_SAMPLE_BYTES])[0]:
        return _text_format(data[:_SAMPLE_BYTES].decode(encoding, "replace"), name, claimed)
    if claimed is None or claimed in TEXT_FORMATS:
        raise ParseError("unsupported_format", f"The file holds binary data of an unknown kind. {_SUPPORTED}")
    raise ParseError("corrupt", f"The file does not start as {claimed.name} files do. Export or upload it again.")


def signed_format(data: bytes) -> Format | None:
    """Return the PDF or image format whose signature the bytes start with."""
    return next((format for format, signature in _SIGNATURES.items() if signature.match(data)), None)


def is_web_archive(data: bytes) -> bool:
    return bool(_WEB_ARCHIVE.match(data, 0, _SAMPLE_BYTES))


def text_encoding(data: bytes) -> tuple[str | None, float]:
    """Return the encoding, which is None for binary data, and how sure it is."""
    text = _NO_SIGN_OF_BINARY.sub(lambda found: b" " * len(found[0]), data)
    found = chardet.detect(
        text, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True, max_bytes=len(data) or 1
    )
    return found["encoding"], found["confidence"]


def _text_format(sample: str, name: str, claimed: Format | None) -> Format:
    # Business systems export HTML and delimited text under the suffixes that Office opens.
    if claimed in {Format.CSV, *ZIP_FORMATS, *LEGACY_FORMATS} and _HTML_START.match(sample):
        return Format.HTML
    if claimed in TEXT_FORMATS:
        return claimed
    if claimed is None:
        if suffix := PurePosixPath(name).suffix:
            raise ParseError(
                "unsupported_format",
                f"The suffix {suffix[:20]!r} is unknown; to read the file as plain text, name it .txt. {_SUPPORTED}",
            )
        return Format.HTML if _HTML_START.match(sample) else Format.TXT
    if "urn:schemas-microsoft-com:office:spreadsheet" in sample or "office/word/2003/wordml" in sample:
        raise ParseError("unsupported_format", "The file is Office 2003 XML. Save it as XLSX or DOCX.")
    if claimed is Format.XLS and not sample.lstrip().startswith(("<", "MIME-Version")):
        return Format.CSV
    raise ParseError(
        "corrupt", f"The file is named as {claimed.name} but holds text. Give it its true suffix, or export it again."
    )


def _zip_format(data: bytes, claimed: Format | None, settings: Settings) -> Format:
    # Counted on the raw bytes, because listing a million entries takes seconds.
    if data.count(b"PK\x01\x02") > settings.max_zip_entries:
        raise too_large("zip entries", settings.max_zip_entries, "max_zip_entries")
    try:
        with ZipFile(BytesIO(data)) as archive:
            names = [name.replace("\\", "/").lstrip("/").lower() for name in archive.namelist()]
    except (BadZipFile, NotImplementedError, ValueError):
        if claimed in ZIP_FORMATS:
            return claimed  # its route may salvage something
        raise ParseError("corrupt", "The file is a damaged zip archive. Export or upload it again.") from None
    if "xl/workbook.bin" in names:
        raise ParseError("unsupported_format", "The file is a binary workbook (XLSB). Save it as XLSX.")
    parts = (name for name in names if name.endswith((".xml", ".rels")))  # a user's folder may be called "word" too
    folders = Counter(folder for name in parts if (folder := name.partition("/")[0]) in _ZIP_FOLDERS)
    if folders:
        found = _ZIP_FOLDERS[folders.most_common(1)[0][0]]
        return Format.XLSM if (found, claimed) == (Format.XLSX, Format.XLSM) else found
    if claimed in ZIP_FORMATS and "[content_types].xml" in names:
        return claimed
    return Format.ZIP


def _ole_format(data: bytes) -> Format:
    import olefile

    try:
        with olefile.OleFileIO(BytesIO(data)) as container:
            encrypted = container.exists("EncryptedPackage")
            found = next((format for stream, format in _OLE_STREAMS.items() if container.exists(stream)), None)
    except (OSError, ValueError, IndexError, OverflowError, RecursionError):
        raise ParseError("corrupt", "The file is a damaged Office document. Export or upload it again.") from None
    if encrypted:
        raise ParseError("encrypted", "The file is protected by a password. Remove it in Office and save again.")
    if found is None:
        raise ParseError("unsupported_format", f"The file is an OLE container but no Office document. {_SUPPORTED}")
    return found
