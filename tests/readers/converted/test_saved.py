"""One report, one workbook and one deck give the same result in every format that they are saved in."""

import json
import subprocess
import sys
from zipfile import ZipFile

import pytest

import docsluice
from tests.readers.converted.build import SAVED, codes, read, saved, tables, texts
from tests.support import CASES, corpus_files
from tools.benchmarks.score.cases import faults
from tools.benchmarks.score.word_recall import words

REPORTS = ["report.doc", "report.rtf", "report.odt", "report.fodt"]
WORKBOOKS = ["stock.xls", "stock.ods", "stock.fods"]
DECKS = ["deck.ppt", "deck.odp", "deck.fodp"]
LINE = "Floor area is **40** m<sup>2</sup>, see [the plan](https://example.com/plan) 𠮷."
GRID = [["Region", "City", "Stock"], ["华东", "上海", "12"], ["", "杭州", "7"], ["Total", "", "19"]]
with ZipFile(SAVED / "cases.zip") as archive:
    SAVED_CASES = {name: archive.read(name) for name in archive.namelist()}
_LISTED = json.loads((CASES / "expected.json").read_bytes()) | json.loads(
    (CASES / "structure/expected.json").read_bytes()
)
EXPECTED = {name.partition(".")[0]: found for name, found in _LISTED.items()}


@pytest.mark.parametrize("name", REPORTS)
def test_a_report(name):
    document = saved(name)
    assert [
        (block.kind, block.level, block.text) for block in document.blocks if not (block.table or block.asset_id)
    ] == [
        ("header", None, "内部资料"),
        ("heading", 1, "第一章 总则"),
        ("paragraph", None, LINE),
        ("paragraph", None, "Doors are locked[^1] at nine."),
        ("list", 1, "3. Count"),
        ("list", 2, "(a) Twice"),
        ("list", 1, "4. Sign"),
        ("note", None, "[^1]: 夜间除外。"),
        ("note", None, "Comment by Ada on “nine”: Too late?"),
        ("heading", 2, "Stock"),
        ("paragraph", None, "White on blue"),
        ("paragraph", None, "Last words."),
        ("paragraph", None, "In a box"),
    ]
    assert codes(document) == ["hidden_skipped"]


@pytest.mark.parametrize("name", WORKBOOKS)
def test_a_workbook(name):
    document = saved(name)
    assert texts(document, "heading", "paragraph", "caption", "note") == [
        *("库存", "In a box", "By city"),
        *("Prices", "A2 (Tea): Green only"),
    ]
    assert tables(document)[-1] == [
        ["Item", "Price", "Margin", "Since"],
        ["[Tea](https://example.com/tea)", "¥1,234.50", "12.5%", "2024年3月1日"],
    ]
    assert (document.blocks[1].locator.sheet, document.blocks[1].locator.cell_range) == ("库存", "A1:C4")
    assert codes(document).count("hidden_skipped") == 3  # a row, a column and a sheet


@pytest.mark.parametrize("name", WORKBOOKS[:2])
def test_a_chart_gives_its_data(name):
    assert tables(saved(name))[1] == [["", "Stock"], ["上海", "12"], ["杭州", "7"]]


@pytest.mark.parametrize("name", DECKS)
def test_a_deck(name):
    document = saved(name)
    assert [(block.locator.slide, block.kind, block.text) for block in document.blocks[:8]] == [
        (1, "heading", "仓库安排"),
        (1, "paragraph", LINE),
        (1, "list", "3. Count"),
        (1, "list", "(a) Twice"),
        (1, "list", "4. Sign"),
        (1, "note", "先讲安全。"),
        (1, "note", "Comment by Ada: Too late?"),
        (3, "heading", "Stock"),
    ]
    assert document.blocks[1].locator.bbox[:2] == pytest.approx((2 * 72 / 2.54, 4 * 72 / 2.54), abs=1)
    assert codes(document) == ["hidden_skipped"]
    assert texts(saved(name, pages="3"), "heading") == ["Stock"]


@pytest.mark.parametrize("name", REPORTS + WORKBOOKS + DECKS)
def test_merges_pictures_and_metadata(name):
    document = saved(name)
    table = next(block.table for block in document.blocks if block.table)
    assert [list(row) for row in table.rows] == GRID
    assert [tuple(merge.model_dump().values()) for merge in table.merges] == [(1, 0, 2, 1), (3, 0, 1, 2)]
    assert [asset.media_type for asset in document.assets] == ["image/png"]
    found = document.metadata
    assert (found.title, found.author, found.subject, found.keywords) == (
        "年度报告",
        "王芳",
        "Depots",
        ("仓库", "stock"),
    )
    assert found.created.startswith("2024-03-01T09:30:00")


@pytest.mark.parametrize(
    ("name", "hidden"),
    [(name, word) for names, word in ((REPORTS, "4711"), (WORKBOOKS, "salary"), (DECKS, "Pay")) for name in names],
)
def test_hidden_content_is_read_only_on_request(name, hidden):
    assert hidden not in " ".join(texts(saved(name)))
    assert hidden in " ".join(texts(saved(name, include_hidden=True)))


@pytest.mark.parametrize("name", SAVED_CASES)
def test_a_case_saved_in_another_format(name):
    assert faults(docsluice.to_markdown(read(SAVED_CASES[name], name)), EXPECTED[name.partition(".")[0]]) == []


@pytest.mark.slow
@pytest.mark.parametrize("reference", corpus_files("more-formats/*/*.*.txt"), ids=lambda path: path.stem)
def test_a_public_file_keeps_its_words(reference):
    password = json.loads((reference.parent.parent / "passwords.json").read_bytes()).get(reference.stem)
    markdown = docsluice.to_markdown(docsluice.parse(reference.with_suffix(""), password=password, ocr="off"))
    wanted = words(reference.read_text("utf-8"))
    assert len(wanted & (words(markdown) | words(markdown.replace("*", "").replace("\\", "")))) >= 0.9 * len(wanted)


def test_a_markdown_file_loads_none_of_these_readers():
    script = "import docsluice, sys; docsluice.parse(b'# Hi', name='a.md'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    names = ("binary", "conversion", "rtf", "opendocument", "epub", "ofd", "mail", "archive")
    readers = (f"docsluice.readers.{name}" for name in names)
    assert "docsluice.readers.markdown" in loaded
    assert set(loaded) & {"olefile", "cryptography", "compressed_rtf", *readers} == set()
