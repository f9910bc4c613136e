"""Positions in decoded text, as the UTF-8 bytes and lines that citations use."""

import re
from array import array
from bisect import bisect_right
from itertools import accumulate

from docsluice.model import Locator, Span
from docsluice.readers.decoding import decode_file
from docsluice.reading import File, Reading

_LINE_END = re.compile(r"\r\n?|\n")
_STRIDE = 256


class SourceText:
    """Text with its line ends as saved. Methods take offsets in characters, and lines from 0."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.line_starts = array("q", [0])
        self.line_starts.extend(match.end() for match in _LINE_END.finditer(text))
        strides = (len(text[start : start + _STRIDE].encode()) for start in range(0, len(text), _STRIDE))
        self._bytes_before = None if text.isascii() else array("q", accumulate(strides, initial=0))

    def line_end(self, line: int) -> int:
        """Return where the line's text stops, before its line end."""
        if line + 1 >= len(self.line_starts):
            return len(self.text)
        following = self.line_starts[line + 1]
        return following - (2 if self.text.endswith("\r\n", 0, following) else 1)

    def trim(self, start: int, end: int) -> tuple[int, int]:
        """Narrow a stretch to leave out the white space around it."""
        stretch = self.text[start:end].rstrip()
        end = start + len(stretch)
        return end - len(stretch.lstrip()), end

    def byte(self, offset: int) -> int:
        """Return how many UTF-8 bytes stand before the character at `offset`."""
        if self._bytes_before is None:
            return offset
        stride = offset // _STRIDE
        return self._bytes_before[stride] + len(self.text[stride * _STRIDE : offset].encode())

    def line_and_column(self, offset: int) -> tuple[int, int]:
        """Return the line and the column, both from 1, as editors show them."""
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    def span(self, start: int, end: int) -> Span:
        return Span(
            start=self.byte(start),
            end=self.byte(end),
            start_line=bisect_right(self.line_starts, start),
            end_line=bisect_right(self.line_starts, max(start, end - 1)),
        )

    def locator(self, start: int, end: int) -> Locator:
        return Locator(span=self.span(start, end))


def source_text(file: File, reading: Reading) -> SourceText:
    """Return a text file's text, once its size has been counted. Doubts about its encoding go to `reading`."""
    text = decode_file(file, reading)
    file.budget.spend_text(text, file.format)
    return SourceText(text)


def with_newlines(text: str) -> str:
    """Turn Windows and old Mac line ends into plain ones."""
    return text.replace("\r\n", "\n").replace("\r", "\n")
