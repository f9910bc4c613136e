import shutil
from io import BytesIO

import pytest
from bs4 import BeautifulSoup
from reportlab.pdfgen.canvas import Canvas
from typer.testing import CliRunner

from docsluice import chunk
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
    return viewer_html(result, chunk(result.document), {})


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
    page = BeautifulSoup(viewer_html(result, chunk(result.document), {}), "lxml")
    assert [cell["colspan"] for cell in page("th")] == ["2"]
    assert page.article.small.get_text() == "paragraph · Costs!A1"
    assert len(page.select(".chunk")) == 2


def test_the_page_never_replaces_its_source(tmp_path):
    source = tmp_path / "a.html"
    source.write_text("<p>Mine</p>")
    assert CliRunner().invoke(app, ["view", str(source), "-o", str(source)]).exit_code == 2
    assert source.read_text() == "<p>Mine</p>"


@pytest.mark.slow
class TestInABrowser:
    @pytest.fixture
    def tab(self):
        from playwright.sync_api import sync_playwright

        chromium = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
        if not chromium:
            pytest.skip("no Chromium on PATH")
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=chromium)
            tab = browser.new_context(offline=True).new_page()
            requests, errors = [], []
            tab.on("request", lambda request: requests.append(request.url))
            tab.on("console", lambda message: errors.append(message.text))
            tab.on("pageerror", errors.append)
            yield tab
            browser.close()
        assert [url for url in requests if not url.endswith("/page.html")] == []
        assert errors == []

    def test_boxes_and_blocks_are_linked_both_ways(self, tab, tmp_path):
        canvas = Canvas(buffer := BytesIO())
        for word in ("alpha", "bravo", "charlie", "delta"):
            canvas.drawString(72, 400, f"This page is about {word}, and nothing else.")
            canvas.showPage()
        canvas.save()
        (tmp_path / "a.pdf").write_bytes(buffer.getvalue())
        tab.goto(view(tmp_path / "a.pdf", tmp_path).as_uri())

        tab.get_by_role("article").filter(has_text="delta").click()
        box, picture = tab.locator("rect.chosen").bounding_box(), tab.get_by_alt_text("Page 4").bounding_box()
        assert 0 < box["y"] < tab.viewport_size["height"]
        assert (box["x"] - picture["x"]) / picture["width"] == pytest.approx(72 / 595, abs=0.01)
        assert (box["y"] - picture["y"]) / picture["height"] == pytest.approx((842 - 410) / 842, abs=0.01)

        tab.locator("rect").nth(1).click()
        assert "bravo" in tab.locator("article.chosen").inner_text()

    def test_pictures_show_and_chunk_marks_can_be_hidden(self, tab, tmp_path):
        tab.goto(view(CASES / "base64_image.md", tmp_path).as_uri())
        assert (
            tab.get_by_alt_text("Floor plan").evaluate("image => image.decode().then(() => image.naturalWidth)") == 24
        )
        assert tab.locator(".chunk").is_visible()
        tab.get_by_label("Chunk boundaries").uncheck()
        assert not tab.locator(".chunk").is_visible()

    def test_hostile_text_runs_and_loads_nothing(self, tab, tmp_path):
        (tmp_path / "page.html").write_text(hostile_page(), "utf-8")
        tab.goto((tmp_path / "page.html").as_uri())
        assert tab.title() == "made.md · docsluice"
