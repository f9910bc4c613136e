import re
from itertools import count

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from docsluice.chunking import chunks_with_starts
from docsluice.cli.app import app
from docsluice.model import Block, Merge, ParseWarning
from docsluice.writers.viewer import viewer_html
from tests.documents import heading, paragraph, result_of, table
from tests.support import CASES

HOSTILE = '</pre></template><script>document.title="run"</script><img src=x onerror="document.title=`run`">'


def hostile_page():
    result = result_of(
        heading(HOSTILE, sheet=HOSTILE),
        paragraph(f"{HOSTILE} ![logo](https://example.invalid/a.png) [go](file:///etc/passwd)"),
        Block(kind="code", text=HOSTILE),
        table([(HOSTILE,)], literal=True, caption=HOSTILE),
        warnings=[ParseWarning(code="content_skipped", message=HOSTILE)],
        trace={"note": HOSTILE},
    )
    return viewer_html(result, chunks_with_starts(result.document), {})


def view(source, folder):
    output = folder / "page.html"
    assert CliRunner().invoke(app, ["view", str(source), "-o", str(output)]).exit_code == 0
    return output


def test_document_text_never_becomes_markup():
    page = BeautifulSoup(hostile_page(), "lxml")
    assert (len(page("script")), page("img"), page("a", href=True)) == (1, [], [])
    assert HOSTILE in page.select_one("article.code").get_text()


def test_merges_locators_and_chunks_are_shown():
    merged = table([("a", ""), ("1", "2")], merges=(Merge(row=0, column=0, columns=2),))
    result = result_of(paragraph("x", sheet="Costs", cell_range="A1"), merged)
    page = BeautifulSoup(viewer_html(result, chunks_with_starts(result.document), {}), "lxml")
    assert [cell["colspan"] for cell in page("th")] == ["2"]
    assert page.article.small.get_text() == "paragraph · Costs!A1"
    assert len(page.select(".chunk")) == 2


def test_the_page_never_replaces_its_source(tmp_path):
    source = tmp_path / "a.html"
    source.write_text("<p>Mine</p>")
    assert CliRunner().invoke(app, ["view", str(source), "-o", str(source)]).exit_code == 2
    assert source.read_text() == "<p>Mine</p>"


@pytest.mark.parametrize("name", ["agreement.docx", "mine.html"])
def test_only_a_page_of_ours_is_replaced(tmp_path, name):
    (tmp_path / name).write_bytes(mine := "<title>Mine · docsluice</title>".encode())
    refused = CliRunner().invoke(app, ["view", str(CASES / "rowspan.html"), "-o", str(tmp_path / name)])
    assert (refused.exit_code, (tmp_path / name).read_bytes()) == (2, mine)
    assert view(CASES / "rowspan.html", tmp_path) == view(CASES / "front_matter.md", tmp_path)


def test_a_dash_is_standard_output(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert CliRunner().invoke(app, ["view", str(CASES / "rowspan.html"), "-o", "-"]).stdout.endswith("</html>\n")
    assert list(tmp_path.iterdir()) == []


@given(st.lists(st.integers(1, 90) | st.lists(st.integers(1, 60), min_size=1, max_size=8), min_size=1, max_size=4))
def test_every_word_stands_below_the_line_of_the_chunk_that_holds_it(sizes):
    """A number is a paragraph of so many sentences, and a list is a table with rows of so many words."""
    marks = (f"m{number}x" for number in count())
    blocks = [
        paragraph(" ".join(f"Here is {next(marks)}." for _ in range(size)))
        if isinstance(size, int)
        else table([("Name", "About"), *((next(marks), "word " * words + "end") for words in size)])
        for size in sizes
    ]
    result = result_of(*blocks)
    chunks = chunks_with_starts(result.document, 64, 0)
    page = BeautifulSoup(viewer_html(result, chunks, {}), "lxml")
    for line in page.select(".chunk"):
        line.replace_with("§")
    stretches = page.select_one("#content").get_text(" ").split("§")[1:]
    for (chunk, _), stretch in zip(chunks, stretches, strict=True):
        assert set(re.findall(r"m\d+x", stretch)) <= set(re.findall(r"m\d+x", chunk.text))
