"""Which format a file is in: what it claims to be, checked against its bytes."""

import re
from collections import Counter
from enum import StrEnum
from io import BytesIO
from pathlib import PurePosixPath
from zipfile import BadZipFile, ZipFile

import chardet

from docsluice.errors import ParseError, too_large
from docsluice.settings import Settings


class Format(StrEnum):
    TXT = "txt"
    MD = "md"
    HTML = "html"
    CSV = "csv"
    TSV = "tsv"
    DOCX = "docx"
    XLSX = "xlsx"
    XLSM = "xlsm"
    PPTX = "pptx"
    DOC = "doc"
    XLS = "xls"
    PPT = "ppt"
    PDF = "pdf"
    PNG = "png"
    JPEG = "jpeg"
    WEBP = "webp"
    BMP = "bmp"
    GIF = "gif"
    TIFF = "tiff"


TEXT_FORMATS = frozenset({Format.TXT, Format.MD, Format.HTML, Format.CSV, Format.TSV})
ZIP_FORMATS = frozenset({Format.DOCX, Format.XLSX, Format.XLSM, Format.PPTX})
LEGACY_FORMATS = frozenset({Format.DOC, Format.XLS, Format.PPT})
IMAGE_FORMATS = frozenset({Format.PNG, Format.JPEG, Format.WEBP, Format.BMP, Format.GIF, Format.TIFF})

_NAMES: dict[str, Format] = {
    **{format.value: format for format in Format},
    **dict.fromkeys(("text", "log", "text/plain"), Format.TXT),
    **dict.fromkeys(("markdown", "mdown", "mkd", "text/markdown", "text/x-markdown"), Format.MD),
    **dict.fromkeys(("htm", "xhtml", "mht", "mhtml", "text/html", "application/xhtml+xml"), Format.HTML),
    **dict.fromkeys(("text/csv", "application/csv"), Format.CSV),
    **dict.fromkeys(("tab", "text/tab-separated-values"), Format.TSV),
    **dict.fromkeys(("docm", "dotx", "dotm"), Format.DOCX),
    **dict.fromkeys(("pptm", "ppsx", "potx"), Format.PPTX),
    **dict.fromkeys(("jpg", "jpe", "jfif"), Format.JPEG),
    **{f"image/{format}": format for format in IMAGE_FORMATS},
    "xltx": Format.XLSX,
    "tif": Format.TIFF,
    "application/pdf": Format.PDF,
    "application/msword": Format.DOC,
    "application/vnd.ms-excel": Format.XLS,
    "application/vnd.ms-powerpoint": Format.PPT,
    "application/vnd.ms-excel.sheet.macroenabled.12": Format.XLSM,
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": Format.DOCX,
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": Format.XLSX,
    "application/vnd.openxmlformats-officedocument.presentationml.presentation": Format.PPTX,
}

_SIGNATURES = {
    Format.PDF: re.compile(rb"%PDF-"),
    Format.PNG: re.compile(rb"\x89PNG\r\n\x1a\n"),
    Format.JPEG: re.compile(rb"\xff\xd8\xff"),
    Format.WEBP: re.compile(rb"RIFF....WEBP", re.DOTALL),
    Format.BMP: re.compile(rb"BM.{12}[\x0c-\x7c]\0\0\0", re.DOTALL),
    Format.GIF: re.compile(rb"GIF8[79]a"),
    Format.TIFF: re.compile(rb"II[*+]\0|MM\0[*+]"),
}
_ZIP_FOLDERS = {"word": Format.DOCX, "xl": Format.XLSX, "ppt": Format.PPTX}
_OLE_STREAMS = {
    "WordDocument": Format.DOC,
    "Workbook": Format.XLS,
    "Book": Format.XLS,
    "PowerPoint Document": Format.PPT,
}
_HTML_START = re.compile(
    r"(?is)\ufeff?(?:\s|<\?xml[^>]*>|<!--.*?-->)*+<(?:!doctype html|html|head|meta|style|body|table|div)[\s>]"
)
_WEB_ARCHIVE = re.compile(rb"(?i)(?:\xef\xbb\xbf)?\s*+(?:[\w-]+:.*\n|[ \t].*\n)*?content-type:\s*multipart/related")
TERMINAL_CODE = r"\x1b\[[0-9;]*[mK]"
"""Logs are full of them."""
_NO_SIGN_OF_BINARY = re.compile(TERMINAL_CODE.encode() + rb"|\x1a(?<=\n.)\Z")  # DOS ends a file with Ctrl-Z
_SAMPLE_BYTES = 8192
_SUPPORTED = f"docsluice reads {', '.join(format.name for format in Format)}."


def claimed_format(name: str, file_type: str | None = None, mime_type: str | None = None) -> Format | None:
    """Return the format that a declared type, else the suffix, else the MIME type names."""
    if file_type:
        if declared := _named(file_type):
            return declared
        raise ParseError("unsupported_format", f"The declared type {file_type[:80]!r} is unknown. {_SUPPORTED}")
    return _named(PurePosixPath(name).suffix) or _named(mime_type or "")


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


def _named(label: str) -> Format | None:
    return _NAMES.get(label.partition(";")[0].strip().removeprefix(".").lower())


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
    folders = Counter(folder for name in names if (folder := name.partition("/")[0]) in _ZIP_FOLDERS)
    if folders:
        found = _ZIP_FOLDERS[folders.most_common(1)[0][0]]
        return Format.XLSM if (found, claimed) == (Format.XLSX, Format.XLSM) else found
    if claimed in ZIP_FORMATS and "[content_types].xml" in names:
        return claimed
    raise ParseError("unsupported_format", f"The file is a zip archive but no Office document. {_SUPPORTED}")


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
