import pytest
from bs4 import BeautifulSoup
from typer.testing import CliRunner

from docsluice.cli.app import app
from tests.readers.pdf.pages import PROSE, numbered, pdf

HOSTILE = "</title><script>alert(1)</script> & <img src=x>"


def explain(*arguments):
    return CliRunner().invoke(app, ["explain", *map(str, arguments)])


@pytest.fixture
def report(tmp_path):
    def draw(sheet, number):
        sheet.prose(width=200)
        sheet.prose(x=320, width=200)
        sheet.write(HOSTILE, y=300 + 20 * number)
        sheet.write(f"Page {number}", 280, 770, size=8)

    (path := tmp_path / "report.pdf").write_bytes(pdf(*numbered(draw, 3)))
    return path


def test_the_account_gives_each_step_with_its_reasons_and_the_document_s_decisions(report):
    result = explain(report, "--page", 2)
    steps = {part.split(":")[0].split()[0]: part for part in result.stdout.split("\n\n")}
    assert result.exit_code == 0
    assert "a gutter between columns" in steps["put_in_order"]
    assert PROSE[:30] in steps["join_into_paragraphs"]
    assert "footer     Page 2" in steps["mark_furniture"]
    assert "Page 1" not in result.stdout


def test_the_html_draws_regions_over_the_page_and_keeps_its_text_as_text(report, tmp_path):
    output = tmp_path / "new" / "page.html"
    assert explain(report, "-o", output).exit_code == 0
    page = BeautifulSoup(output.read_text(), "html.parser")
    assert page.image["href"].startswith("data:image/jpeg;base64,")
    assert page.select("svg a.footer rect")
    assert any(HOSTILE in item.text for item in page("li"))
    assert not page(["script", "img"])


def test_it_replaces_its_own_file_and_no_other(report, tmp_path):
    ours, theirs = tmp_path / "ours.html", tmp_path / "theirs.html"
    theirs.write_text("<!doctype html>\nMy notes")
    assert [explain(report, "--page", page, "-o", ours).exit_code for page in (1, 2)] == [0, 0]
    assert "page 2" in ours.read_text()
    for path in (theirs, report):
        before = path.read_bytes()
        assert explain(report, "-o", path).exit_code == 2
        assert path.read_bytes() == before


def test_a_page_past_the_end_and_a_file_without_pages_are_refused(report, tmp_path):
    (notes := tmp_path / "notes.md").write_text("# Notes")
    assert "There is no page 9: the file has 3." in explain(report, "--page", 9).stderr
    assert "Only PDFs and images" in explain(notes).stderr


@pytest.mark.slow
def test_a_scan_is_explained_on_its_picture(report, tmp_path):
    pytest.importorskip("rapidocr")
    import pypdfium2

    pypdfium2.PdfDocument(report)[0].render(2).to_pil().save(scan := tmp_path / "scan.png")
    output = tmp_path / "scan.html"
    assert explain(scan, "-o", output).exit_code == 0
    page = BeautifulSoup(output.read_text(), "html.parser")
    assert page.image["href"].startswith("data:image/jpeg;base64,")
    assert "a gutter between columns" in page.text
