"""A line as OCR gives it: words with no wide gap between them, in a box a little larger than they are."""

from collections.abc import Iterable
from statistics import median
from typing import NamedTuple

from docsluice.geometry import Box
from docsluice.markup.scripts import UNSPACED


class TextLine(NamedTuple):
    text: str
    box: Box
    confidence: float
    stroke: float = 0
    """How thick its letters are drawn."""
    parts: int = 1
    """How many lines that stood side by side were joined to make it."""

    @property
    def left(self) -> float:
        return self.box[0]

    @property
    def right(self) -> float:
        return self.box[2]

    @property
    def middle(self) -> float:
        """Halfway down."""
        return (self.box[1] + self.box[3]) / 2

    @property
    def runs_down(self) -> bool:
        return len(self.text) > 2 and self.box[3] - self.box[1] > 1.5 * (self.right - self.left)

    @property
    def size(self) -> float:
        """The height of its letters, with the box's margin."""
        return max(self.right - self.left if self.runs_down else self.box[3] - self.box[1], 1)

    @property
    def length(self) -> float:
        return self.box[3] - self.box[1] if self.runs_down else self.right - self.left

    @property
    def ems(self) -> float:
        return ems(self.text)

    @property
    def is_chinese(self) -> bool:
        return self.ems > 0.75 * len(self.text)


def ems(text: str) -> float:
    """Estimate a text's width, in the widths of a Chinese character."""
    return (len(text) + len(UNSPACED.findall(text))) / 2


def body_size(lines: Iterable[TextLine]) -> float:
    """The size of the median letter."""
    return median(line.size for line in lines for _ in line.text)
