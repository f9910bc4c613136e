"""With OCR on: whether a folder's chunks answer questions, and whether what is on a page is in the result."""

import json
from contextlib import suppress

import docsluice
from tools.benchmarks.parsers import OUTPUT, table
from tools.benchmarks.score import answers, cases, pdf_bench, seen_words
from tools.paths import CORPUS


def report():
    if not CORPUS:
        return "It needs DOCSLUICE_CORPUS."
    company, wild, pages = CORPUS / "company", CORPUS / "wild", CORPUS / "pdf-bench"
    expected = json.loads((company / "expected.json").read_bytes())
    results = _parsed("company", [company / name for name in expected])
    answered = answers.summary(answers.score(company, results))
    faults = sum(map(len, cases.score(company, results).values()))
    seen = seen_words.summary(seen_words.score(wild, _parsed("wild", wild.glob("*.pdf"))))
    bench = pdf_bench.summary(pdf_bench.score(pages / "truth", _parsed("pdf-bench", pages.glob("pdfs/*.pdf"), True)))
    rows = [
        ["Questions that some chunk answers", answered["anywhere"]],
        ["Questions answered in BM25's first five", answered["top_5"]],
        ["Faults in the company documents' checks", faults],
        [
            f"Pages that lack words which can be seen, of {seen['pages']}",
            f"{seen['short']} ({seen['silent']} in silence)",
        ],
        ["PDF pages: overall", f"{bench['overall']:.3f}"],
    ]
    return table(["With OCR (tuned)", "docsluice"], rows)


def _parsed(label, paths, by_stem=False):
    """Return a folder with each file's Markdown, chunks and document. A file that is refused has none."""
    folder = OUTPUT / "with-ocr" / label
    folder.mkdir(parents=True, exist_ok=True)
    for stale in folder.iterdir():
        stale.unlink()
    for path in paths:
        with suppress(docsluice.ParseError):
            document, name = docsluice.parse(path, ocr="rapidocr"), path.stem if by_stem else path.name
            chunks = "".join(f"{chunk.model_dump_json()}\n" for chunk in docsluice.chunk(document))
            texts = {"md": docsluice.to_markdown(document), "jsonl": chunks, "json": document.model_dump_json()}
            for suffix, text in texts.items():
                (folder / f"{name}.{suffix}").write_text(text, "utf-8")
    return folder
