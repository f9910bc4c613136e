"""Source code and configuration files, kept exactly as typed."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise
from pathlib import PurePosixPath

from docsluice.model import Block
from docsluice.readers.spans import SourceText, source_text, with_newlines
from docsluice.reading import File, Reading

# After an empty line, what starts at the margin starts a function, a class or a section.
_DEFINITION_START = re.compile(r"(?:\n[ \t]*\r?\n|\r[ \t]*\r)(?=[^\s)\]}])")


def read_code(file: File) -> Reading:
    reading = Reading()
    source = source_text(file, reading)
    reading.blocks = file.budget.take_blocks(code_blocks(source, PurePosixPath(file.name).suffix[1:].lower()))
    return reading


def code_blocks(source: SourceText, language: str) -> Iterator[Block]:
    """Return one block for each top-level definition, so that a chunk ends between two where it can."""
    starts = (found.end() for found in _DEFINITION_START.finditer(source.text))
    for start, end in pairwise(chain([0], starts, [len(source.text)])):
        stretch = source.text[start:end].rstrip()
        if text := stretch.lstrip("\r\n"):
            end = start + len(stretch)
            locator = source.locator(end - len(text), end)
            yield Block(kind="code", text=with_newlines(text), language=language or None, locator=locator)
