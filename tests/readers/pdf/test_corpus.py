import json
import subprocess
import sys
from collections import Counter
from functools import cache
from unicodedata import normalize

import pypdfium2
import pytest

import docsluice
from docsluice.markup.inline import plain_text
from docsluice.passes.sections import assign_sections
from tests.support import ROOT, convert, corpus_files
from tools.benchmarks.inputs.pdf import pdf_file
from tools.benchmarks.score import pdf_bench

PASSWORDS = {"password-libreoffice": "openpassword", "password-aes-two-column": "1234"}
SCANS = ("scanned-chinese", "scanned-rotated")


@cache
def parsed(path):
    """Tables are left in pieces, so that their repeated header rows count. So does hidden text."""
    settings, password = docsluice.Settings(include_hidden=True), PASSWORDS.get(path.stem)
    return docsluice.convert(path, password=password, settings=settings, passes=[assign_sections]).document


def letters(text):
    return Counter(filter(str.isalnum, normalize("NFKC", text)))


def said(block):
    if block.table:
        return " ".join(plain_text(cell) for row in block.table.rows for cell in row)
    return block.text if block.kind in ("code", "note") else plain_text(block.text)


@pytest.mark.parametrize("path", [p for p in corpus_files("pdf/*.pdf") if p.stem not in SCANS], ids=lambda p: p.stem)
def test_the_text_layer_is_kept_and_not_doubled(path):
    document = parsed(path)
    pages = enumerate(pypdfium2.PdfDocument(path, password=PASSWORDS.get(path.stem)), 1)
    layer = letters(
        "".join(page.get_textpage().get_text_bounded() for n, page in pages if n not in document.unread_pages)
    )
    blocks = [block for block in document.blocks if block.locator.page not in document.unread_pages]
    kept = letters("".join(said(block) for block in blocks if block.kind != "figure"))
    assert (layer - kept).total() <= 0.005 * layer.total()
    assert (kept - layer).total() <= 0.01 * layer.total() + 10


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("chinese-quarterly-report", "内容的真实、准确、完整"),
        ("chinese-quarterly-report", "\n\n□ 是 √ 否\n\n"),
        ("chinese-quarterly-report", "# （三）重大诉讼及仲裁情况\n"),
        ("arabic-prose", "تعتبر البرمجة بلغة R و Python من الأدوات"),
        ("tagged-word365", "# Titre\n"),
        ("three-column-federal-register", "To ensure that an erroneous signal from a failed single AOA sensor"),
        ("two-column-latex", "Donec nonummy pellentesque ante."),
        ("form-libreoffice", "First Name Alice"),
    ],
)
def test_passages_read_as_printed(corpus, name, text):
    assert text in docsluice.to_markdown(parsed(corpus / "pdf" / f"{name}.pdf"))


def test_ligatures_with_no_meaning_are_known_by_their_glyphs(corpus):
    markdown = docsluice.to_markdown(parsed(corpus / "pdf-tables" / "pdfs" / "eu-017.pdf"))
    assert "Confirmed" in markdown
    assert "\ufffd" not in markdown


def test_a_printer_s_white_slug_is_left_out_and_nothing_else(corpus):
    path = corpus / "pdf" / "three-column-federal-register.pdf"
    shown, whole = (
        Counter(
            " ".join(
                map(said, convert(path.read_bytes(), path.name, pages="1", include_hidden=keep).document.blocks)
            ).split()
        )
        for keep in (False, True)
    )
    assert {"VerDate", "jbell"} < set(whole - shown)
    assert (whole - shown).total() < 25


def test_a_scan_s_prose_is_no_table(corpus):
    blocks = parsed(corpus / "pdf" / "scanned-with-ocr-layer.pdf").blocks
    assert not any("the" in said(block).split() for block in blocks if block.table)


def test_only_the_garbled_pages_and_those_that_are_pictures_of_print_need_ocr(corpus):
    unread = {path.stem: parsed(path).unread_pages for path in corpus_files("pdf/*.pdf") if path.stem not in SCANS}
    assert {name: pages for name, pages in unread.items() if pages} == {
        "garbled-text-layer": tuple(range(1, 17)),
        "three-column-federal-register": (8, 9, 10, 11, 12),
    }


@pytest.mark.slow
def test_the_benchmark_s_pages_score_at_least_nine_tenths(corpus, tmp_path):
    for path in corpus_files("pdf-bench/pdfs/*.pdf"):
        (tmp_path / f"{path.stem}.md").write_text(docsluice.to_markdown(docsluice.parse(path)), "utf-8")
    assert pdf_bench.summary(pdf_bench.score(corpus / "pdf-bench" / "truth", tmp_path))["overall"] >= 0.9


@pytest.mark.slow
def test_two_thousand_pages_fit_in_500_mb(tmp_path):
    short, long = tmp_path / "short.pdf", tmp_path / "long.pdf"
    short.write_bytes(pdf_file(2))
    long.write_bytes(pdf_file(2000))
    command = [
        sys.executable,
        "-P",
        ROOT / "tools" / "benchmarks" / "worker.py",
        "docsluice",
        tmp_path,
        "1",
        short,
        long,
    ]
    found = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert not found["failed"]
    assert found["megabytes"] < 500


@pytest.mark.parametrize("path", corpus_files("pdf/ibm-redbook.pdf"), ids=lambda p: p.stem)
def test_a_dot_that_the_text_layer_calls_a_letter_is_a_bullet(path):
    assert "\n- Database performance and scalability\n" in docsluice.to_markdown(parsed(path))
