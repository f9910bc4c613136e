"""Whole files that stand in the text and that Word converts on opening: HTML, web archives, text and DOCX."""

import email
import re
from base64 import b64encode
from email.message import Message

from docsluice.errors import ParseError
from docsluice.formats import Format
from docsluice.markup.inline import escape
from docsluice.model import Block
from docsluice.readers.decoding import decode
from docsluice.readers.office.package import Part
from docsluice.readers.office.xml import Element, R
from docsluice.readers.word.allowance import Allowance
from docsluice.readers.word.story import Story
from docsluice.reading import File

_WEB_ARCHIVE_TYPES = ("message/rfc822", "multipart/related")
_SOURCE = re.compile(r"""(?i)(?<=\bsrc=["'])[^"'<>]+""")


def embedded_blocks(story: Story, reference: Element) -> list[Block]:
    locator = story.pages.locator
    part = story.part.related(reference.get(f"{R}id"))
    if part is None:
        story.reading.warn("damaged_part", "An embedded document is missing from the file.", locator)
        return []
    try:
        blocks = _read(story, part)
    except ParseError as error:
        if not error.declines:
            raise
        story.reading.warn("damaged_part", f"An embedded document could not be read. {error.message}", locator)
        return []
    return [block.model_copy(update={"locator": locator}) for block in blocks]


def _read(story: Story, part: Part) -> list[Block]:
    data = part.read()
    if data.startswith(b"PK\x03\x04"):
        return story.read_embedded(File(part.name, data, Format.DOCX, story.settings), story)
    if data.startswith(b"{\\rtf"):
        story.place.skip("An embedded RTF document")
        return []
    if part.content_type in _WEB_ARCHIVE_TYPES or part.name.endswith((".mht", ".mhtml")):
        return _html_blocks(story, _web_archive_html(data, story.allowance))
    if "html" in part.content_type or part.name.endswith((".htm", ".html", ".xhtml")):
        return _html_blocks(story, decode(data))
    if part.content_type == "text/plain" or part.name.endswith(".txt"):
        return [Block(kind="paragraph", text=escape(line.strip())) for line in decode(data).splitlines()]
    story.place.skip("An embedded document of an unknown kind")
    return []


def _html_blocks(story: Story, html: str) -> list[Block]:
    from docsluice.readers.html import read_fragment  # few files need its libraries

    return read_fragment(html, story.reading, story.settings)


def _web_archive_html(data: bytes, allowance: Allowance) -> str:
    """Return the archive's page, with the pictures that it carries written into it."""
    try:
        files = list(email.message_from_bytes(data.lstrip()).walk())
    except RecursionError:
        raise ParseError("corrupt", "Its web archive is nested too deeply.") from None
    page = next((file for file in files if file.get_content_type() == "text/html"), None)
    if page is None:
        raise ParseError("corrupt", "Its web archive holds no page.")
    pictures = {
        _file_name(str(file.get(header, ""))): file
        for file in files
        for header in ("Content-Location", "Content-ID")
        if file.get_content_maintype() == "image"
    }

    def written_in(source: re.Match[str]) -> str:
        picture = pictures.get(_file_name(source[0]))
        if picture is None:
            return source[0]
        encoded = b64encode(_payload(picture)).decode()
        allowance.spend(len(encoded))
        return f"data:{picture.get_content_type()};base64,{encoded}"

    return _SOURCE.sub(written_in, decode(_payload(page)))


def _payload(file: Message) -> bytes:
    payload = file.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _file_name(address: str) -> str:
    return re.split(r"[/\\:]", address.strip("<> "))[-1]
