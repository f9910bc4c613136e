"""One page while it is being read. Everything here is in points from the top left of the page turned upright."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from docsluice.model import Box, Kind, Table


class Font(NamedTuple):
    name: str
    size: float
    bold: bool = False
    italic: bool = False
    monospace: bool = False
    angle: int = 0
    """Degrees anticlockwise: text at 90 reads from the bottom up."""


class Word(NamedTuple):
    """Characters in one font with no gap between them. The box of level text is as tall as the font's size."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    font: Font
    spaced: bool = True
    """Whether the file has a space before it. If not, the gap decides."""
    link: str | None = None
    tag: str | None = None
    """Its role in a tagged PDF, such as "H2"."""

    @property
    def box(self) -> Box:
        return self[1:5]

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2


class Shape(NamedTuple):
    """The bounds of a drawn path. `fill` is its colour as AARRGGBB."""

    box: Box
    fill: str | None
    stroked: bool
    curved: bool


@dataclass
class Region:
    """A block in the making. A table has `table`; the text of any other kind is made from its words at the end."""

    kind: Kind
    box: Box
    words: list[Word] = field(default_factory=list)
    level: int | None = None
    table: Table | None = None


@dataclass
class PdfPage:
    """Each of `words` is in exactly one of `regions`, which are in reading order."""

    number: int
    width: float
    height: float
    words: list[Word] = field(default_factory=list)
    rules: list[Box] = field(default_factory=list)
    """Level and upright strokes, and the edges of filled rectangles."""
    shapes: list[Shape] = field(default_factory=list)
    regions: list[Region] = field(default_factory=list)


def bounds(words: Iterable[Word]) -> Box:
    _, lefts, tops, rights, bottoms, *_ = zip(*words, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def region_of(kind: Kind, words: list[Word], level: int | None = None) -> Region:
    return Region(kind, bounds(words), words, level)
