"""How many rows head a table."""

from bisect import bisect_left, bisect_right
from itertools import islice

from docsluice.readers.excel.clues import column_kinds, could_be_header, is_bold, kind_of
from docsluice.readers.excel.sheet import Row, Rows, Sheet

_MAX_HEADER_ROWS = 5
_SAMPLE_ROWS = 15


def count_header_rows(sheet: Sheet, table: Rows) -> int:
    rows = list(islice(table.items(), _SAMPLE_ROWS))
    top, first = rows[0]
    for found in sheet.ranges.get(top, ()):
        if found.is_table and found.area.top == top and found.area.left in first:
            return int(found.has_header)
    if _is_data(sheet, rows) or _is_form(sheet, rows):
        return 0
    count = 1
    while count < min(_MAX_HEADER_ROWS, len(rows) - 1) and _continues_header(sheet, rows, count):
        count += 1
    return count


def _is_data(sheet: Sheet, rows: list[tuple[int, Row]]) -> bool:
    """Whether the first row has figures, and no label over a column of them."""
    (top, first), *body = rows
    if could_be_header(first) or (body and is_bold(sheet, top, first) and not is_bold(sheet, *body[0])):
        return False
    kinds = column_kinds(row for _, row in body)
    return not any(
        kinds.get(column) == "figure" and kind_of(text) in ("word", "date") for column, text in first.items()
    )


def _is_form(sheet: Sheet, rows: list[tuple[int, Row]]) -> bool:
    """In a form, each row starts with a label, bold or with a colon, and goes on with a plain value."""

    def is_label(number: int, column: int) -> bool:
        return (number, column) in sheet.bold or sheet.text(number, column).endswith((":", "："))

    return len(rows) > 1 and all(
        [is_label(number, column) for column in sorted(row)[:2]] == [True, False] for number, row in rows[:2]
    )


def _continues_header(sheet: Sheet, rows: list[tuple[int, Row]], index: int) -> bool:
    (above_number, above), (number, row) = rows[index - 1 : index + 1]
    own = {column: text for column, text in row.items() if sheet.area_at(number, column).top == number}
    left = min(min(cells) for _, cells in rows)
    if not could_be_header(own) or list(row) == [left]:  # a label by itself heads a section of the table
        return False
    divides = _divides_a_merge(sheet, above_number, above, own)
    if any(sheet.area_at(number, column).top == rows[0][0] for column in row):
        ends_bold = is_bold(sheet, number, own) and not is_bold(sheet, *rows[index + 1])
        return len(own) > 0 and (divides or ends_bold or _labels_figures(rows, index))
    # Values stand under every heading. A second tier stands under the merged ones alone, or else stands out.
    is_under_plain_heading = any(column in above and sheet.area_at(above_number, column).is_cell for column in own)
    if divides and (not is_under_plain_heading or _labels_figures(rows, index) or is_bold(sheet, number, row)):
        return True
    is_partial = left not in row or len(above) < len(row)
    return _labels_figures(rows, index) and (is_partial or is_bold(sheet, number, row))


def _divides_a_merge(sheet: Sheet, above_number: int, above: Row, own: Row) -> bool:
    """Whether the row has labels such as "Plan" and "Actual" under one merged "2024"."""
    columns = sorted(own)
    return any(
        bisect_right(columns, merge.right) - bisect_left(columns, merge.left) > 1
        for merge in sheet.merges_in(above_number, above)
    )


def _labels_figures(rows: list[tuple[int, Row]], index: int) -> bool:
    kinds = column_kinds(row for _, row in rows[index + 1 :])
    return any(kinds.get(column) == "figure" and kind_of(text) != "blank" for column, text in rows[index][1].items())
