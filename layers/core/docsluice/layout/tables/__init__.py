"""Tables on one page. Rules and white space point to areas; a grid is laid over each; lookalikes are turned away."""

from collections.abc import Iterator
from itertools import pairwise
from math import inf
from typing import NamedTuple

from docsluice.geometry import Box, distance
from docsluice.layout.page import Page, Region, Word
from docsluice.layout.tables.build import build_grid
from docsluice.layout.tables.grid import Grid
from docsluice.layout.tables.growth import lengthened, widened, with_stranded_title
from docsluice.layout.tables.header import is_continuation
from docsluice.layout.tables.lattices import lattices
from docsluice.layout.tables.lines import words_in
from docsluice.layout.tables.lookalikes import is_table
from docsluice.layout.tables.ruling import Ruling, ruling_of
from docsluice.layout.tables.splice import splice
from docsluice.layout.tables.split_points import seams
from docsluice.layout.tables.stacks import areas_between, stacks
from docsluice.layout.tables.table import table_of
from docsluice.layout.tables.titles import without_titles
from docsluice.layout.tables.unruled import stretches, suggested_areas, tabbed_lines, wrapped_rows

_MAX_SEAMS = 8


class _Candidate(NamedTuple):
    box: Box
    ruling: Ruling
    ruled: bool
    """Whether rules, and not just its words, point to it."""
    limits: tuple[float, float] = (-inf, inf)
    """The seams above and below it, which it may not grow across."""


def mend_tables(page: Page) -> list[Region]:
    """Return the page's regions with its tables in place."""
    free = list(page.words)
    tables = []
    for candidate in _candidates(page, free):
        for grid in _grids_at(candidate, free, page):
            if is_continuation(grid, page):
                grid.header_rows = 0
            words = words_in(free, grid.box)
            tables.append(Region("table", grid.box, words, table=table_of(grid)))
            taken = set(map(id, words))
            free[:] = [word for word in free if id(word) not in taken]
    return splice(page.regions, tables)


def _candidates(page: Page, free: list[Word]) -> Iterator[_Candidate]:
    """The surest signs come first. `free` loses the words of each table that is found."""
    ruling, tabbed = ruling_of(page), tabbed_lines(page.words)
    framed = lattices(ruling)
    for box, own_ruling in framed:
        wide = widened(box, tabbed, free)
        has_room = wide != box and all(other is box or distance(wide, other) > 0 for other, _ in framed)
        yield _Candidate(wide if has_room else box, own_ruling, ruled=True)
    for stack in stacks(ruling.across):
        for box in areas_between(stack, free):
            yield _Candidate(widened(box, tabbed, free), ruling, ruled=True)
    tried = set()
    for area in suggested_areas(tabbed, wrapped_rows(page.runs)):
        for box in stretches(words_in(free, area)):
            if box not in tried:
                tried.add(box)
                yield _Candidate(box, ruling, ruled=False)


def _grids_at(candidate: _Candidate, free: list[Word], page: Page, depth: int = 0) -> Iterator[Grid]:
    """`free` loses the words of each grid before the next is laid, so that no two share any."""
    highest, lowest = candidate.limits
    words = [word for word in free if highest < word.y < lowest] if depth else free
    if not (grid := _grid_at(candidate, words, page)):
        return
    cuts = seams(grid, candidate.ruling) if depth < _MAX_SEAMS else []
    if not cuts:
        yield grid
        return
    left, top, right, bottom = grid.box
    for upper, lower in pairwise([highest, *cuts, lowest]):
        box = Box(left, max(top, upper), right, min(bottom, lower))
        for part in [box] if grid.walled else stretches(words_in(free, box)):
            yield from _grids_at(_Candidate(part, candidate.ruling, True, (upper, lower)), free, page, depth + 1)


def _grid_at(candidate: _Candidate, words: list[Word], page: Page) -> Grid | None:
    """A first grid shows where the table really starts and ends. If that is elsewhere, a second is laid there."""
    box, ruling, ruled, _ = candidate
    first = build_grid(box, words, ruling)
    if not first:
        return None
    extent = without_titles(first)
    if extent == box:
        extent = with_stranded_title(lengthened(first, words, ruling), first, words, page.height)
    grids = [first] if extent == box else [build_grid(extent, words, ruling), first]
    return next((grid for grid in grids if grid and is_table(grid, page, ruling, ruled)), None)
