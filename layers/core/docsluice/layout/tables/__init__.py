"""Tables on one page. Rules and white space point to areas; a grid is laid over each; lookalikes are turned away."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import inf
from typing import NamedTuple

from docsluice.geometry import Box, distance, in_one_column
from docsluice.layout.page import Page, Region, Word
from docsluice.layout.tables.account_grid import account_grid
from docsluice.layout.tables.accounts import account_lines
from docsluice.layout.tables.build import build_grid
from docsluice.layout.tables.grid import Grid
from docsluice.layout.tables.growth import lengthened, widened
from docsluice.layout.tables.header import is_continuation
from docsluice.layout.tables.lattices import lattices
from docsluice.layout.tables.lines import TableLine, lines_of, words_in
from docsluice.layout.tables.lookalikes import is_account, is_table
from docsluice.layout.tables.panels import figure_panels
from docsluice.layout.tables.rulings import Ruling, Rulings, between, rulings_of
from docsluice.layout.tables.sideways import sideways_tables
from docsluice.layout.tables.split_points import seams
from docsluice.layout.tables.stacks import areas_between, stacks
from docsluice.layout.tables.table import table_of
from docsluice.layout.tables.titles import without_titles
from docsluice.layout.tables.unruled import stretches, suggested_areas, tabbed_lines, wrapped_rows
from docsluice.layout.trace import note

_MAX_SEAMS = 8


class _Candidate(NamedTuple):
    box: Box
    rulings: Rulings
    ruled: bool
    """Whether rules, and not just its words, point to it."""
    limits: tuple[float, float] = (-inf, inf)
    """The seams above and below it, which it may not grow across."""


def find_tables(page: Page) -> None:
    """Find the tables among the page's words, and make a region of each."""
    page.regions += mend_tables(page)


def mend_tables(page: Page) -> list[Region]:
    """Return the page's tables."""
    tables = list(sideways_tables(page, _tables_among))
    return tables + _tables_among(page, [word for table in tables for word in table.words])


def _tables_among(page: Page, taken: Sequence[Word] = ()) -> list[Region]:
    free = _without(page.words, taken)
    tables = []
    for grid, words in _grids(page, free):
        tables.append(Region("table", grid.box, words, table=table_of(grid)))
        free[:] = _without(free, words)
    return tables


def _without(words: list[Word], taken: Sequence[Word]) -> list[Word]:
    ids = set(map(id, taken))
    return [word for word in words if id(word) not in ids]


def _grids(page: Page, free: list[Word]) -> Iterator[tuple[Grid, list[Word]]]:
    rulings = rulings_of(page)
    found: list[Box] = []
    for panel in figure_panels(page, list(free)):
        unused = set(map(id, free))
        words = [word for word in panel if id(word) in unused]
        for lines in account_lines(lines_of(words), rulings.horizontal, page.height):
            if _is_boxed(lines, rulings.drawn):
                note(lines[0].box, "these figures stand in ruled boxes, which give their cells")
                continue
            grid = account_grid(lines, rulings.horizontal)
            if grid and is_account(grid, page, rulings):
                found.append(_out_to_rulings(grid, rulings))
                yield grid, words_in(words, grid.box)
            else:
                note(lines[0].box, "these figures do not show a table by themselves")
    for whole in _candidates(page, free, rulings):
        for candidate in _clear_of(whole, found):
            for grid in _grids_at(candidate, free, page):
                if is_continuation(grid, page):
                    grid.header_rows = 0
                yield grid, words_in(free, grid.box)


def _out_to_rulings(grid: Grid, rulings: Rulings) -> Box:
    """Return the grid's box, with the room between its text and the rulings close above and below."""
    box, reach = grid.box, 1.5 * grid.lines[0].size
    top = max((rule.at for rule in between(rulings.horizontal, box.top - reach, box.top)), default=box.top)
    bottom = min((rule.at for rule in between(rulings.horizontal, box.bottom, box.bottom + reach)), default=box.bottom)
    return box._replace(top=top, bottom=bottom)


def _clear_of(candidate: _Candidate, tables: list[Box]) -> Iterator[_Candidate]:
    """Yield the parts of an area that lie above, between and below the tables, each kept from growing into them."""
    box = candidate.box
    beside = sorted((table for table in tables if in_one_column(table, box)), key=lambda table: table.top)
    tops, bottoms = [-inf, *(table.bottom for table in beside)], [*(table.top for table in beside), inf]
    for upper, lower in zip(tops, bottoms, strict=True):
        if max(box.top, upper) < min(box.bottom, lower):
            part = box._replace(top=max(box.top, upper), bottom=min(box.bottom, lower))
            yield candidate._replace(box=part, limits=(upper, lower))


def _is_boxed(lines: list[TableLine], verticals: Sequence[Ruling]) -> bool:
    """Whether drawn verticals part most of the neighbouring phrases, or three columns or more."""
    parted = [
        [
            any(rule.start < line.y < rule.end for rule in between(verticals, left.x, right.x))
            for left, right in pairwise(line.phrases)
        ]
        for line in lines
        if verticals and len(line.phrases) > 1
    ]
    return 2 * sum(sum(row) > min(2, len(row) / 2) for row in parted) > len(parted)


def _candidates(page: Page, free: list[Word], rulings: Rulings) -> Iterator[_Candidate]:
    """The surest signs come first. `free` loses the words of each table that is found."""
    tabbed = tabbed_lines(free)
    framed = lattices(rulings)
    for box, own_rulings in framed:
        wide = widened(box, tabbed, free)
        has_room = wide != box and all(other is box or distance(wide, other) > 0 for other, _ in framed)
        yield _Candidate(wide if has_room else box, own_rulings, ruled=True)
    for stack in stacks(rulings.horizontal):
        for box in areas_between(stack, free):
            yield _Candidate(widened(box, tabbed, free), rulings, ruled=True)
    tried = set()
    for area in suggested_areas(tabbed, wrapped_rows(page.runs)):
        for box in stretches(words_in(free, area)):
            if box not in tried:
                tried.add(box)
                yield _Candidate(box, rulings, ruled=False)


def _grids_at(candidate: _Candidate, free: list[Word], page: Page, depth: int = 0) -> Iterator[Grid]:
    """`free` loses the words of each grid before the next is laid, so that no two share any."""
    highest, lowest = candidate.limits
    words = [word for word in free if highest < word.y < lowest] if candidate.limits != (-inf, inf) else free
    if not (grid := _grid_at(candidate, words, page)):
        return
    cuts = seams(grid, candidate.rulings) if depth < _MAX_SEAMS else []
    if not cuts:
        yield grid
        return
    left, top, right, bottom = grid.box
    for upper, lower in pairwise([highest, *cuts, lowest]):
        box = Box(left, max(top, upper), right, min(bottom, lower))
        for part in [box] if grid.has_verticals else stretches(words_in(free, box)):
            yield from _grids_at(_Candidate(part, candidate.rulings, True, (upper, lower)), free, page, depth + 1)


def _grid_at(candidate: _Candidate, words: list[Word], page: Page) -> Grid | None:
    """A first grid shows where the table really starts and ends. If that is elsewhere, a second is laid there."""
    box, rulings, ruled, _ = candidate
    first = build_grid(box, words, rulings)
    if not first:
        return None
    extent = without_titles(first)
    if extent == box:
        extent = lengthened(first, words, rulings)
    grids = [first] if extent == box else [build_grid(extent, words, rulings), first]
    return next((grid for grid in grids if grid and is_table(grid, page, rulings, ruled)), None)
