import pytest

import docsluice
from tests.readers.office.packages import parts_of
from tests.support import convert, corpus_files
from tools.benchmarks.inputs.word import word_file
from tools.benchmarks.score.office_recall import score


@pytest.mark.parametrize("path", corpus_files("office/docx/*.docx"), ids=lambda path: path.name)
def test_a_public_file_keeps_its_words_and_ends_on_the_page_that_word_counted(path, tmp_path):
    document = docsluice.parse(path)
    assert document.parser.name == "word"
    (tmp_path / f"{path.name}.md").write_text(docsluice.to_markdown(document), "utf-8")
    assert score(path.parent.parent, tmp_path)[path.name] >= 0.95
    if pages := [page for block in document.blocks for page in _pages(block) if page]:
        assert f"<Pages>{max(pages)}<".encode() in parts_of(path.read_bytes())["docProps/app.xml"]


def _pages(block):
    return (block.table and block.table.row_pages) or [block.locator.page]


def test_the_benchmarks_file_has_the_pages_it_was_asked_for():
    blocks = convert(word_file(12), "manual.docx").document.blocks
    assert [block.locator.page for block in blocks if block.kind == "heading"] == list(range(1, 13))
    assert {block.kind for block in blocks} == {"header", "heading", "paragraph", "list", "table"}
