"""Connected patches of a mask."""

from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from docsluice.geometry import Box


class Patch(NamedTuple):
    """Pixels that touch, as runs along their rows. A run's end is excluded."""

    rows: NDArray[numpy.intp]
    starts: NDArray[numpy.intp]
    ends: NDArray[numpy.intp]

    @property
    def box(self) -> Box:
        return Box(int(self.starts.min()), int(self.rows[0]), int(self.ends.max()), int(self.rows[-1]) + 1)

    @property
    def pixels(self) -> int:
        return int((self.ends - self.starts).sum())


def patches(mask: NDArray[numpy.bool_]) -> list[Patch]:
    """Return the groups of pixels that touch at a side or a corner, from the top."""
    stride = mask.shape[1] + 2
    changes = numpy.flatnonzero(numpy.diff(numpy.pad(mask, ((0, 0), (1, 1))).ravel()))
    starts, ends = changes[::2], changes[1::2]
    if not len(starts):
        return []
    # The runs of the row above that each run touches.
    firsts, lasts = numpy.searchsorted(ends, starts - stride), numpy.searchsorted(starts, ends - stride, "right")
    parents = list(range(len(starts)))

    def root(run: int) -> int:
        while parents[run] != run:
            parents[run] = parents[parents[run]]
            run = parents[run]
        return run

    for run, (first, last) in enumerate(zip(firsts.tolist(), lasts.tolist(), strict=True)):
        for above in range(first, last):
            earlier, later = sorted((root(above), root(run)))
            parents[later] = earlier
    roots = numpy.array([root(run) for run in range(len(starts))])
    order = numpy.argsort(roots, kind="stable")
    groups = numpy.split(order, numpy.flatnonzero(numpy.diff(roots[order])) + 1)
    return [Patch(starts[runs] // stride, starts[runs] % stride, ends[runs] % stride) for runs in groups]
