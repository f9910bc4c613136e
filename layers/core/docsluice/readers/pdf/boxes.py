"""Geometry of boxes."""

from docsluice.model import Box


def area(box: Box) -> float:
    return max(box[2] - box[0], 0) * max(box[3] - box[1], 0)


def intersection(a: Box, b: Box) -> Box:
    """Has no area if they do not meet."""
    return max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])


def distance(a: Box, b: Box) -> float:
    """The wider of the gaps across and down. Negative if they overlap."""
    return max(a[0] - b[2], b[0] - a[2], a[1] - b[3], b[1] - a[3])


def in_one_column(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2]


def holds(box: Box, x: float, y: float) -> bool:
    return box[0] <= x <= box[2] and box[1] <= y <= box[3]
