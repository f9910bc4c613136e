"""CommonMark and GitHub Flavored Markdown, with footnotes, maths, front matter and embedded HTML."""

from docsluice.formats import Format
from docsluice.readers.decoding import decode_file
from docsluice.readers.html.addresses import Addresses
from docsluice.readers.markdown.blocks import read_blocks
from docsluice.readers.markdown.front_matter import read_front_matter
from docsluice.readers.markdown.inline import InlineReader
from docsluice.readers.markdown.syntax import parse_syntax
from docsluice.readers.markdown.tree_json import TextOrigin, tree_json
from docsluice.readers.spans import SourceText
from docsluice.reading import File, Reading
from docsluice.result import MARKDOWN_SYNTAX
from docsluice.settings import Settings


def read_markdown(file: File) -> Reading:
    doubts = Reading()
    text = decode_file(file, doubts)
    file.budget.spend_text(text, Format.MD)
    reading = markdown_reading(text, file.settings)
    reading.warnings += doubts.warnings
    return reading


def markdown_reading(text: str, settings: Settings, origin: TextOrigin = "SOURCE_MARKDOWN") -> Reading:
    """Read Markdown from a file or a provider. The syntax tree is the attachment `MARKDOWN_SYNTAX`."""
    source = SourceText(text.encode(errors="replace").decode())  # a provider's JSON can hold half a character
    reading = Reading()
    front_matter_end = read_front_matter(source, reading)
    document, references = parse_syntax(source, front_matter_end, settings)
    inline = InlineReader(references, Addresses(len(text), reading), reading, settings)
    reading.blocks += read_blocks(document, source, inline)
    reading.attachments[MARKDOWN_SYNTAX] = tree_json(document, source, origin)
    return reading
