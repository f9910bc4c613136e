from collections import Counter
from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from docsluice.layout.page import Font, Page, Shape, Word
from docsluice.layout.phrases import find_runs
from docsluice.layout.tables import find_tables

TEXTS = ["12", "3.5", "Total", "of", "(a)", "$", "•", "净利润", "Table", "2024", "....", "-"]


@st.composite
def pages(draw):
    """Words and rules strewn near the points of a grid, so that many make some sort of table."""
    width, height = draw(st.integers(1, 5)), draw(st.integers(1, 6))
    jitter = st.sampled_from([0, 0, 0, 3, 7, 25])
    words = []
    for row, column in product(range(height), range(width)):
        for _ in range(draw(st.sampled_from([1, 1, 1, 0, 2]))):
            left, top = 104 + 60 * column + draw(jitter), 103 + 16 * row + draw(jitter)
            font = Font("Serif", 10, bold=draw(st.booleans()), angle=draw(st.sampled_from([0] * 9 + [90])))
            right = left + draw(st.sampled_from([20, 20, 5, 90]))
            words.append(Word(draw(st.sampled_from(TEXTS)), left, top, right, top + 10, font))
    keep = st.sampled_from(draw(st.sampled_from([[True], [True, True, False], [False]])))
    corners = [(100 + 60 * column, 100 + 16 * row) for row, column in product(range(height + 1), range(width + 1))]
    boxes = [box for x, y in corners for box in ((x, y, x + 60, y), (x, y, x, y + 16)) if draw(keep)]
    page = Page(1, 600, 800, words, [Shape(box, None, True, False) for box in boxes])
    find_runs(page)
    return page


def letters(texts):
    return Counter(character for text in texts for character in text if character.isalnum())


@given(pages())
def test_no_word_is_lost_or_doubled(page):
    find_tables(page)
    taken = [id(word) for region in page.regions for word in region.words]
    assert len(taken) == len(set(taken))
    for region in page.regions:
        cells = (cell for row in region.table.rows for cell in row)
        assert letters(cells) == letters(word.text for word in region.words)


@given(pages())
def test_merged_cells_lie_inside_the_table_and_cover_no_text(page):
    find_tables(page)
    for table in (region.table for region in page.regions):
        assert 0 <= table.header_rows <= len(table.rows)
        covered = [
            place
            for merge in table.merges
            for place in product(
                range(merge.row, merge.row + merge.rows), range(merge.column, merge.column + merge.columns)
            )
        ]
        assert len(covered) == len(set(covered))
        hidden = set(covered) - {(merge.row, merge.column) for merge in table.merges}
        assert not any(table.rows[row][column] for row, column in hidden)
