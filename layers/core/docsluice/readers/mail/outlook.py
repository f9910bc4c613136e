"""An Outlook file (MS-OXMSG) as a MIME message. Its properties are numbered streams in an OLE container."""

import email
import re
import struct
from base64 import b64encode
from datetime import UTC, datetime, timedelta
from email.message import Message
from email.mime.application import MIMEApplication
from email.mime.message import MIMEMessage
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.utils import format_datetime
from io import BytesIO
from typing import Any

import olefile

from docsluice.errors import ParseError, too_large
from docsluice.readers.decoding import decode, labelled_encoding
from docsluice.readers.mail.outlook_rtf import html_in_rtf
from docsluice.readers.office.embedded import OLE_FAULTS
from docsluice.reading import File

_SUBJECT, _SENT, _DELIVERED = 0x0037, 0x0039, 0x0E06
_SENDER_NAME, _SENDER_ADDRESSES = 0x0C1A, (0x5D01, 0x0C1F, 0x5D02, 0x0065)
_TEXT, _RTF, _HTML = 0x1000, 0x1009, 0x1013
_CODE_PAGE, _INTERNET_CODE_PAGE = 0x3FFD, 0x3FDE
_RECIPIENT_TYPE, _DISPLAY_NAME, _ADDRESSES = 0x0C15, 0x3001, (0x39FE, 0x3003)
_DATA, _FILE_NAMES, _MEDIA_TYPE, _CONTENT_ID = 0x3701, (0x3707, 0x3704, 0x3001), 0x370E, 0x3712
_RECIPIENT_HEADERS = {1: ("To", 0x0E04), 2: ("Cc", 0x0E03), 3: ("Bcc", 0x0E02)}
_CHARSETS = {65001: "utf-8", 20127: "ascii", 20866: "koi8-r", 28591: "latin-1", 28592: "iso8859-2", 54936: "gb18030"}
_ADDRESS = re.compile(r"[\w.+'=-]+@[\w.-]+", re.ASCII)
# The bytes before the table of fixed-size properties.
_TOP_HEADER, _INNER_MAIL_HEADER, _OTHER_HEADER = 32, 24, 8


def outlook_message(file: File) -> Message:
    try:
        with olefile.OleFileIO(BytesIO(file.data)) as container:
            return _message(_Storage(container, container.root, [], file, _TOP_HEADER), file.depth)
    except OLE_FAULTS:
        raise ParseError("corrupt", "The Outlook file is damaged. Save it from Outlook again.") from None


class _Storage:
    """The properties of a mail, a recipient or an attachment."""

    def __init__(
        self,
        container: "olefile.OleFileIO[str]",
        entry: Any,
        path: list[str],
        file: File,
        header: int,
        charset: str | None = None,
    ) -> None:
        self.file, self._container, self._path = file, container, path
        self._entries = {kid.name.upper(): kid for kid in entry.kids}
        table = self._stream("__properties_version1.0")[header:]
        rows = struct.iter_unpack("<HHIQ", table[: len(table) // 16 * 16])
        self.numbers: dict[int, int] = {name: value % 2**32 if kind == 3 else value for kind, name, _, value in rows}
        self._charset = self.charset(_CODE_PAGE) or charset

    def charset(self, name: int) -> str | None:
        page = self.numbers.get(name)
        return labelled_encoding(_CHARSETS.get(page, f"cp{page}")) if page else None

    def data(self, name: int) -> bytes:
        return self._stream(f"__substg1.0_{name:04X}0102")

    def text(self, *names: int) -> str:
        """Return the first of these properties that has a value."""
        for name in names:
            if wide := self._stream(f"__substg1.0_{name:04X}001F"):
                return wide.decode("utf-16-le", "replace").rstrip("\0")
            if narrow := self._stream(f"__substg1.0_{name:04X}001E").rstrip(b"\0"):
                return decode(narrow, encoding=self._charset or self.file.settings.encoding)
        return ""

    def storages(self, prefix: str, header: int = _OTHER_HEADER) -> list["_Storage"]:
        found = [kid for name, kid in sorted(self._entries.items()) if name.startswith(prefix.upper()) and kid.kids]
        return [
            _Storage(self._container, kid, [*self._path, kid.name], self.file, header, self._charset) for kid in found
        ]

    def _stream(self, name: str) -> bytes:
        entry = self._entries.get(name.upper())
        if entry is None or entry.entry_type != olefile.STGTY_STREAM:
            return b""
        self.file.budget.spend_bytes(min(entry.size, len(self.file.data)))  # streams may share their sectors
        return self._container.openstream([*self._path, entry.name]).read()


def _message(mail: _Storage, depth: int) -> Message:
    if depth > mail.file.settings.max_part_depth:
        raise too_large("levels of files inside files", mail.file.settings.max_part_depth, "max_part_depth")
    attachments = [_attachment(found, depth) for found in mail.storages("__attach_version1.0")]
    # A signed mail is stored whole, as its one attachment.
    is_signed = any(part.get_content_type() == "multipart/signed" for part in attachments)
    message = MIMEMultipart(
        boundary=f"=_{depth}_=", _subparts=attachments if is_signed else [_body(mail), *attachments]
    )
    message["Subject"] = _encoded(mail.text(_SUBJECT))
    message["From"] = _person(mail.text(_SENDER_NAME), [mail.text(name) for name in _SENDER_ADDRESSES])
    recipients = mail.storages("__recip_version1.0")
    for kind, (header, summary) in _RECIPIENT_HEADERS.items():
        own = (found for found in recipients if found.numbers.get(_RECIPIENT_TYPE, 1) % 16 == kind)
        people = [_person(found.text(_DISPLAY_NAME), [found.text(name) for name in _ADDRESSES]) for found in own]
        separator = ", " if all("@" in person for person in people) else "; "
        message[header] = separator.join(people) or _encoded(mail.text(summary))
    if sent := mail.numbers.get(_SENT) or mail.numbers.get(_DELIVERED):
        message["Date"] = format_datetime(datetime(1601, 1, 1, tzinfo=UTC) + timedelta(microseconds=sent // 10))
    return message


def _body(mail: _Storage) -> Message:
    if data := mail.data(_HTML):
        html = decode(data, encoding=mail.charset(_INTERNET_CODE_PAGE) or mail.file.settings.encoding)
    else:
        html = mail.text(_HTML) or html_in_rtf(mail.data(_RTF), mail.file.budget)
    return MIMEText(html, "html", "utf-8") if html else MIMEText(mail.text(_TEXT), "plain", "utf-8")


def _attachment(attachment: _Storage, depth: int) -> Message:
    name, data, media_type = attachment.text(*_FILE_NAMES), attachment.data(_DATA), attachment.text(_MEDIA_TYPE)
    inner = attachment.storages(f"__substg1.0_{_DATA:04X}000D", _INNER_MAIL_HEADER)
    if inner and inner[0].numbers:
        return MIMEMessage(_message(inner[0], depth + 1))
    if media_type == "multipart/signed":
        return email.message_from_bytes(data)
    part = MIMEApplication(data)
    if media_type.isprintable() and media_type.isascii() and not media_type.startswith(("message/", "multipart/")):
        part.replace_header("Content-Type", media_type or "application/octet-stream")
    part.add_header("Content-Disposition", "attachment", filename=("utf-8", "", name))
    part["Content-ID"] = _encoded(attachment.text(_CONTENT_ID))
    return part


def _person(name: str, addresses: list[str]) -> str:
    """Return a name and address for a header. Inside a company, Outlook may know only a directory's path."""
    address = next((found for found in addresses if _ADDRESS.fullmatch(found)), "")
    return f"{_encoded(name)} <{address}>".strip() if address else _encoded(name)


def _encoded(text: str) -> str:
    return f"=?utf-8?b?{b64encode(text.encode()).decode()}?=" if text else ""
