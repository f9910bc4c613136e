"""The three ways to measure a page: as the file stores it, as it is displayed, and turned so its text is upright."""

from typing import NamedTuple

from docsluice.geometry import Box


class Frame(NamedTuple):
    crop: tuple[float, float, float, float]
    """Left, bottom, right and top of the visible area, as stored."""
    rotation: int
    """Degrees clockwise from stored to upright."""
    turn: int
    """Degrees clockwise from displayed to upright."""
    downward: bool = False
    """Whether the page is written in columns, and turned only to read them as lines."""

    @property
    def size(self) -> tuple[float, float]:
        """The width and height when upright."""
        left, bottom, right, top = self.crop
        return (top - bottom, right - left) if self.rotation % 180 else (right - left, top - bottom)

    @property
    def matrix(self) -> tuple[float, ...]:
        """The transformation from stored to upright, as PDF writes one."""
        (e, f), (a, b), (c, d) = (self.upright(x, y, x, y)[:2] for x, y in ((0, 0), (1, 0), (0, 1)))
        return round(a - e), round(b - f), round(c - e), round(d - f), e, f

    def upright(self, left: float, bottom: float, right: float, top: float) -> Box:
        """Convert a stored rectangle, whose y runs upward."""
        x0, y0, x1, y1 = self.crop
        box = Box(left - x0, y1 - top, right - x0, y1 - bottom)
        return turned(box, self.rotation, x1 - x0, y1 - y0) if self.rotation else box

    def displayed(self, box: Box) -> Box:
        """Convert an upright box for a locator: inside the page, to a hundredth of a point."""
        width, height = self.size
        left, top, right, bottom = box
        if self.turn or not (0 <= left <= right <= width and 0 <= top <= bottom <= height):
            inside = Box(_clamp(left, width), _clamp(top, height), _clamp(right, width), _clamp(bottom, height))
            left, top, right, bottom = turned(inside, -self.turn % 360, width, height)
        return Box(round(left, 2), round(top, 2), round(right, 2), round(bottom, 2))


def turned(box: Box, degrees: int, width: float, height: float) -> Box:
    """Return where a box lands when its page, of this size, is turned clockwise."""
    left, top, right, bottom = box
    match degrees:
        case 90:
            return Box(height - bottom, left, height - top, right)
        case 180:
            return Box(width - right, height - bottom, width - left, height - top)
        case 270:
            return Box(top, width - right, bottom, width - left)
        case _:
            return box


def _clamp(value: float, limit: float) -> float:
    return 0.0 if value < 0 else limit if value > limit else value
