"""The parts of a MIME message: which make the body, which are pictures in it, and which are attached files."""

import re
from base64 import b64encode
from collections.abc import Iterator
from dataclasses import replace
from email.errors import CloseBoundaryNotFoundDefect, MessageError
from email.generator import BytesGenerator
from email.message import Message
from functools import partial
from io import BytesIO
from urllib.parse import unquote

from docsluice.detection import signed_format
from docsluice.errors import ParseError
from docsluice.formats import IMAGE_FORMATS, Format, named_format
from docsluice.markup.inline import asset_image
from docsluice.model import Block
from docsluice.readers.decoding import decode, labelled_encoding
from docsluice.readers.html import read_fragment
from docsluice.readers.mail.headers import file_name, header_text
from docsluice.readers.text import read_text
from docsluice.reading import File, Reading

_CONTENT_LINK = re.compile(r"""(?i)\bcid:([^\s"'<>)]+)""")
_SIGNATURES = ("application/pkcs7-signature", "application/x-pkcs7-signature", "application/pgp-signature")
_RICH_TEXT = ("text/rtf", "application/rtf")
_TRANSFER = "Content-Transfer-Encoding"
_SEALED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_SOFT_BREAK = re.compile(r"(?<!^--) \r?\n(?![>\r\n])", re.MULTILINE)


class BodyReader:
    def __init__(self, message: Message, file: File, reading: Reading) -> None:
        self._message, self._file, self._reading = message, file, reading
        parts = list(_own_parts(message))
        file.budget.spend_cells(len(parts))
        self._by_id = {header_text(part, "Content-ID").strip("<>"): part for part in parts}
        self._shown: set[Message] = set()
        if any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in message.defects):
            reading.warn("damaged_part", "The mail breaks off before its end. It may have been cut short.")

    def blocks(self) -> list[Block]:
        """Return the body's blocks, and attach the other parts to the reading."""
        parts = list(self._chosen(self._message))
        # All the text first: only then is it known which pictures it shows.
        texts = {part: self._text_blocks(part) for part in parts if _is_body_text(part)}
        return [block for part in parts for block in (texts[part] if part in texts else self._other_blocks(part))]

    def _chosen(self, part: Message) -> Iterator[Message]:
        """Return the parts that hold content. Of the versions of one text, only the richest does."""
        kind = part.get_content_type()
        if kind in _SEALED:
            self._reading.warn(
                "content_skipped", "The mail's body is encrypted or sealed. Save it from a mail program."
            )
        elif kind == "multipart/alternative" and (versions := _children(part)):
            best = max(reversed(versions), key=_richness)
            yield from self._chosen(best)
            others = (inner for version in versions if version is not best for inner in _own_parts(version))
            yield from (inner for inner in others if file_name(inner))
        elif children := _children(part):
            for child in children:
                yield from self._chosen(child)
        elif kind not in _SIGNATURES:
            yield part

    def _text_blocks(self, part: Message) -> list[Block]:
        if not (data := _payload(part)).strip():
            return []
        try:
            if part.get_content_type() in _RICH_TEXT:
                from docsluice.readers.rtf import read_rtf  # few mails need the Word reader

                return self._reading.take_in(read_rtf(self._file.converted(data, Format.RTF)))
            encoding = labelled_encoding(part.get_content_charset()) or self._file.settings.encoding
            text = decode(data, self._reading, encoding)
        except ParseError as error:
            if not error.declines:
                raise
            self._reading.warn("damaged_part", f"The mail's text could not be read. {error.message}")
            return []
        if part.get_content_type() == "text/html":
            return read_fragment(_CONTENT_LINK.sub(self._written_in, text), self._reading, self._file.settings)
        if str(part.get_param("format")).lower() == "flowed":
            text = _SOFT_BREAK.sub("" if str(part.get_param("delsp")).lower() == "yes" else " ", text)
        settings = self._file.settings.model_copy(update={"encoding": "utf-8"})
        plain = replace(self._file.converted(text.encode(), Format.TXT), settings=settings)
        return self._reading.take_in(read_text(plain))

    def _written_in(self, link: re.Match[str]) -> str:
        """Return the picture that a `cid:` link names as a data URL, which the HTML reader keeps."""
        part = self._by_id.get(unquote(link[1]))
        if part is None:
            self._reading.warn("image_missing", "A picture in the mail's text is not in the file.")
            return ""
        data = _payload(part)
        if signed_format(data) not in IMAGE_FORMATS:
            return ""
        self._shown.add(part)
        self._file.budget.spend_bytes(len(data))
        return f"data:image/{signed_format(data)};base64,{b64encode(data).decode()}"

    def _other_blocks(self, part: Message) -> list[Block]:
        """Return a figure for a picture that stands in the body by itself. Any other file is attached."""
        if part in self._shown:
            return []
        kind, name = part.get_content_type(), file_name(part)
        if kind == "message/rfc822" and part.is_multipart():
            inner = part.get_payload(0)
            assert isinstance(inner, Message)
            name = (name or header_text(inner, "Subject") or "message").replace("/", " ")
            name = re.sub(r"(?i)\.(?:eml|msg)$", "", name)
            self._reading.attach(f"{name}.eml", partial(_as_bytes, inner))
            return []
        if kind.startswith("image/") and part.get_content_disposition() != "attachment":
            data = _payload(part)
            if (format := signed_format(data)) in IMAGE_FORMATS:
                asset_id = self._reading.add_asset(data, f"image/{format}")
                return [Block(kind="figure", text=asset_image(name, asset_id), asset_id=asset_id)]
        is_other_text = kind.startswith(("text/", "message/")) and not named_format(kind)
        self._reading.attach(name, partial(_payload, part), "text/plain" if is_other_text else kind)
        return []


def _children(part: Message) -> list[Message]:
    """Return the parts of a multipart. A forwarded mail keeps its own."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        return []
    return [child for child in part.get_payload() if isinstance(child, Message)]


def _own_parts(part: Message) -> Iterator[Message]:
    children = _children(part)
    yield from (inner for child in children for inner in _own_parts(child)) if children else [part]


def _is_body_text(part: Message) -> bool:
    # A multipart whose boundary never comes is one text.
    is_text = (
        part.get_content_type() in ("text/plain", "text/html", *_RICH_TEXT)
        or part.get_content_maintype() == "multipart"
    )
    return is_text and part.get_content_disposition() != "attachment" and not file_name(part)


def _richness(version: Message) -> int:
    kinds = {part.get_content_type() for part in _own_parts(version) if _is_body_text(part) and _payload(part).strip()}
    return 2 if "text/html" in kinds else int(bool(kinds))


def _payload(part: Message) -> bytes:
    if part.is_multipart():  # a delivery report is a list of header blocks
        return b"\n".join(_as_bytes(inner) for inner in part.get_payload() if isinstance(inner, Message))
    if _TRANSFER in part:  # the standard library does not know "base64 " with a space
        part.replace_header(_TRANSFER, str(part[_TRANSFER]).strip())
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _as_bytes(message: Message) -> bytes:
    written = BytesIO()
    try:
        BytesGenerator(written, mangle_from_=False, maxheaderlen=0).flatten(message)
    except (MessageError, UnicodeError, TypeError):
        raise ParseError("corrupt", "Its headers are broken.") from None
    return written.getvalue()
