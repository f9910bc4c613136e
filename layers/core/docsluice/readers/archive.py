"""A zip archive: each file in it becomes a section of one document. Nothing is written to disk."""

import re
import stat
from collections.abc import Callable
from functools import partial
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from docsluice.errors import ParseError
from docsluice.readers.office.archive import ZIP_FAULTS
from docsluice.reading import File, Reading, check_size

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_SYSTEM_FILE = re.compile(r"(?i)(?:^|/)(?:__MACOSX/|\.git/|\._|~\$|(?:\.DS_Store|Thumbs\.db|desktop\.ini)$)")
_TWO_HIGH_BYTES = re.compile(rb"[\x81-\xfe][\xa1-\xfe]")


def read_zip(file: File) -> Reading:
    try:
        archive = ZipFile(BytesIO(file.data))
    except ZIP_FAULTS:
        raise ParseError("corrupt", "The file is a damaged zip archive. Export or upload it again.") from None
    file.budget.spend_on_archive(archive.infolist())
    name_of = _name_reader(archive.infolist(), file.settings.encoding)
    entries = [(name_of(entry), entry) for entry in archive.infolist() if entry.file_size]
    entries = [(name, entry) for name, entry in entries if not (name.endswith("/") or _SYSTEM_FILE.search(name))]
    if entries and all(entry.flag_bits & _ENCRYPTED for _, entry in entries):
        _unpacked(archive, min((entry for _, entry in entries), key=lambda entry: entry.file_size), file)
    reading = Reading()
    for name, entry in sorted(entries, key=lambda pair: pair[0].split("/")):
        reading.attach(name, partial(_unpacked, archive, entry, file))
    return reading


def _name_reader(entries: list[ZipInfo], encoding: str | None) -> Callable[[ZipInfo], str]:
    """Return what reads an entry's name. One that is not marked as UTF-8 is in its maker's code page, which is unsaid.

    A few names are too short for detection. Chinese is known by its pairs of high bytes: an accent stands alone.
    """
    unmarked = {entry: entry.orig_filename.encode("cp437") for entry in entries if not entry.flag_bits & _UTF8_NAME}
    names = b"/".join(unmarked.values())
    if names.decode(errors="ignore").encode() == names:
        encoding = "utf-8"
    elif encoding is None:
        is_chinese = 4 * len(_TWO_HIGH_BYTES.findall(names)) > sum(byte > 0x7F for byte in names)
        encoding = "gb18030" if is_chinese else "cp437"

    def name_of(entry: ZipInfo) -> str:
        name = unmarked[entry].decode(encoding, "replace") if entry in unmarked else entry.orig_filename
        return name.replace("\\", "/")

    return name_of


def _unpacked(archive: ZipFile, entry: ZipInfo, file: File) -> bytes:
    check_size(entry.file_size, file.settings)
    if stat.S_ISLNK(entry.external_attr >> 16):
        raise ParseError("unsupported_format", "It is a link, and links are not followed.")
    # zipfile unpacks the other methods with no bound on their size, or not at all.
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        cause = "encrypted with AES" if entry.flag_bits & _ENCRYPTED else "packed by a rare method"
        raise ParseError("unsupported_format", f"It is {cause}. Unpack the archive, or zip it again with Deflate.")
    try:
        with archive.open(entry, pwd=file.password.encode() if file.password else None) as stream:
            return stream.read(entry.file_size)
    except (RuntimeError, *ZIP_FAULTS):
        if entry.flag_bits & _ENCRYPTED:
            advice = "The password is wrong." if file.password else "Give it with --password."
            raise ParseError("encrypted", f"The archive is protected by a password. {advice}") from None
        raise ParseError("corrupt", "It cannot be unpacked.") from None
