from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docsluice.model import Block, Locator, Merge, Table
from docsluice.passes.split_tables import join_split_tables

HEADER = ("Item", "Cost")
PENS, INK, PAPER = ("Pens", "12"), ("Ink", "7.50"), ("Paper", "1,300")


def piece(page, *rows, header_rows=1, edges=None, bottom=780, locator=None, **fields):
    boxes = edges and tuple(tuple((a, 0, b, 10) for a, b in pairwise(edges)) for _ in rows)
    table = Table(rows=rows, header_rows=header_rows, cell_boxes=boxes, **fields)
    return Block(kind="table", table=table, locator=locator or Locator(page=page, bbox=(50, 50, 500, bottom)))


def text(kind, words, page=1):
    return Block(kind=kind, text=words, locator=Locator(page=page, bbox=(50, 780, 500, 800)))


def test_a_repeated_header_is_dropped_and_each_row_keeps_its_page():
    (block,) = join_split_tables([piece(1, HEADER, PENS), piece(2, HEADER, INK), piece(3, HEADER, PAPER)])
    assert block.table.rows == (HEADER, PENS, INK, PAPER)
    assert block.table.row_pages == (1, 1, 2, 3)
    assert block.locator.page == 1


@pytest.mark.parametrize("header_rows", [0, 1])
def test_a_piece_that_starts_with_figures_goes_on_whatever_its_reader_calls_that_row(header_rows):
    (block,) = join_split_tables([piece(1, HEADER, PENS), piece(2, INK, PAPER, header_rows=header_rows)])
    assert block.table.rows == (HEADER, PENS, INK, PAPER)
    assert block.table.header_rows == 1


def test_a_row_that_equals_the_last_one_is_not_taken_for_a_header():
    (block,) = join_split_tables([piece(1, PENS, header_rows=0), piece(2, PENS, header_rows=0)])
    assert block.table.rows == (PENS, PENS)


@pytest.mark.parametrize(
    "aside",
    [
        text("footer", "Acme Ltd"),
        text("header", "Price list", 2),
        text("note", "[^1]: Before tax."),
        text("paragraph", "Page 1 of 2"),
        text("paragraph", "**Table 4 (continued)**", 2),
        text("heading", "续表", 2),
    ],
)
def test_what_stands_between_the_pieces_follows_the_table(aside):
    table, after = join_split_tables([piece(1, HEADER, PENS), aside, piece(2, HEADER, INK)])
    assert table.table.rows == (HEADER, PENS, INK)
    assert after == aside


def test_merges_and_boxes_move_with_their_rows():
    title, tall = Merge(row=0, column=0, columns=2), Merge(row=2, column=0, rows=2)
    first = piece(1, ("Prices", ""), HEADER, PENS, header_rows=2, merges=(title,), edges=(50, 200, 300))
    second = piece(2, ("Prices", ""), HEADER, INK, ("", "8"), header_rows=2, merges=(title, tall), edges=(80, 230, 330))
    (block,) = join_split_tables([first, second])
    assert block.table.merges == (title, Merge(row=3, column=0, rows=2))
    assert [row[0][0] for row in block.table.cell_boxes] == [50, 50, 50, 80, 80]


FIRST = piece(1, HEADER, PENS, INK, edges=(50, 400, 500))
APART = {
    "another header": [FIRST, piece(2, ("Town", "People"), ("Ely", "20"))],
    "years as a header": [FIRST, piece(2, ("Town", "2024"), ("Ely", "20"))],
    "another width": [FIRST, piece(2, ("Ely", "20", "3"), header_rows=0)],
    "other columns": [FIRST, piece(2, PAPER, header_rows=0, edges=(50, 100, 500))],
    "words under figures": [FIRST, piece(2, ("Name", "Ann"), ("Town", "Ely"), header_rows=0)],
    "a heading between": [FIRST, text("heading", "Last year", 2), piece(2, HEADER, PAPER)],
    "prose between": [FIRST, text("paragraph", "Costs continued to rise."), piece(2, HEADER, PAPER)],
    "its own caption": [FIRST, piece(2, HEADER, PAPER, caption="Table 2")],
    "the same page": [FIRST, piece(1, HEADER, PAPER)],
    "a page between": [FIRST, piece(3, HEADER, PAPER)],
    "room left on the page": [piece(1, HEADER, PENS, bottom=200), piece(2, PAPER, header_rows=0)],
    "one title over other headings": [
        piece(1, ("Prices", ""), HEADER, PENS, header_rows=2),
        piece(2, ("Prices", ""), ("Item", "Tax"), PENS, header_rows=2),
    ],
    "a sheet": [piece(0, HEADER, PENS, locator=Locator(page=page, sheet="Costs")) for page in (1, 2)],
    "slides": [piece(0, HEADER, PENS, locator=Locator(page=page, slide=page)) for page in (1, 2)],
    "a CSV file": [piece(0, HEADER, PENS, locator=Locator()) for _ in (1, 2)],
}


@pytest.mark.parametrize("blocks", APART.values(), ids=APART)
def test_different_tables_stay_apart(blocks):
    assert join_split_tables(blocks) == blocks


@given(st.lists(st.lists(st.integers(0, 999), min_size=1, max_size=4), min_size=1, max_size=6), st.booleans())
def test_a_table_cut_anywhere_comes_back_whole(pages, repeats):
    bodies = [[("Pens", str(cost)) for cost in costs] for costs in pages]
    blocks = []
    for page, body in enumerate(bodies, 1):
        head = [HEADER] if repeats or page == 1 else []
        blocks += [piece(page, *head, *body, header_rows=len(head)), text("footer", str(page), page)]
    joined = join_split_tables(blocks)
    assert joined[0].table.rows == (HEADER, *(row for body in bodies for row in body))
    assert joined[1:] == blocks[1::2]
    assert join_split_tables(joined) == joined


def rows_after_joining(last, first):
    header, before, after = ("Team", "Duty", "Staff"), ("Legal", "Checks terms.", "2"), ("Care", "Answers.", "9")
    (block,) = join_split_tables([piece(1, header, before, last), piece(2, header, first, after)])
    assert len(block.table.row_pages) == len(block.table.rows)
    return block.table.rows[2:-1]


@pytest.mark.parametrize(
    ("last", "first", "whole"),
    [
        (("Sales", "Visits each", "4"), ("", "customer.", ""), ("Sales", "Visits each customer.", "4")),
        (("Sales and", "Visits each", "4"), ("Export", "shop.", ""), ("Sales and Export", "Visits each shop.", "4")),
        (("销售部", "拜访每一位", "4"), ("", "客户。", ""), ("销售部", "拜访每一位客户。", "4")),
    ],
)
def test_a_row_cut_by_the_page_break_is_mended(last, first, whole):
    assert rows_after_joining(last, first) == (whole,)


@pytest.mark.parametrize(
    "first", [("", "Writes offers.", "3"), ("Abroad", "", ""), ("", "", "17"), ("Export", "Ships.", "")]
)
def test_a_row_with_blanks_is_still_a_row(first):
    last = ("Sales", "Visits shops.", "4")
    assert rows_after_joining(last, first) == (last, first)


@pytest.mark.parametrize("labels", [("Meadow", ""), ("", "Meadow")])
def test_a_merged_label_reaches_over_the_page_break_on_whichever_side_it_stands(labels):
    header, tall = ("Area", "Plot", "Plants"), (Merge(row=1, column=0, rows=2),)
    upper = piece(1, header, (labels[0], "a", "10"), ("", "b", "20"), merges=tall)
    lower = piece(2, header, (labels[1], "c", "30"), ("", "d", "40"), merges=tall)
    (block,) = join_split_tables([upper, lower])
    assert [row[0] for row in block.table.rows] == ["Area", "Meadow", "", "", ""]
    assert block.table.merges == (Merge(row=1, column=0, rows=4),)


@pytest.mark.parametrize(("title", "tables"), [("Balance sheet", 1), ("Cash flows", 2)])
def test_only_the_same_title_may_stand_between_two_pieces(title, tables):
    first = [text("heading", "Balance sheet"), piece(1, HEADER, PENS), text("paragraph", "See accompanying notes.")]
    blocks = join_split_tables([*first, text("heading", title, page=2), piece(2, HEADER, INK)])
    assert sum(bool(block.table) for block in blocks) == tables
