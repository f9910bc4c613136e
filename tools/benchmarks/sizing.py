"""What the reader and the publisher need for a file at each limit: `make bench ONLY=sizing`.

Each step's work runs in a process of its own on a generated file, and its growth is scaled to the limit.
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from io import BytesIO
from pathlib import Path

from PIL import Image
from pptx import Presentation

import docsluice
from docsluice.aws.workflow.store import Draft
from docsluice.pipeline import assemble, read_file
from docsluice.reading import open_file
from docsluice.routes import route_for
from docsluice.settings import MB, Settings
from docsluice.writers.folder import result_files
from tests.documents import sentences
from tools.benchmarks.inputs.html import html_file
from tools.benchmarks.inputs.pdf import pdf_file
from tools.benchmarks.inputs.sheet import sheet_file
from tools.benchmarks.inputs.slides import slides_file
from tools.benchmarks.inputs.word import word_file
from tools.benchmarks.parsers import table
from tools.benchmarks.worker import peak_megabytes

LIMITS = Settings(ocr="off")


def markdown_file(size):
    part = docsluice.to_markdown(docsluice.parse(html_file(200_000), name="page.html")).encode() + b"\n"
    return part * round(size / len(part))


def text_file(size):
    return "\n\n".join(sentences(5, seed) for seed in range(size // 400)).encode()


def csv_file(cells):
    chance = random.Random(0)
    return "\n".join(",".join(f"{chance.random():.6f}" for _ in range(10)) for _ in range(cells // 10)).encode()


def picture_deck(size):
    """Pictures that do not compress, which is what most files near the limit on bytes are made of."""

    deck, chance = Presentation(), random.Random(0)
    for _ in range(size // (3 * MB)):
        Image.frombytes("RGB", (1024, 1024), chance.randbytes(3 * MB)).save(picture := BytesIO(), "PNG")
        deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_picture(picture, 0, 0)
    deck.save(saved := BytesIO())
    return saved.getvalue()


# What is measured, how it is made, at what size, and the size that it is scaled to.
FILES = [
    ("PDF, 5,000 pages", "pdf", pdf_file, 500, LIMITS.max_pages),
    ("Word, 5,000 pages", "docx", word_file, 1_000, LIMITS.max_pages),
    ("PowerPoint, 5,000 slides", "pptx", slides_file, 500, LIMITS.max_pages),
    ("PowerPoint, 150 MB of pictures", "pptx", picture_deck, 60 * MB, LIMITS.max_file_bytes),
    ("Excel, 5 million cells", "xlsx", sheet_file, 500_000, LIMITS.max_cells),
    ("CSV, 5 million cells", "csv", csv_file, 500_000, LIMITS.max_cells),
    ("Text, 150 MB", "txt", text_file, 5 * MB, LIMITS.max_file_bytes),
    ("HTML, 150 MB", "html", html_file, 5 * MB, LIMITS.max_file_bytes),
    ("Markdown, 150 MB", "md", markdown_file, 5 * MB, LIMITS.max_file_bytes),
]


def read(path):
    file = open_file(path.read_bytes(), path.name, LIMITS)
    draft = Draft(source=file.source, reading=read_file(file, route_for(file.format, LIMITS)))
    path.with_suffix(".draft").write_bytes(draft.model_dump_json().encode())


def publish(path):
    draft = Draft.model_validate_json(path.with_suffix(".draft").read_bytes())
    result = assemble(draft.reading, draft.source, "document")
    result_files(result, docsluice.chunk(result.document))


def report():
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for label, suffix, make, size, limit in FILES:
            path, measured = Path(folder, f"file.{suffix}"), []
            for count in (size // 10, size):
                path.write_bytes(make(count))
                measured.append([_measure(step, path) for step in ("read", "publish")])
            reach = (limit - size // 10) / (size - size // 10)
            rows.append([label, *(_scaled(small, large, reach) for small, large in zip(*measured, strict=True))])
    return table(["At the limit", "Reader", "Publisher"], rows)


def _measure(step, path):
    command = [sys.executable, "-m", "tools.benchmarks.sizing", step, path]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def _scaled(small, large, reach):
    seconds, megabytes = (low + (high - low) * reach for low, high in zip(small, large, strict=True))
    return f"{seconds:,.0f} s, {megabytes:,.0f} MB"


if __name__ == "__main__":
    {"read": read, "publish": publish}[sys.argv[1]](Path(sys.argv[2]))
    print(json.dumps([time.process_time(), peak_megabytes()]))
