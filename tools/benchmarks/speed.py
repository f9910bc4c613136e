"""CPU time and peak memory on large generated files."""

from tools.benchmarks.chart import bar_chart
from tools.benchmarks.inputs.html import html_file
from tools.benchmarks.inputs.pdf import pdf_file
from tools.benchmarks.inputs.sheet import sheet_file
from tools.benchmarks.inputs.slides import slides_file
from tools.benchmarks.inputs.word import word_file
from tools.benchmarks.parsers import OUTPUT, PARSERS, parsers_for, run, table

REPEATS = 3
FILES = [
    ("200,000-cell sheet", ".xlsx", sheet_file, 200_000),
    ("300-page Word file", ".docx", word_file, 300),
    ("200-slide deck", ".pptx", slides_file, 200),
    ("2 MB HTML page", ".html", html_file, 2_000_000),
    ("200-page PDF", ".pdf", pdf_file, 200),
]


def report():
    rows, growth, seconds = [], [], {}
    for label, suffix, make, size in FILES:
        small, large, tenfold = (_saved(make(count), f"{count}{suffix}") for count in (size // 100, size, size * 10))
        runs = {
            name: run(name, "speed", [large], small, 1 if name == "MarkItDown" else REPEATS)
            for name in parsers_for(suffix)
        }
        ours, grown = runs["docsluice"], run("docsluice", "speed", [tenfold], small, REPEATS)
        assert not ours.failed + grown.failed
        rows.append([label, *(_cell(runs.get(name), ours) for name in PARSERS)])
        growth.append(
            [
                label,
                f"{grown.seconds / ours.seconds:.1f}×",
                f"{grown.megabytes / ours.megabytes:.1f}×",
                f"{grown.megabytes:.0f} MB",
            ]
        )
        seconds[label] = {name: found.seconds for name, found in runs.items() if not found.failed}
    (OUTPUT / "speed.svg").write_text(bar_chart("CPU seconds to Markdown (shorter is better)", seconds), "utf-8")
    return f"{table(['', *PARSERS], rows)}\n\n{table(['At ten times the size', 'Time', 'Memory', 'Peak'], growth)}"


def _saved(data, name):
    path = OUTPUT / "inputs" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


def _cell(found, ours):
    if found is None or found.failed:
        return "failed" if found else ""
    ratio = "" if found is ours else f" ({found.seconds / ours.seconds:.2f}×)"
    return f"{found.seconds:.2f} s{ratio}, {found.megabytes:.0f} MB"
