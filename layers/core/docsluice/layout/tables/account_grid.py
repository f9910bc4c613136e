"""Lay a grid over the lines of accounts. Each row of figures is a row, and labels wrap around it."""

from bisect import bisect_left
from itertools import pairwise
from math import inf
from statistics import median

from docsluice.conventions.amounts import is_amount, mentions_year
from docsluice.conventions.captions import is_unit_line
from docsluice.layout.page import bounds
from docsluice.layout.tables.accounts import is_record
from docsluice.layout.tables.cells import cells_of_row, compact
from docsluice.layout.tables.columns import Gutter, find_gutters, place
from docsluice.layout.tables.grid import Grid, Row
from docsluice.layout.tables.header import count_above_divider, start_of_row
from docsluice.layout.tables.lines import TableLine
from docsluice.layout.tables.rulings import Ruling, Rulings, between
from docsluice.layout.tables.spans import heading_cells, spread_headings
from docsluice.layout.tables.wrapping import Pair


def account_grid(lines: list[TableLine], horizontals: list[Ruling]) -> Grid | None:
    """Return the grid, or None unless figures fill most of what stands beside the labels."""
    first = next(index for index, line in enumerate(lines) if is_record(line))
    beside = [phrase for line in lines[first:] for phrase in line.phrases[1:]]
    are_short = sum(is_amount(p.text) for p in beside) > 3 and all(len(p.words) < 4 for p in beside)
    if sum(phrase.is_value for phrase in beside) <= (0.4 if are_short else 0.6) * len(beside):
        return None
    gutters = find_gutters(lines[first:], [])
    if gutters and any(
        sum(p.left > gutters[0].left for p in line.phrases) > len(gutters) for line in lines[:first]
    ):  # a column may have only its heading
        gutters = max(gutters, find_gutters(lines, []), key=len)
    if not gutters:
        return None
    left, top, right, bottom = box = bounds([word for line in lines for word in line.words])
    rulings = Rulings(horizontals, []).within(box)
    lines = place(lines, gutters)
    xs = [left, *(gutter.x for gutter in gutters), right]
    count = _count_header_lines(lines, start_of_row(lines, first), xs, rulings.horizontal)
    if (
        count > 1
        and len(gutters) == 1
        and sum(len(line.phrases) > 1 and line.phrases[0].text[0].isupper() for line in lines[:count]) > 1
    ):
        return None  # labels and values, of which only some are figures
    spread_headings(lines[:count], gutters, lines[count:], rulings.horizontal)
    body = _rows(lines[count:], gutters[0], rulings.horizontal)
    for line, *others in body:
        phrase = line.phrases[0]
        if not others and len(line.phrases) == 1 and phrase.first < phrase.last:
            phrase.first, phrase.last = 0, len(gutters)  # a section's name, wherever it stands
    groups = [[line] for line in lines[:count]] + body
    ys = [top, *(_edge(upper[-1], lower[0], rulings.horizontal) for upper, lower in pairwise(groups)), bottom]
    rows = [Row(*edges, group) for edges, group in zip(pairwise(ys), groups, strict=True)]
    cells = heading_cells(lines[:count], len(gutters) + 1, rulings.horizontal)
    for number, row in enumerate(rows[count:], count):
        cells += cells_of_row(number, row, gutters, rulings, False)
    grid = Grid(xs, ys, cells, lines, gutters, has_verticals=False)
    compact(grid)
    grid.header_rows = bisect_left(grid.ys, ys[count])
    return grid


def _edge(upper: TableLine, lower: TableLine, horizontals: list[Ruling]) -> float:
    return next((rule.at for rule in between(horizontals, upper.y, lower.y)), (upper.y + lower.y) / 2)


def _count_header_lines(lines: list[TableLine], first: int, xs: list[float], horizontals: list[Ruling]) -> int:
    """Return how many lines head the columns. `first` is the first with figures, which may yet be headings."""
    count = first
    while count and _is_section_name(lines[count - 1], lines[: count - 1]):
        count -= 1
    divider = count_above_divider(lines, xs, horizontals)
    if 0 < divider < count:  # rows of words may come before the figures
        rows = [line for line in lines[divider:count] if line.phrases[0].first == 0 and len(line.phrases) > 1]
        are_rows = any(not line.phrases[-1].is_bold and not mentions_year(line.phrases[-1].text) for line in rows)
        return divider if are_rows else count
    if (
        count == first < len(lines) - 1
        and is_record(lines[first])
        and _heads_columns(lines, first, divider > first, horizontals)
    ):
        return (
            divider
            if first < divider < first + 4 and not any(map(is_record, lines[first + 1 : divider]))
            else first + 1
        )
    return count


def _heads_columns(lines: list[TableLine], index: int, is_over_divider: bool, horizontals: list[Ruling]) -> bool:
    """Whether the first line with figures is still the header: years, ages or the ends of ranges."""
    line = lines[index]
    values = [phrase.text for phrase in line.phrases if phrase.first]
    is_closed = index and any(
        len(above.phrases) >= len(values) and between(horizontals, above.y, line.y) for above in lines[:index]
    )
    if is_closed or len(values) < 2:
        return False
    numbers = [int(digits) for text in values if (digits := text.strip("()%")).isdecimal()]
    counts_up = len(numbers) > 1 and numbers == sorted(set(numbers)) and not any(map(is_amount, values))
    has_words = any(not phrase.is_value for phrase in line.phrases[1:] if phrase.first)
    is_underlined = is_over_divider and bool(between(horizontals, line.y, lines[index + 1].y))
    if line.phrases[0].first:
        return is_underlined or not any(map(is_amount, values))
    stands_out = line.phrases[-1].is_bold and not lines[index + 1].phrases[-1].is_bold
    is_headed = any(len(above.phrases) >= len(values) for above in lines[:index])
    return (has_words and is_underlined and not any(not p.is_value for p in lines[index + 1].phrases[1:])) or (
        counts_up and not is_headed and (is_underlined or stands_out)
    )


def _is_section_name(line: TableLine, above: list[TableLine]) -> bool:
    """Whether the line under a header names the first group of rows, and is not the end of a heading."""
    phrase = line.phrases[0]
    if len(line.phrases) > 1 or (above and (is_unit_line(line.text) or line.top < above[-1].bottom)):
        return False
    return phrase.first == 0 or (phrase.first < phrase.last and any(len(upper.phrases) > 1 for upper in above))


def _rows(lines: list[TableLine], gutter: Gutter, horizontals: list[Ruling]) -> list[list[TableLine]]:
    gaps = [b.top - a.bottom for a, b in pairwise(lines) if len(a.phrases) > 1 and len(b.phrases) > 1]
    padding = median(sorted(gaps)[: len(gaps) // 2 + 1] or [0])
    limit = max(gutter.left, gutter.right - 6 * lines[0].size)
    rows = [[lines[0]]]
    for above, line, below in zip(lines, lines[1:], [*lines[2:], None], strict=False):
        start = line.phrases[0]
        is_ruled_off = any(rule.start <= start.x <= rule.end for rule in between(horizontals, above.y + 1, line.y - 1))
        # A section's rows are all indented, and the end of a wrapped label is indented alone.
        opens_group = below and below.phrases[0].left + 1 > start.left > above.phrases[0].left + 1
        # A cell of text may begin above its row's figures.
        leads_in = (
            below and start.first and not is_record(line) and below.top - line.bottom < line.top - above.bottom - 1
        )
        if not (is_ruled_off or leads_in) and _is_same_row(rows[-1], line, padding, inf if opens_group else limit):
            rows[-1].append(line)
        else:
            rows.append([line])
    return rows


def _is_same_row(row: list[TableLine], line: TableLine, padding: float, limit: float) -> bool:
    """`padding` is the space between two rows, and `limit` is where labels wrap."""
    gap = line.top - row[-1].bottom
    above, here = (
        {p.first for each in lines for p in each.phrases if p.first and p.is_value} for lines in (row, [line])
    )
    if above & here or gap > 0.75 * line.size:
        return False
    if gap < -0.2 * line.size or line.phrases[-1].words[0].top < row[-1].phrases[-1].words[0].y:
        return True
    labels = [each.phrases[0] for each in row if each.phrases[0].first == 0]
    label = line.phrases[0]
    if above and not labels and not label.first:
        return False  # a total with no label
    if label.first or not labels:
        return not (above and here) and not (labels and labels[-1].text.endswith(":"))
    pair = Pair(labels[-1], label, limit - labels[-1].left)
    if abs(labels[-1].words[0].font.size - label.words[0].font.size) > 0.4:  # a remark in smaller type under an item
        return bool(above) and not here and label.words[0].font.size < 0.95 * labels[-1].words[0].font.size
    if (above and here) or pair.is_title:
        return False
    if pair.reads_on or gap < padding - 0.2 * line.size:
        return True
    return (label.text[0].islower() and (bool(above) or len(labels[-1].words) > 1 or len(labels) > 1)) or (
        not above and pair.is_full(words=3)
    )
