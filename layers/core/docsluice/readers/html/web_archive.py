"""A page saved with its pictures as one MIME message: MHTML, and what Confluence exports as a Word file."""

import email
import re
from base64 import b64encode
from collections.abc import Callable
from email.message import Message

from docsluice.errors import ParseError
from docsluice.readers.decoding import decode

_SOURCE = re.compile(r"""(?i)(?<=\bsrc=["'])[^"'<>]+""")


def web_archive_html(data: bytes, spend: Callable[[int], None]) -> str:
    """Return the archive's page, with the pictures that it carries written into it. `spend` is told their sizes."""
    try:
        files = list(email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip()).walk())
    except RecursionError:
        raise ParseError("corrupt", "The web archive is nested too deeply. Save the page as HTML.") from None
    pages = [_payload(file) for file in files if file.get_content_type() == "text/html"]
    if not pages:
        raise ParseError("corrupt", "The web archive holds no page. Save it again.")
    pictures = {
        _file_name(str(file.get(header, ""))): file
        for file in files
        for header in ("Content-Location", "Content-ID")
        if file.get_content_maintype() in ("image", "application")  # Confluence calls every picture an octet stream
    }

    def written_in(source: re.Match[str]) -> str:
        picture = pictures.get(_file_name(source[0]))
        if picture is None:
            return source[0]
        encoded = b64encode(_payload(picture)).decode()
        spend(len(encoded))
        return f"data:{picture.get_content_type()};base64,{encoded}"

    # Excel saves a frame for each sheet. On other pages the further parts are advertisements and the like.
    shown = pages[1:] if b"<frameset" in pages[0] else pages[:1]
    return _SOURCE.sub(written_in, "".join(map(decode, shown)))


def _payload(file: Message) -> bytes:
    payload = file.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _file_name(address: str) -> str:
    return re.split(r"[/\\:]", address.strip("<> "))[-1]
