"""Old Office files, OpenDocument, books, mail and archives: words, table rows and CPU beside xberg, and growth.

The first table needs the corpus. The second needs LibreOffice for the formats that it saves.
"""

import json
import re
import shutil
import subprocess
from statistics import mean

from tools.benchmarks.inputs import more_formats
from tools.benchmarks.inputs.sheet import sheet_file
from tools.benchmarks.inputs.slides import slides_file
from tools.benchmarks.inputs.word import word_file
from tools.benchmarks.parsers import OUTPUT, run, table
from tools.benchmarks.score.word_recall import score
from tools.paths import CORPUS

REPEATS = 3
SHORT = 0.9
PARSERS = ("docsluice", "xberg")
# What is counted, how many the large file has, its maker, the maker's suffix, and the suffixes to measure.
FILES = [
    ("cells", 200_000, sheet_file, "xlsx", ("xlsx", "xls", "ods")),
    ("cells", 200_000, more_formats.xlsb_file, "xlsb", ("xlsb",)),
    ("pages", 300, word_file, "docx", ("docx", "doc", "rtf", "odt")),
    ("slides", 200, slides_file, "pptx", ("pptx", "ppt", "odp")),
    ("chapters", 200, more_formats.epub_file, "epub", ("epub",)),
    ("pages", 200, more_formats.ofd_file, "ofd", ("ofd",)),
    ("attachments", 200, more_formats.eml_file, "eml", ("eml",)),
    ("files", 200, more_formats.zip_file, "zip", ("zip",)),
    ("records", 20_000, more_formats.json_file, "json", ("json",)),
]

_TABLE_ROW = re.compile(r"(?m)^\|(?![-:| ]*$)")


def report():
    return "\n\n".join(filter(None, [CORPUS and _public_files(CORPUS / "more-formats"), _growth()]))


def _public_files(folder):
    """Files with a password are left out, since xberg takes none for them."""
    locked, rows = json.loads((folder / "passwords.json").read_bytes()), []
    for group in sorted(filter(lambda path: path.is_dir(), folder.iterdir())):
        paths = [path.with_suffix("") for path in sorted(group.glob("*.*.txt")) if path.stem not in locked]
        row = [group.name.upper(), len(paths)]
        for parser in PARSERS:
            found = run(
                parser, f"formats-{group.name}", paths, min(paths, key=lambda path: path.stat().st_size), REPEATS
            )
            scores = score(folder, found.markdown)
            kept = [scores[path.name] for path in paths]
            table_rows = sum(len(_TABLE_ROW.findall(path.read_text("utf-8"))) for path in found.markdown.iterdir())
            row += [f"{mean(kept):.3f} ({sum(share < SHORT for share in kept)})", table_rows, f"{found.seconds:.2f} s"]
        rows.append(row)
    measures = ("words kept (files short)", "table rows", "CPU")
    return table(["", "Files", *(f"{parser}: {measure}" for parser in PARSERS for measure in measures)], rows)


def _growth():
    rows = []
    for unit, size, make, made_as, suffixes in FILES:
        for suffix in suffixes if shutil.which("soffice") else suffixes[:1]:
            tiny, small, large = (_saved(make, count, made_as, suffix) for count in (size // 100, size // 10, size))
            before, ours = (run("docsluice", "formats", [path], tiny, REPEATS) for path in (small, large))
            # The generated XLSB has only the records that docsluice reads, and xberg needs more.
            peer = suffix != "xlsb" and run("xberg", "formats", [large], tiny, REPEATS)
            assert not before.failed + ours.failed
            rows.append(
                [
                    f"{suffix.upper()}, {size:,} {unit}",
                    f"{ours.seconds:.2f} s, {ours.megabytes:.0f} MB",
                    "" if not peer else "failed" if peer.failed else f"{peer.seconds:.2f} s, {peer.megabytes:.0f} MB",
                    f"{ours.seconds / before.seconds:.1f}×",
                    f"{ours.megabytes / before.megabytes:.1f}×",
                ]
            )
    return table(["", *PARSERS, "Time against a tenth of the size", "Memory against a tenth"], rows)


def _saved(make, count, made_as, suffix):
    """Return the generated file, saved by LibreOffice if it is wanted in another format. It is kept for next time."""
    folder = OUTPUT / "inputs" / "formats"
    made, wanted = folder / f"{count}.{made_as}", folder / f"{count}.{suffix}"
    if not made.exists():
        folder.mkdir(parents=True, exist_ok=True)
        made.write_bytes(make(count))
    if not wanted.exists():
        profile = f"-env:UserInstallation={(OUTPUT / 'libreoffice').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", suffix, "--outdir", folder, made]
        subprocess.run(command, capture_output=True, check=True)
    return wanted
