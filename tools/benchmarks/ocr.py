"""Local OCR's character errors and CPU time on rendered pages, beside RapidOCR's own code on the same models."""

import os
import time
import unicodedata
from importlib.resources import files
from io import BytesIO
from statistics import fmean

from rapidfuzz.distance import Levenshtein

import docsluice
from docsluice.markup.inline import plain_text
from tools.benchmarks.inputs.scan import chinese_page, degraded, english_page
from tools.benchmarks.parsers import table

PAGES = {
    "English": [(english_page, "Times-Roman", 10), (english_page, "Helvetica", 10)],
    "Chinese": [(chinese_page, "Serif", 10.5), (chinese_page, "Sans", 10.5)],
}


def report():
    readers = (read_with_docsluice, _rapidocr())
    for read in readers:  # loading the models is not timed
        read(_png(english_page("Times-Roman", 10, 0)[0].crop((150, 150, 800, 320))))
    rows = []
    for language, makers in PAGES.items():
        clean = [make(font, size, seed) for seed, (make, font, size) in enumerate(makers)]
        poor = [(degraded(page, seed), text) for seed, (page, text) in enumerate(clean)]
        for state, pages in (("clean", clean), ("degraded", poor)):
            (errors, seconds), (peer_errors, peer_seconds) = (measure(read, pages) for read in readers)
            peer_time = f"{peer_seconds:.1f} s ({peer_seconds / seconds:.1f}×)"
            rows.append([f"{language}, {state}", f"{errors:.2%}", f"{seconds:.1f} s", f"{peer_errors:.2%}", peer_time])
    return table(["Pages", "Character errors", "CPU a page", "RapidOCR's errors", "RapidOCR's CPU a page"], rows)


def measure(read, pages):
    """Return the share of characters that are wrong, missing or out of order, and the CPU seconds for a page."""
    errors, characters, seconds = 0, 0, []
    for page, text in pages:
        data, started = _png(page), time.process_time()
        found = read(data)
        seconds.append(time.process_time() - started)
        errors += Levenshtein.distance(_compared(text), _compared(found))
        characters += len(_compared(text))
    return errors / characters, fmean(seconds)


def read_with_docsluice(data):
    document = docsluice.parse(data, name="page.png", ocr="rapidocr")
    return " ".join(plain_text(block.text) for block in document.blocks)


def _rapidocr():
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR

    paths = {path.name: str(path) for path in (files("rapidocr") / "models").iterdir()}
    # Given no path, it would download a model.
    models = {
        f"{task.title()}.model_path": path
        for task in ("det", "cls", "rec")
        for name, path in paths.items()
        if f"_{task}_" in name
    }
    options = {"Global.log_level": "error", "Global.use_cls": False, "EngineConfig.onnxruntime.intra_op_num_threads": 1}
    engine = RapidOCR(params=models | options)
    return lambda data: " ".join(engine(data).txts or ())


def _compared(text):
    """Spaces do not count, nor do the wide forms of Chinese punctuation or the curl of an apostrophe."""
    return "".join(unicodedata.normalize("NFKC", text).replace("’", "'").split())


def _png(page):
    buffer = BytesIO()
    page.save(buffer, "PNG")
    return buffer.getvalue()
