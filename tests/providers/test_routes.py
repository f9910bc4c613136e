"""Which provider a file reaches, through the library and the command, set up by the environment alone."""

import json
import logging
import traceback
from io import BytesIO

import pypdfium2
import pytest
from typer.testing import CliRunner

import docsluice
from docsluice.cli.app import app
from docsluice.compound import write_compound
from tests.pictures import drawing, pages, saved
from tests.readers.converted.build import saved_bytes
from tests.support import ROOT
from tools.fakes.docmind import DROPPED, refusal, text_layout

SECRETS = ("fake-key-secret", "fake-api-key", "STS.fake", "c2VjcmV0", "CAIS")


def with_scan(path):
    """The PDF with a scanned page as its second."""
    document, buffer = pypdfium2.PdfDocument(path), BytesIO()
    document.import_pages(pypdfium2.PdfDocument(pages(1, "PDF")), index=1)
    document.save(buffer)
    return buffer.getvalue()


SAMPLES = ("handbook.md", "stock.csv", "agreement.docx", "budget.xlsx", "briefing.pptx", "report.pdf")
FILES = {
    **{name: (ROOT / "samples" / name).read_bytes() for name in SAMPLES},
    "old.doc": write_compound({"WordDocument": b"\xdc\xa5\x68\0"}),
    "old.xls": write_compound({"Workbook": b""}),
    "old.ppt": write_compound({"PowerPoint Document": b"", "Header": b""}),
    **{name: saved_bytes(name) for name in ("report.doc", "stock.xls", "deck.ppt", "report.odt")},
    "photo.png": saved(drawing()),
    "fax.tif": pages(2),
    "scan.pdf": pages(2, "PDF"),
    "mixed.pdf": with_scan(ROOT / "samples" / "report.pdf"),
}
SET_UPS = ("nothing", "vision", "docmind", "both", "docmind routing")
# The reader, or the error, under each set-up.
OUTCOMES = {
    "handbook.md": ["markdown"] * 5,
    "stock.csv": ["delimited"] * 5,
    "agreement.docx": ["word"] * 4 + ["docmind"],
    "budget.xlsx": ["excel"] * 4 + ["docmind"],
    "briefing.pptx": ["powerpoint"] * 4 + ["docmind"],
    "report.pdf": ["pdf"] * 4 + ["docmind"],
    "old.doc": ["legacy_format"] * 2 + ["docmind"] * 3,
    "old.xls": ["corrupt"] * 2 + ["docmind"] * 3,
    "old.ppt": ["legacy_format"] * 2 + ["docmind"] * 3,
    **{name: [name[-3:]] * 4 + ["docmind"] for name in ("report.doc", "stock.xls", "deck.ppt")},
    "report.odt": ["odt"] * 5,
    **{name: ["ocr_required", "image", "docmind", "image", "docmind"] for name in ("photo.png", "fax.tif")},
    "scan.pdf": ["ocr_required", "pdf", "docmind", "pdf", "docmind"],
    "mixed.pdf": ["pdf", "pdf", "docmind", "pdf", "docmind"],
}


@pytest.fixture
def set_up(docmind, vision, monkeypatch, tmp_path):
    """Document Mind's address and other programs' keys are always there, so whatever was sent would be seen."""

    def apply(name):
        environment = {key: value for key, value in docmind.environment.items() if "ACCESS_KEY" not in key} | {
            "ALIBABA_CLOUD_ACCESS_KEY_ID": docmind.key_id,
            "ALIBABA_CLOUD_ACCESS_KEY_SECRET": docmind.key_secret,
            "OPENAI_BASE_URL": vision.settings["vision_base_url"],
            "OPENAI_API_KEY": vision.api_key,
        }
        if name in ("vision", "both"):
            environment |= vision.environment | {"DOCSLUICE_OCR": "auto"}
        if name not in ("nothing", "vision"):
            environment |= docmind.environment
        if name == "docmind routing":
            environment["DOCSLUICE_ROUTING"] = "docmind"
        for key, value in environment.items():
            monkeypatch.setenv(key, value)

    monkeypatch.chdir(tmp_path)
    return apply


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("providers", SET_UPS)
def test_a_file_takes_its_route_and_goes_nowhere_else(set_up, docmind, vision, providers, name):
    set_up(providers)
    try:
        outcome = docsluice.parse(FILES[name], name=name).parser.name
    except docsluice.ParseError as error:
        outcome = error.code
    assert outcome == OUTCOMES[name][SET_UPS.index(providers)]
    assert (len(docmind.jobs), bool(docmind.calls)) == ((1, True) if outcome == "docmind" else (0, False))
    assert providers in ("vision", "both") or not vision.calls


def test_only_the_scanned_page_is_sent_and_its_words_take_its_place(set_up, vision, monkeypatch):
    monkeypatch.setenv("DOCSLUICE_OCR_PICTURES", "false")
    set_up("vision")
    document = docsluice.parse(FILES["mixed.pdf"], name="mixed.pdf")
    numbers = [block.locator.page for block in document.blocks]
    assert [block.text for block in document.blocks if block.locator.page == 2] == [vision.ocr]
    assert (numbers, numbers[0], document.unread_pages) == (sorted(numbers), 1, ())
    assert [request.task for request in vision.requests].count("ocr") == 1


def test_a_damaged_pdf_is_handed_to_document_mind(set_up):
    set_up("docmind")
    trace = docsluice.convert(b"%PDF-1.7 and no more", name="a.pdf").trace
    assert (trace["reader"], trace["declined"][0]["code"]) == ("docmind", "corrupt")


@pytest.mark.parametrize(("providers", "exit_code"), [("nothing", 3), ("vision", 0), ("docmind", 0)])
def test_the_command_reads_a_pdf_with_a_scanned_page(set_up, docmind, vision, tmp_path, providers, exit_code):
    set_up(providers)
    docmind.layouts = [text_layout(vision.ocr), docmind.figure_layout(FILES["photo.png"])]
    (tmp_path / "a.pdf").write_bytes(FILES["mixed.pdf"])
    outcome = CliRunner().invoke(app, ["parse", "a.pdf", "-o", "out"], catch_exceptions=False)
    written = {path.name: path.read_text("latin-1") for path in (tmp_path / "out").rglob("*.*") if path.is_file()}
    assert outcome.exit_code == exit_code
    assert json.loads(written["document.json"]).get("unread_pages", []) == ([2] if exit_code else [])
    assert (vision.ocr in written["document.md"]) == (not exit_code)
    assert ("aliyun-docmind.json" in written) == (providers == "docmind")
    assert [secret for secret in SECRETS if secret in "".join([outcome.output, *written.values()])] == []


@pytest.mark.parametrize("providers", ["vision", "docmind"])
def test_the_most_detailed_log_holds_no_secret(set_up, docmind, caplog, providers):
    set_up(providers)
    docmind.layouts = [text_layout("Words"), docmind.figure_layout(FILES["photo.png"])]
    with caplog.at_level(logging.DEBUG):
        assert docsluice.parse(FILES["photo.png"], name="a.png").assets
    assert "127.0.0.1" in caplog.text
    assert [secret for secret in SECRETS if secret in caplog.text] == []


@pytest.mark.parametrize("action", ["authorize", "upload", "submit", "status", "result", "file"])
@pytest.mark.parametrize("fault", [DROPPED, refusal("SomethingNew", 500)], ids=["dropped", "refused"])
def test_a_traceback_holds_no_secret(set_up, docmind, monkeypatch, action, fault):
    set_up("docmind")
    monkeypatch.setenv("DOCSLUICE_DOCMIND_DEADLINE_SECONDS", "10")
    docmind.layouts = [docmind.figure_layout(FILES["photo.png"])]
    docmind.inject(action, fault, times=99)
    with pytest.raises(docsluice.ParseError) as caught:
        docsluice.parse(FILES["old.doc"], name="old.doc")
    assert [secret for secret in SECRETS if secret in "".join(traceback.format_exception(caught.value))] == []
