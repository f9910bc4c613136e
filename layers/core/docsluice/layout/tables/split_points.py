"""Where one area holds two tables: an invoice's addresses over its items, or two statements ruled alike."""

from collections.abc import Iterator
from itertools import islice, pairwise

from docsluice.conventions.lists import NUMBERED
from docsluice.geometry import Box
from docsluice.layout.page import Word
from docsluice.layout.tables.columns import find_gutters
from docsluice.layout.tables.grid import Grid
from docsluice.layout.tables.header import is_figure
from docsluice.layout.tables.lines import TableLine, lines_of, text_size, words_in
from docsluice.layout.tables.rulings import SNAP, Rulings, between

# Beside the size of the table's text.
_GROUP_TITLE = 1.08
_SECTION_TITLE = 1.3

_MAX_STARTS = 8  # each takes a pass over the table


def seams(grid: Grid, rulings: Rulings) -> list[float]:
    """The heights at which to cut the grid."""
    words = [word for cell in grid.cells for word in cell.words]
    return (
        _around_a_panel(grid, words, rulings.within(grid.box))
        if grid.has_verticals
        else _above_a_new_start(grid, words)
    )


def _around_a_panel(grid: Grid, words: list[Word], rulings: Rulings) -> list[float]:
    """A band of a form that no upright rule crosses, and that has more columns than the form."""
    left, top, right, bottom = grid.box
    verticals = between(rulings.vertical, left + SNAP, right - SNAP)
    floors = [rule.at for rule in rulings.horizontal if rule.end - rule.start > 0.9 * (right - left)]
    for upper, lower in pairwise(floors):
        if not any(vertical.start < (upper + lower) / 2 < vertical.end for vertical in verticals):
            lines = lines_of(words_in(words, Box(left, upper, right, lower)))
            if sum(len(line.phrases) > 2 for line in lines) > 1 and len(find_gutters(lines, [])) >= grid.width:
                return [floor for floor in (upper, lower) if top + SNAP < floor < bottom - SNAP]
    return []


def _above_a_new_start(grid: Grid, words: list[Word]) -> list[float]:
    """A title or a second header, with other columns under it. A large title parts even columns that are alike."""
    starts = islice(_starts(grid), _MAX_STARTS)
    return next(([seam] for seam, is_sure in starts if is_sure or _columns_change(words, seam)), [])


def _starts(grid: Grid) -> Iterator[tuple[float, bool]]:
    size, rows, has_body = text_size(grid.lines), 0, False
    for above, line in pairwise(grid.lines[:-1]):
        if len(above.phrases) > 1:
            rows += 1
            has_body = has_body or above.y > grid.ys[grid.header_rows] or any(map(is_figure, above.phrases))
        scale = line.size / size if len(line.phrases) == 1 else 0
        if rows > 1 and (scale > _SECTION_TITLE or (has_body and (scale > _GROUP_TITLE or _is_header(line, above)))):
            yield (above.bottom + line.top) / 2, scale > _SECTION_TITLE


def _is_header(line: TableLine, above: TableLine) -> bool:
    """Headings in bold, or under a numbered title."""
    is_under_title = len(above.phrases) == 1 and bool(NUMBERED.match(above.text.replace(" ", "")))
    is_bold = all(phrase.is_bold for phrase in line.phrases) and not _has_bold_words(above)
    if not (is_under_title or is_bold) or any(map(is_figure, line.phrases)):
        return False
    return len({phrase.text for phrase in line.phrases if phrase.first}) > 1


def _has_bold_words(line: TableLine) -> bool:
    return any(phrase.first and phrase.is_bold and not phrase.is_value for phrase in line.phrases)


def _columns_change(words: list[Word], seam: float) -> bool:
    upper = find_gutters(lines_of([word for word in words if word.y < seam]), [])
    lower = find_gutters(lines_of([word for word in words if word.y > seam]), [])
    return len(upper) != len(lower) or any(
        a.right < b.left or b.right < a.left for a, b in zip(upper, lower, strict=True)
    )
