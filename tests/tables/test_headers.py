import pytest
from hypothesis import given
from hypothesis import strategies as st

from docsluice import Settings
from docsluice.tables.grid import Cell, flow_cells
from docsluice.tables.headers import count_header_rows


def header_rows(rows, marked=0):
    """A row is "a|b". A cell may end in ">" or "v" for each further column or row, and starts with "*" if bold."""
    cells = [
        [Cell(text.rstrip(">v"), rows=1 + text.endswith("v"), columns=1 + text.count(">")) for text in row.split("|")]
        for row in rows
    ]
    placed = list(flow_cells(cells, Settings()))
    bold = {(cell.row, cell.column) for cell in placed if cell.text.startswith("*")}
    plain = [cell._replace(text=cell.text.lstrip("*")) for cell in placed]
    return count_header_rows(plain, lambda cell: (cell.row, cell.column) in bold, marked)


@pytest.mark.parametrize(
    ("rows", "marked", "expected"),
    [
        (["Item|Price", "Tea|4", "Jam|5"], 0, 1),
        (["|2024|2023", "Sales|1,200|$900"], 0, 1),
        (["Tea|4", "Jam|5"], 0, 0),
        (["Tea|4", "Jam|5"], 1, 1),
        (["Name:|Ann", "Town:|Bern"], 0, 0),
        (["*Name|Ann", "*Town|Bern"], 0, 0),
        (["Sitev|Load>", "Day|Night", "York|1|2"], 0, 2),
        (["|Year ended>", "(in millions)|2024|2023", "Sales|1|2"], 1, 2),
        (["项目v|本期>", "金额|比例", "收入|1,200万元|35%"], 0, 2),
        (["Site|Load>", "York|shut|shut", "Hull|1|2"], 0, 1),
        (["Item|2024|2023", "Assets||", "Cash|1|2"], 0, 1),
        (["||", "Item|Price|Stock", "Tea|4|5"], 0, 2),
    ],
)
def test_header_rows(rows, marked, expected):
    assert header_rows(rows, marked) == expected


@given(st.lists(st.lists(st.sampled_from(["", "a", "1", "2024", "*b", "c>", "dv"]), min_size=1), min_size=2))
def test_a_header_leaves_a_body(rows):
    filled = [index for index, row in enumerate(rows) if any(row)]
    assert len(filled) < 2 or header_rows(["|".join(row) for row in rows]) <= filled[-1]
