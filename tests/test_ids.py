import re

from hypothesis import given
from hypothesis import strategies as st

from docsluice.ids import document_id
from tests.documents import document_of, paragraph


@given(st.text(min_size=1), st.text(min_size=1))
def test_a_document_id_is_short_url_safe_and_names_one_place(key, other):
    assert re.fullmatch(r"[a-z0-9][a-z0-9-]{0,63}", document_id(key, "inbox"))
    assert document_id(key, "inbox") != document_id(key, "other")
    assert (document_id(key) == document_id(other)) == (key == other)


def test_a_document_id_shows_the_files_name():
    assert document_id("2026/Résumé (final).PDF").startswith("resume-final-pdf-")


def test_block_ids_do_not_depend_on_position():
    before = document_of(paragraph("a", page=1), paragraph("b", page=1)).blocks
    after = document_of(paragraph("new"), paragraph("a", page=2), paragraph("b", page=2)).blocks
    assert [block.id for block in before] == [block.id for block in after[1:]]
