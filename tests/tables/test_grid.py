import pytest
from hypothesis import given
from hypothesis import strategies as st

from docsluice import ParseError, Settings
from docsluice.model import Block, Merge, Table
from docsluice.tables.grid import Cell, build_table, cell_text, column_letters, flow_cells

SETTINGS = Settings()


def test_cells_flow_around_spans():
    rows = [[Cell("a", rows=2), Cell("b", columns=2)], [Cell("c"), Cell("d")]]
    table = build_table(flow_cells(rows, SETTINGS), SETTINGS)
    assert table.rows == (("a", "b", ""), ("", "c", "d"))
    assert table.merges == (Merge(row=0, column=0, rows=2), Merge(row=0, column=1, columns=2))


def test_a_huge_span_makes_no_huge_grid():
    table = build_table([Cell("a", 0, 0, 10**9, 10**9), Cell("b", 10**9, 0, box=(1, 2, 3, 4))], SETTINGS)
    assert table.rows == (("a",), ("b",))
    assert table.cell_boxes == ((None,), ((1, 2, 3, 4),))


def test_a_table_without_text_is_none():
    assert build_table([Cell("")], SETTINGS) is None


@pytest.mark.parametrize(
    ("cells", "limit"),
    [
        ([Cell("x", index, index) for index in range(11)], {"max_cells": 100}),
        ([Cell("x" * 60, rows=3), *(Cell("y", row, 1) for row in range(3))], {"max_file_bytes": 100}),
    ],
)
def test_a_table_that_would_expand_past_a_limit_is_refused(cells, limit):
    with pytest.raises(ParseError) as refusal:
        build_table(cells, Settings(**limit))
    assert refusal.value.code == "too_large"


@given(st.lists(st.tuples(*[st.integers(0, 5)] * 4), min_size=1, max_size=12))
def test_any_cells_keep_their_text_once_and_merges_never_overlap(places):
    table = build_table([Cell(str(index), *place) for index, place in enumerate(places)], SETTINGS)
    assert sorted(int(word) for row in table.rows for cell in row for word in cell.split()) == list(range(len(places)))
    covered = [
        (m.row + r, m.column + c, bool(r or c)) for m in table.merges for r in range(m.rows) for c in range(m.columns)
    ]
    assert len({place[:2] for place in covered}) == len(covered)
    assert not any(table.rows[row][column] for row, column, hidden in covered if hidden)


def test_blocks_flatten_into_lines():
    blocks = [
        Block(kind="paragraph", text="Pack:"),
        Block(kind="list", text="tent", level=1),
        Block(kind="list", text="2. stove", level=1),
        Block(kind="code", text="a *b*"),
        Block(kind="table", table=Table(rows=(("k", "*v*"),), literal=True)),
    ]
    assert cell_text(blocks) == "Pack:\n• tent\n2. stove\n`a *b*`\nk; \\*v\\*"


def test_column_letters():
    assert [column_letters(number) for number in (1, 26, 27, 702, 703)] == ["A", "Z", "AA", "ZZ", "AAA"]
