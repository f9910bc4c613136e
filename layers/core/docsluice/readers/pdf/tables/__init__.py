"""Tables on one page. Rules and white space point to areas; a grid is laid over each; lookalikes are turned away."""

from collections.abc import Iterator
from itertools import pairwise
from math import inf
from typing import NamedTuple

from docsluice.model import Box
from docsluice.readers.pdf.boxes import distance
from docsluice.readers.pdf.page import PdfPage, Region, Word
from docsluice.readers.pdf.tables.build import build_grid
from docsluice.readers.pdf.tables.grid import Grid
from docsluice.readers.pdf.tables.growth import lengthened, widened, with_stranded_title
from docsluice.readers.pdf.tables.header import is_continuation
from docsluice.readers.pdf.tables.lattices import lattices
from docsluice.readers.pdf.tables.lines import words_in
from docsluice.readers.pdf.tables.lookalikes import is_table
from docsluice.readers.pdf.tables.ruling import Ruling, ruling_of
from docsluice.readers.pdf.tables.seams import seams
from docsluice.readers.pdf.tables.splice import splice
from docsluice.readers.pdf.tables.stacks import areas_between, stacks
from docsluice.readers.pdf.tables.table import table_of
from docsluice.readers.pdf.tables.titles import without_titles
from docsluice.readers.pdf.tables.unruled import stretches, suggested_areas, tabbed_lines, wrapped_rows

_MAX_SEAMS = 8


class _Candidate(NamedTuple):
    box: Box
    ruling: Ruling
    ruled: bool
    """Whether rules, and not just its words, point to it."""


def mend_tables(page: PdfPage) -> list[Region]:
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


def _candidates(page: PdfPage, free: list[Word]) -> Iterator[_Candidate]:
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


def _grids_at(candidate: _Candidate, words: list[Word], page: PdfPage, depth: int = 0) -> list[Grid]:
    grid = _grid_at(candidate, words, page)
    if grid and depth < _MAX_SEAMS and (cuts := seams(grid, candidate.ruling)):
        parts = _parts(grid, cuts, words, candidate.ruling)
        return [found for part, its_words in parts for found in _grids_at(part, its_words, page, depth + 1)]
    return [grid] if grid else []


def _grid_at(candidate: _Candidate, words: list[Word], page: PdfPage) -> Grid | None:
    """A first grid shows where the table really starts and ends. If that is elsewhere, a second is laid there."""
    box, ruling, ruled = candidate
    first = build_grid(box, words, ruling)
    if not first:
        return None
    extent = without_titles(first)
    if extent == box:
        extent = with_stranded_title(lengthened(first, words, ruling), first, words, page.height)
    grids = [first] if extent == box else [build_grid(extent, words, ruling), first]
    return next((grid for grid in grids if grid and is_table(grid, page, ruling, ruled)), None)


def _parts(
    whole: Grid, cuts: list[float], words: list[Word], ruling: Ruling
) -> Iterator[tuple[_Candidate, list[Word]]]:
    """Each part comes with only the words on its side of the cuts, so that it cannot grow across them."""
    left, top, right, bottom = whole.box
    for upper, lower in pairwise([-inf, *cuts, inf]):
        its_words = [word for word in words if upper < word.y < lower]
        box = left, max(top, upper), right, min(bottom, lower)
        for part in [box] if whole.walled else stretches(words_in(its_words, box)):
            yield _Candidate(part, ruling, ruled=True), its_words
