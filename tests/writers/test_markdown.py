from hypothesis import given
from hypothesis import strategies as st

from docsluice import to_markdown
from docsluice.model import Block, Merge
from tests.documents import block, document_of, heading, paragraph, table
from tests.support import rendered
from tools.benchmarks.score.cases import render

CELLS = st.text("a1 |\\*_`<>&[]()\n中", max_size=6)


def markdown_of(*blocks):
    return to_markdown(document_of(*blocks))


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=3))
def test_literal_cells_render_as_typed(rows):
    page = rendered(markdown_of(table(rows, literal=True)))
    shown = [["".join(cell.get_text().split()) for cell in row(["th", "td"])] for row in page("tr")]
    assert shown == [["".join(cell.split()) for cell in row] for row in rows]


@given(
    st.lists(st.tuples(st.integers(1, 3), st.sampled_from(["", "1. ", "2. ", "3. ", "7) "])), min_size=1, max_size=8)
)
def test_list_items_render_with_their_own_numbers(items):
    texts = [f"{number}item{index}" for index, (_, number) in enumerate(items)]
    markdown = markdown_of(*(block("list", text, level) for text, (level, _) in zip(texts, items, strict=True)))
    assert render(markdown).get_text().split() == " ".join(texts).replace(")", ".").split()
    assert len(rendered(markdown)("li")) == len(items)


def test_a_merged_label_is_repeated_down_but_not_across():
    rows = [("Sales", ""), ("North", "1"), ("", "2")]
    merges = (Merge(row=0, column=0, columns=2), Merge(row=1, column=0, rows=2))
    assert markdown_of(table(rows, merges=merges)) == "| Sales |  |\n| --- | --- |\n| North | 1 |\n| North | 2 |\n"


def test_a_title_is_written_once_above_the_blocks_of_a_long_table():
    assert markdown_of(*[table([("a",), ("1",)], caption="Stock")] * 2).count("Stock") == 1


def test_code_cannot_close_its_own_fence():
    text = "```\n# not a heading"
    assert rendered(markdown_of(Block(kind="code", text=text))).code.get_text() == text + "\n"


def test_a_block_inside_a_list_item_keeps_the_numbering_going():
    page = rendered(markdown_of(block("list", "1. Run", 1), block("code", "make", 1), block("list", "2. Wait", 1)))
    assert [item.get_text().split() for item in page.ol("li")] == [["Run", "make"], ["Wait"]]


def test_furniture_is_left_out_and_prose_stays_prose():
    markdown = markdown_of(block("header", "Acme"), heading("Issue #", 9), paragraph("# 1\n2024. A year"))
    assert markdown == "###### Issue \\#\n\n\\# 1\n2024\\. A year\n"
