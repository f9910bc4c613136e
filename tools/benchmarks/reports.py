"""Annual reports and long documents: statements, words, outlines and CPU, on the tuned sets and on the sealed ones."""

import pypdfium2

from tools.benchmarks.parsers import run, table
from tools.benchmarks.score import fused_words, outlines, statements
from tools.paths import CORPUS, ROOT

PARSERS = ("docsluice", "liteparse", "pymupdf4llm")
_WARM_UP = ROOT / "samples" / "report.pdf"


def report():
    if not CORPUS:
        return "It needs DOCSLUICE_CORPUS."
    rows = []
    for name, folder in {"sealed": CORPUS / "sealed", "tuned": CORPUS}.items():
        columns = [measures(parser, folder, name) for parser in PARSERS]
        rows += ([f"{label} ({name})", *(column[label] for column in columns)] for label in columns[0])
    return table(["", *PARSERS], rows)


def measures(parser, folder, label):
    """Return totals alone: nobody looks at a sealed file or at its own score."""
    reports = sorted((folder / "reports").glob("*.pdf"))
    read = run(parser, f"{label}-reports", reports, _WARM_UP, with_chunks=True)
    long = run(parser, f"{label}-outlines", sorted((folder / "outlines").glob("*.pdf")), _WARM_UP)
    answerable = statements.summary(statements.score(folder / "reports", read.markdown))["answerable"]
    outline = outlines.summary(outlines.score(folder / "outlines", long.markdown))
    fused = fused_words.per_million(fused_words.score(folder / "reports", read.markdown))
    pages = sum(len(pypdfium2.PdfDocument(path)) for path in reports)
    return {
        "Statement rows answerable": f"{answerable:.3f}",
        "Fused words in a million": f"{fused:,}",
        "Sections found": f"{outline['found']:.3f}",
        "Sections nested": f"{outline['nested']:.3f}",
        "CPU ms a report's page": f"{1000 * read.seconds / pages:.1f}",
    }
