import shutil
from io import BytesIO
from zipfile import ZipFile

import openpyxl
import pytest
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import SimpleDocTemplate, Table

from docsluice.chunking import chunks_with_starts
from docsluice.readers.pdf.render import render_page
from docsluice.reading import open_file
from docsluice.settings import Settings
from docsluice.writers.viewer import viewer_html
from tests.documents import paragraph, result_of, table
from tests.pictures import drawing
from tests.support import CASES
from tests.writers.test_viewer import hostile_page, view
from tools.fakes.docmind import corners, text_layout
from tools.fakes.fixtures import clock, docmind, vision  # noqa: F401

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]
WORDS = ("alpha", "bravo", "charlie", "delta")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not chromium:
        pytest.skip("no Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def tab(browser):
    with browser.new_context(offline=True) as context:
        tab, requests, errors = context.new_page(), [], []
        tab.on("request", lambda request: requests.append(request.url))
        tab.on("console", lambda message: errors.append(message.text))
        tab.on("pageerror", lambda error: errors.append(error))
        yield tab
    assert [url for url in requests if not url.endswith("/page.html") and not url.startswith("data:")] == []
    assert errors == []


@pytest.fixture
def show(tab, tmp_path):
    def show(data, name="a.pdf"):
        if isinstance(data, str):
            (page := tmp_path / "page.html").write_text(data, "utf-8")
        else:
            (tmp_path / name).write_bytes(data)
            page = view(tmp_path / name, tmp_path)
        tab.goto(page.as_uri())

    return show


def four_pages(extra=lambda canvas, word: None):
    canvas = Canvas(buffer := BytesIO())
    for word in WORDS:
        extra(canvas, word)
        canvas.drawString(72, 400, f"This page is about {word}, and it has a sentence that is long enough to count.")
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def scanned(data):
    file = open_file(data, "a.pdf", Settings())
    first, *others = (render_page(file, number, 100).convert("L") for number in range(1, 5))
    first.save(buffer := BytesIO(), "PDF", save_all=True, append_images=others, resolution=100)
    return buffer.getvalue()


def long_table():
    rows = [("Item", "Price"), *((f"Article {number}", f"{number * 7}.50") for number in range(90))]
    ruled = Table(rows, repeatRows=1, style=[("GRID", (0, 0), (-1, -1), 0.5, "black")])
    SimpleDocTemplate(buffer := BytesIO()).build([ruled])
    return buffer.getvalue()


def in_view(element):
    return element.evaluate(
        """element => {
            const own = element.getBoundingClientRect(), pane = element.closest("section").getBoundingClientRect();
            return own.bottom > pane.top && own.top < pane.bottom;
        }"""
    )


def page_of(element):
    return element.evaluate("element => element.closest('figure').querySelector('figcaption').textContent")


@pytest.fixture(params=["text", "local OCR", "vision", "Document Mind"])
def any_reader(request, show, monkeypatch):
    """The same four pages, as each kind of reader gives them."""
    data, environment = four_pages(), {}
    if request.param == "local OCR":
        data, environment = scanned(data), {"DOCSLUICE_OCR": "rapidocr"}
    elif request.param == "vision":
        fake, words = request.getfixturevalue("vision"), iter(WORDS)
        fake.ocr = lambda _: f"This page is about {next(words)}, and it has a sentence that is long enough to count."
        data, environment = (
            scanned(data),
            {**fake.environment, "DOCSLUICE_OCR": "vision", "DOCSLUICE_VISION_CONCURRENCY": "1"},
        )
    elif request.param == "Document Mind":
        fake = request.getfixturevalue("docmind")
        fake.layouts = [
            text_layout(f"About {word}.", page, pos=corners(72, 430, 500, 445)) for page, word in enumerate(WORDS)
        ]
        environment = {**fake.environment, "DOCSLUICE_ROUTING": "docmind"}
    for name, value in environment.items():
        monkeypatch.setenv(name, str(value))
    show(data)


def test_blocks_boxes_chunk_lines_and_the_page_field_agree(tab, any_reader):
    tab.get_by_role("article").filter(has_text="delta").click()
    assert (page_of(tab.locator("rect.chosen")), in_view(tab.locator("rect.chosen"))) == ("Page 4", True)
    tab.locator("figure").nth(1).locator("rect").last.click()
    assert "bravo" in tab.locator("article.chosen").inner_text()
    tab.get_by_label("Page", exact=True).fill("3")
    tab.keyboard.press("Enter")
    assert in_view(tab.get_by_label("Page 3"))
    assert "charlie" in tab.locator("article.chosen").inner_text()
    assert "pages 1-4" in tab.locator(".chunk summary").inner_text()


def test_a_box_stays_on_its_words_through_zoom_and_turning(tab, show):
    def place():
        box, picture = tab.locator("rect.chosen").bounding_box(), tab.get_by_label("Page 4").bounding_box()
        return [(box["x"] - picture["x"]) / picture["width"], (box["y"] - picture["y"]) / picture["height"]]

    show(four_pages())
    tab.get_by_role("article").filter(has_text="delta").click()
    assert place() == pytest.approx([72 / 595, (842 - 410) / 842], abs=0.01)
    width = tab.get_by_label("Page 4").bounding_box()["width"]
    tab.get_by_label("Zoom in").click()
    assert tab.get_by_label("Page 4").bounding_box()["width"] == pytest.approx(1.25 * width, abs=2)
    tab.get_by_role("button", name="Turn").click()
    assert place() == pytest.approx([398 / 842, 72 / 595], abs=0.01)
    assert in_view(tab.locator("rect.chosen"))


def test_a_row_leads_to_its_own_page_and_a_box_to_its_own_row(tab, show):
    show(long_table())
    tab.get_by_role("cell", name="Article 85").click()
    assert (page_of(tab.locator("rect.chosen")), in_view(tab.locator("rect.chosen"))) == ("Page 3", True)
    box = tab.locator("rect.chosen").element_handle()
    tab.get_by_role("cell", name="Article 2", exact=True).click()
    box.click()
    assert ("Article 85" in tab.locator("tr.chosen").inner_text(), in_view(tab.locator("tr.chosen"))) == (True, True)


def test_a_chunk_line_stands_at_its_row_with_its_id(tab, show):
    show(long_table())
    line = tab.locator("tr.cut").first
    row_below = line.evaluate("line => line.nextElementSibling.cells[0].textContent")
    row_above = line.evaluate("line => line.previousElementSibling.cells[0].textContent")
    embedded = line.locator("pre").text_content()
    assert (f"| {row_below} |" in embedded, f"| {row_above} |" in embedded) == (True, False)
    assert len(line.locator("summary code").inner_text()) > 10
    tab.get_by_label("Chunk boundaries").uncheck()
    assert not line.is_visible()


def test_the_keyboard_reaches_boxes_and_a_figure_covers_none(tab, show):
    show(four_pages(lambda canvas, word: canvas.drawImage(ImageReader(drawing()), 60, 500, 400, 200)))
    tab.get_by_label("Chunk boundaries").focus()
    for _ in range(3):
        tab.keyboard.press("Tab")
    assert tab.locator("rect:focus").get_attribute("data-block") == tab.locator("article.chosen").get_attribute(
        "data-block"
    )

    text = paragraph("On the figure", page=1, bbox=(100, 100, 200, 120))
    result = result_of(
        text,
        text.model_copy(update={"kind": "figure", "locator": paragraph("", page=1, bbox=(0, 0, 500, 500)).locator}),
        pages=[{"number": 1, "width": 600, "height": 800}],
    )
    drawing().convert("RGB").save(jpeg := BytesIO(), "JPEG")
    show(viewer_html(result, [], {(None, 1): jpeg.getvalue()}))
    tab.locator("rect.paragraph").click(timeout=3000)
    assert tab.locator("article.chosen").get_attribute("class") == "paragraph chosen"


def test_a_warning_leads_to_its_page_in_an_inner_file(tab, show):
    def hide(canvas, word):
        if word == "delta":
            canvas.setFillColorRGB(1, 1, 1)
            canvas.drawString(72, 100, "Nobody can see these words")
            canvas.setFillColorRGB(0, 0, 0)

    with ZipFile(buffer := BytesIO(), "w") as archive:
        archive.writestr("first.pdf", four_pages())
        archive.writestr("second.pdf", four_pages(hide))
    show(buffer.getvalue(), "a.zip")
    tab.get_by_role("button", name="Show").click()
    assert in_view(tab.get_by_label("second.pdf, page 4"))
    assert "second.pdf, page 4" in tab.locator("article.chosen").inner_text()


def test_a_grouped_number_keeps_its_order_in_a_right_to_left_table(tab, show):
    result = result_of(table([("المبلغ", "الاسم"), ("3 001", "مبلغ 4 002")]))
    show(viewer_html(result, chunks_with_starts(result.document), {}))
    in_order = """number => {
        const left = (at) => {
            const range = new Range();
            range.setStart(number.firstChild, at);
            return range.getClientRects()[0].x;
        };
        return left(0) < left(3);
    }"""
    assert [number.evaluate(in_order) for number in tab.locator("td bdi").all()] == [True, True]


def test_a_sheet_shows_its_own_row_numbers_and_column_letters(tab, show):
    book = openpyxl.Workbook()
    for cell, value in {"B3": "Item", "D3": "Price", "B4": "Tea", "D4": 4, "B5": "Jam", "D5": 5}.items():
        book.active[cell] = value
    book.save(buffer := BytesIO())
    show(buffer.getvalue(), "a.xlsx")
    assert [row.split() for row in tab.locator("tr").all_inner_texts()][:3] == [
        ["B", "D"],
        ["3", "Item", "Price"],
        ["4", "Tea", "4"],
    ]


def test_on_a_narrow_screen_the_sides_are_stacked(tab, show):
    tab.set_viewport_size({"width": 380, "height": 700})
    show(four_pages())
    pages, content = (tab.locator(side).bounding_box() for side in ("#pages", "#content"))
    assert (pages["width"], content["width"], content["y"] >= pages["y"] + pages["height"] - 1) == (380, 380, True)
    assert tab.evaluate("document.documentElement.scrollWidth") == 380


def test_pictures_show(tab, show):
    show((CASES / "base64_image.md").read_bytes(), "a.md")
    assert tab.get_by_alt_text("Floor plan").evaluate("image => image.decode().then(() => image.naturalWidth)") == 24


def test_hostile_text_runs_and_loads_nothing(tab, show):
    show(hostile_page())
    assert tab.title() == "made.md · docsluice"
