import pytest

from docsluice import to_markdown
from tests.documents import block, document_of, heading, paragraph, table

ROWS = [("a",), ("1",)]


@pytest.mark.parametrize("text", ["Table 2: Costs", "TABLE IV. Costs", "表3-1 费用", "**Table 1** Costs"])
def test_a_labelled_paragraph_beside_a_table_is_its_caption_and_is_written_once(text):
    for blocks in ([paragraph(text), table(ROWS)], [table(ROWS), paragraph(text)]):
        document = document_of(*blocks)
        assert {found.kind for found in document.blocks} == {"caption", "table"}
        assert [found.table.caption for found in document.blocks if found.table] == [text]
        assert to_markdown(document).count(text) == 1


@pytest.mark.parametrize("text", ["Table 2 shows the costs.", "Figure 1: A pump", "表1显示了费用。"])
def test_other_prose_is_no_caption(text):
    before, found = document_of(paragraph(text), table(ROWS)).blocks
    assert (before.kind, found.table.caption) == ("paragraph", None)


def test_a_table_does_not_take_the_next_tables_title():
    first, _, second = document_of(table(ROWS), block("caption", "Sales"), table(ROWS, caption="Sales")).blocks
    assert (first.table.caption, second.table.caption) == (None, "Sales")


def test_paths_follow_levels_even_when_some_are_skipped():
    blocks = document_of(heading("**A**[^1]"), heading("B", 4), heading("C", 2), paragraph("x"), heading("D")).blocks
    assert [found.section_path for found in blocks] == [("A",), ("A", "B"), ("A", "C"), ("A", "C"), ("D",)]


def test_a_slide_does_not_inherit_the_title_of_the_one_before():
    assert document_of(heading("A", slide=1), paragraph("x", slide=2)).blocks[1].section_path == ()
