"""The scorers, on our own cases and on the public sets."""

from tools.benchmarks.parsers import PARSERS, parsers_for, run, table
from tools.benchmarks.score import cases, office_recall, pdf_bench, pdf_tables
from tools.paths import CASES, CORPUS


def report():
    rows = [_cases(), *([*_office(), *_pdf_bench(), *_pdf_tables()] if CORPUS else [])]
    return table(["", *PARSERS], [[label, *(found.get(name, "") for name in PARSERS)] for label, found in rows])


def _runs(label, paths):
    return {name: run(name, label, paths, paths[0]) for name in parsers_for(paths[0].suffix)}


def _cases():
    paths = sorted(path for path in CASES.iterdir() if path.is_file() and path.name != "expected.json")
    scores = {name: cases.score(CASES, found.markdown) for name, found in _runs("cases", paths).items()}
    passed = {name: sum(not faults for faults in score.values()) for name, score in scores.items()}
    return f"Our cases passed, of {len(paths)}", passed


def _office():
    paths = sorted(path for kind in ("docx", "xlsx", "pptx") for path in CORPUS.glob(f"office/{kind}/*"))
    runs = _runs("office", paths)
    kept = {name: office_recall.score(CORPUS / "office", found.markdown) for name, found in runs.items()}
    short = {name: sum(share < 0.9 for share in shares.values()) for name, shares in kept.items()}
    yield f"Office files that fail or lose a tenth of their words, of {len(paths)}", short
    yield "Office files: CPU seconds", {name: f"{found.seconds:.2f}" for name, found in runs.items()}


def _pdf_runs(folder):
    runs = _runs(folder, sorted(CORPUS.glob(f"{folder}/pdfs/*.pdf")))
    for found in runs.values():
        for path in found.markdown.glob("*.pdf.md"):  # the PDF scorers look for <stem>.md
            path.rename(path.with_name(path.name.removesuffix(".pdf.md") + ".md"))
    return runs


def _pdf_bench():
    runs = _pdf_runs("pdf-bench")
    truth = CORPUS / "pdf-bench" / "truth"
    scores = {name: pdf_bench.summary(pdf_bench.score(truth, found.markdown)) for name, found in runs.items()}
    parts = {"overall": "overall", "nid": "text and order", "teds": "tables", "mhs": "headings"}
    for key, label in parts.items():
        yield f"PDF pages: {label}", {name: f"{score[key]:.3f}" for name, score in scores.items()}
    yield "PDF pages: CPU seconds", {name: f"{found.seconds:.2f}" for name, found in runs.items()}


def _pdf_tables():
    runs = _pdf_runs("pdf-tables")
    truth = CORPUS / "pdf-tables" / "truth"
    yield (
        "PDF tables: F1",
        {name: f"{pdf_tables.score(truth, found.markdown)['f1']:.3f}" for name, found in runs.items()},
    )
    yield "PDF tables: CPU seconds", {name: f"{found.seconds:.2f}" for name, found in runs.items()}
