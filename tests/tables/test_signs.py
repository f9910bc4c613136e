from docsluice import Settings
from docsluice.tables.grid import Cell, build_table, flow_cells
from docsluice.tables.signs import with_signs_joined
from tests.readers.word.build import cell, prop, read, row, table


def joined(*rows):
    cells = [[Cell(text.rstrip(">"), columns=1 + text.count(">")) for text in row.split("|")] for row in rows]
    placed = [cell for cell in flow_cells(cells, Settings()) if cell.text]
    return ["|".join(row) for row in build_table(with_signs_joined(placed), Settings()).rows]


def test_signs_join_their_figures_and_each_figure_stands_under_its_heading():
    rows = "|2024>|||Change>|", "Sales|$|1,200||||7|%", "Costs||(300|)|||(2|)%", "Net|**$**|**900**||||–|"
    assert joined(*rows) == ["|2024|Change", "Sales|$1,200|7%", "Costs|(300)|(2)%", "Net|**$900**|–"]


def test_a_column_of_currency_codes_or_a_heading_that_is_a_sign_is_data():
    rows = ["Item|Currency|Price|%", "Tea|USD|4|10", "Jam|EUR|5|20"]
    assert joined(*rows) == rows


def test_in_word_the_years_head_their_figures():
    wide = cell("2024", prop("gridSpan", 2))
    found = read(table(row("(In millions)", "", ""), row("Year", wide), row("Sales", "$", "5"), row("Costs", "", "3")))
    assert found.blocks[0].table.rows[1:] == (("Year", "2024"), ("Sales", "$5"), ("Costs", "3"))
    assert found.blocks[0].table.header_rows == 2
