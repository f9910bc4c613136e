"""Tell a table from what only lines up like one: charts, columns of prose, lists, contents and equations."""

import re
from bisect import bisect_right
from itertools import pairwise
from statistics import median

from docsluice.conventions.lists import BULLET
from docsluice.conventions.numbering import section_number
from docsluice.conventions.sentences import CODE_SIGNS
from docsluice.geometry import Box
from docsluice.layout.page import Page
from docsluice.layout.tables.charts import is_chart, is_diagram
from docsluice.layout.tables.grid import Grid, GridCell
from docsluice.layout.tables.header import is_figure, opens_page
from docsluice.layout.tables.lines import Phrase, text_size
from docsluice.layout.tables.prose import is_maths, is_running, word_count
from docsluice.layout.tables.rulings import Rulings

_MARKER = re.compile(
    r"[(\[（]?(?:\d{1,3}(?:\.\d+)*|[a-zA-Z]|[ivxIVX]+|[一二三四五六七八九十]+)[.)\]）、]?|\W{1,3}|第.{1,5}[条章节]"
)
_ITEM = re.compile(rf"{BULLET}|\d{{1,2}}[.)]")
_PAGE_NUMBER = re.compile(r"\d{1,4}|[ivxl]+|(?i:pages?|contents)|页码?|目 ?录")


def is_table(grid: Grid, page: Page, rulings: Rulings, ruled: bool) -> bool:
    """`ruled` says that rules, not just its words, pointed to the area."""
    rows = grid.filled_rows()
    full = [row for row in rows if len(row) > 1]
    if (not full and grid.height > 1) or _is_contents(grid, rulings) or _is_page_design(grid, page):
        return False
    if ruled and grid.has_verticals:
        is_highlighted_list = len({row[0].column for row in full}) > 1 and _is_list(full)
        plausible = _fills_its_cells(grid, rows, page) and not (is_diagram(grid, rulings) or is_highlighted_list)
    elif len(full) < 2:
        plausible = ruled and _is_worksheet(grid, rows, rulings)
    else:
        plausible = not _is_scattered(grid, rows) and _reads_as_table(grid, full, page, rulings, ruled)
    return plausible and not is_chart(grid, page, rulings)


def is_account(grid: Grid, page: Page, rulings: Rulings) -> bool:
    """Whether labels and figures in columns are a table. Where they are few and bare, the other signs must decide."""
    rows = grid.filled_rows()
    figures = [cell for row in rows[grid.header_rows :] for cell in row if cell.column and cell.is_value]
    amounts = sum(not cell.text.isdecimal() and any(map(str.isdecimal, cell.text)) for cell in figures)
    records = len({cell.row for cell in figures})
    is_sure = (records > 2 and (amounts > 2 or grid.width > 2)) or (grid.header_rows and amounts > 1)
    labels = [row[0] for row in rows[grid.header_rows :] if row]
    is_leftward = (
        2 * sum(cell.is_value for cell in labels) > len(labels) > 2 * sum(row[-1].is_value for row in rows if row)
    )
    is_bare = not grid.header_rows and all(is_figure(cell) for cell in labels)
    if not is_sure or is_leftward or is_bare or _is_contents(grid, rulings) or _is_scattered(grid, rows):
        return False
    return not is_maths([word for cell in grid.cells for word in cell.words]) and not is_chart(grid, page, rulings)


def _fills_its_cells(grid: Grid, rows: list[list[GridCell]], page: Page) -> bool:
    """A blank form has only its headings or labels, and the end of a long table may be one row, or part of one."""
    is_row = len(rows[-1]) >= max(2, grid.width - 1)
    is_rest_of_row = grid.height == 1 and grid.width > 2 and not any(cell.is_value for cell in rows[0])
    if grid.height < 3 and (is_row or is_rest_of_row) and opens_page(grid, page):
        return True
    has_room = grid.height > 1 and grid.height + grid.width > 4 and not all(cell.words for cell in grid.cells)
    is_blank_form = has_room and len(rows[0]) >= grid.width - 1
    return sum(len(row) > 1 for row in rows) > 1 or is_blank_form or sum(map(bool, rows)) > 3


def _is_worksheet(grid: Grid, rows: list[list[GridCell]], rulings: Rulings) -> bool:
    """Bold headings between rules, over short labels that wait for their values."""
    head, *body = rows
    is_head = len(head) == grid.width and all(cell.words[0].font.bold for cell in head)
    are_labels = len(body) > 1 and all(cell.column == 0 and len(cell.words) < 7 for row in body for cell in row)
    return is_head and are_labels and len(rulings.within(grid.box).horizontal) > 2


def _reads_as_table(grid: Grid, full: list[list[GridCell]], page: Page, rulings: Rulings, ruled: bool) -> bool:
    """`full` are the rows with two cells or more. The fewer rules there are, the more the words must show."""
    has_figures = 2 * sum(any(cell.is_value and cell.text[0] != "(" for cell in row[1:]) for row in full) >= len(full)
    has_ruled_rows = ruled and len(rulings.within(grid.box).horizontal) > max(3, 0.7 * grid.height)
    returns = _returns_to_the_left(grid, page)
    is_written_by_rows = 2 * returns >= len(full)
    is_written_by_cells = is_written_by_rows and len(full) > 2 and 1.5 * returns < len(grid.lines)
    if (not has_figures or len(full) < 3) and _is_code_or_maths(grid):
        return False
    if has_ruled_rows:
        return True
    if (_is_prose(grid) and not is_written_by_cells) or _is_list(full) or _hangs(grid):
        return False
    if ruled:
        return True
    if not is_written_by_rows and _are_lists_side_by_side(full):
        return False
    if has_figures:
        is_big_enough = len(full) > 2 or min(map(len, full)) >= max(3, grid.width - 1)
    else:
        is_big_enough = len(full) > 2 if is_written_by_rows else min(grid.width, len(full)) > 3
    return is_big_enough and not _is_river(grid)


def _returns_to_the_left(grid: Grid, page: Page) -> int:
    """How often the file goes back to an earlier column: once a row for a table, never for columns of text."""
    columns = {id(word): cell.column for cell in grid.cells for word in cell.words}
    visited = [columns[id(word)] for word in page.words if id(word) in columns]
    return sum(after < before for before, after in pairwise(visited))


def _is_page_design(grid: Grid, page: Page) -> bool:
    """Panels of text whose colour runs off the edge of the page."""
    words = [len(cell.words) for cell in grid.cells if cell.words]
    return (grid.xs[0] < 1 or grid.xs[-1] > page.width - 1) and sum(words) > 10 * len(words)


def _is_scattered(grid: Grid, rows: list[list[GridCell]]) -> bool:
    body = [row for row in rows[grid.header_rows :] if len(row) > 1]
    spanning = sum(cell.columns > 1 for row in body for cell in row)
    cells = sum(map(len, body))
    # An item's description may run on for many lines under it.
    starts = {round(cell.words[0].left) for row in body if row[-1].is_value for cell in row[1:-1] if not cell.is_value}
    loose = sum(
        len(row) < 2 and not (row and round(row[0].words[0].left) in starts) for row in rows[grid.header_rows :]
    )
    return cells < 0.45 * len(body) * grid.width or 4 * spanning > cells or loose > 2 * len(body)


def _is_contents(grid: Grid, rulings: Rulings) -> bool:
    """Titles, perhaps numbered, and page numbers that never go down, with no frame and no heading but "Page"."""
    entries = [
        line.phrases
        for line in grid.lines
        if line.phrases[-1].first == len(grid.gutters) or (line.phrases[-1].first and line.phrases[-1].text.isdecimal())
    ]
    if len(entries) < 2 or not all(_PAGE_NUMBER.fullmatch(entry[-1].text) for entry in entries):
        return False
    left, top, _, bottom = grid.box
    is_framed = grid.has_verticals and bool(rulings.within(Box(left, top, left, bottom)).vertical)
    titled = sum(len(entry) > 1 and not entry[-2].is_value and all(map(_is_numbered, entry[:-2])) for entry in entries)
    # The first may be the number of this very page.
    numbers = [int(entry[-1].text) for entry in entries[len(entries) > 8 :] if entry[-1].text.isdecimal()]
    return (
        not is_framed
        and 2 * titled > len(entries)
        and 10 * sum(b < a for a, b in pairwise(numbers)) < max(len(numbers), 1)
    )


def _is_numbered(phrase: Phrase | GridCell) -> bool:
    """Whether the text is only the number of an item, a clause or a chapter."""
    number = section_number(phrase.text)
    return bool(_MARKER.fullmatch(phrase.text) or (number and number.word and not number.title))


def _is_prose(grid: Grid) -> bool:
    """Running text fills its lines and starts most of them in mid-sentence. A table has a column that does not."""
    first, *others = _columns(grid)
    long = [column for column in others if 3 * len(column) >= len(grid.lines)]
    if len(first) < 2:
        return all(map(is_running, long))
    return is_running(first) and not any(phrase.is_value for column in long for phrase in column)


def _columns(grid: Grid) -> list[list[Phrase]]:
    columns: list[list[Phrase]] = [[] for _ in range(len(grid.gutters) + 1)]
    for line in grid.lines:
        for phrase in line.phrases:
            columns[phrase.first].append(phrase)
    return columns


def _is_list(rows: list[list[GridCell]]) -> bool:
    """Whether the rows are numbered or bulleted items, headings, footnotes or references."""
    if sum(len(row) == 2 for row in rows) < 0.7 * len(rows) or all(row[1].is_value for row in rows):
        return False
    return all(_is_numbered(row[0]) or all(_MARKER.fullmatch(word.text) for word in row[0].words[:2]) for row in rows)


def _hangs(grid: Grid) -> bool:
    """Whether paragraphs hang from short numbers, such as "10.2*" in a list of exhibits."""
    numbers, texts = _columns(grid)[0], _columns(grid)[-1]
    are_numbers = 3 * sum(len(p.text) < 12 and any(map(str.isdecimal, p.text)) for p in numbers) > 2 * len(numbers)
    return len(grid.gutters) == 1 and are_numbers and sum(map(word_count, texts)) > 9 * len(texts)


def _are_lists_side_by_side(rows: list[list[GridCell]]) -> bool:
    cells = [cell for row in rows for cell in row]
    return 2 * sum(len(cell.words) > 1 and bool(_ITEM.fullmatch(cell.words[0].text)) for cell in cells) > len(cells)


def _is_code_or_maths(grid: Grid) -> bool:
    words = [word for cell in grid.cells for word in cell.words]
    # The numbers of its lines, and Chinese, are in other fonts.
    fonts = [word.font for word in words if word.font.monospace or (word.text.isascii() and not word.text.isdecimal())]
    is_typed = sum(font.monospace for font in fonts) > max(0.9 * len(fonts), 0.5 * len(words))
    has_signs = is_typed and 2 * sum(bool(CODE_SIGNS.search(line.text)) for line in grid.lines) > len(grid.lines)
    return is_maths(words) or has_signs or (is_typed and grid.width < 3)


def _is_river(grid: Grid) -> bool:
    """The wide spaces of justified or scanned text run together by chance: narrow, or with ragged banks."""
    size = text_size(grid.lines)
    columns = [column for column in _columns(grid)[1:] if column]
    phrases = [phrase for column in columns for phrase in column]
    if 5 * sum(phrase.is_value for phrase in phrases) > 3 * len(phrases) or any(map(_is_column_of_figures, columns)):
        return False
    gaps = [after.left - before.right for line in grid.lines for before, after in pairwise(line.phrases)]
    if (
        not gaps
        or median(gaps) < 1.6 * size
        or median(gutter.right - gutter.left for gutter in grid.gutters) < 0.8 * size
    ):
        return True
    loose_words = sum(len(phrase.words) < 3 and phrase.text.islower() for phrase in phrases)
    if grid.width > 3 and loose_words > 0.8 * len(phrases):
        return True
    # Any one phrase is in line with itself, and a heading need not be in line with its column.
    in_line = sum(_most_in_line(column) - 1 for column in columns)
    return in_line < max(0.7 * (len(phrases) - 2 * len(columns)), 0.4 * len(phrases))


def _is_column_of_figures(column: list[Phrase]) -> bool:
    """Bare numbers may be those of pages or lines."""
    figures = [phrase for phrase in column if phrase.is_value and not phrase.text.isdecimal()]
    return len(figures) > 3 and _most_in_line(figures) > 0.7 * len(column)


def _most_in_line(column: list[Phrase]) -> int:
    """How many phrases share a left edge, a centre or a right edge."""
    sides = [sorted(side) for side in zip(*((phrase.left, phrase.x, phrase.right) for phrase in column), strict=True)]
    return max(bisect_right(side, x + 1.5) - index for side in sides for index, x in enumerate(side))
