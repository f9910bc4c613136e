"""Turn files into Markdown with one parser, and print the CPU seconds and peak memory as JSON.

usage: worker.py PARSER OUTPUT_DIR REPEATS WARM_UP_FILE FILE...

It runs in the peers' environment too, so it imports nothing of the project's until asked for docsluice. A parser
returns its Markdown, and a function for its chunks, which is not timed. A peer's chunk is a whole page.
"""

import json
import os
import resource
import sys
import time
from pathlib import Path


def docsluice_parser():
    import docsluice
    from docsluice.collector import collecting_seldom

    def convert(path):
        with collecting_seldom():  # as the command and the stack do
            document = docsluice.parse(path, ocr="off")
            return docsluice.to_markdown(document), lambda: [chunk.model_dump() for chunk in docsluice.chunk(document)]

    return convert


def page_chunks(texts):
    return [{"embed_text": text, "locators": [{"page": page}]} for page, text in enumerate(texts, 1)]


def pymupdf4llm_parser():
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import pymupdf4llm

    def convert(path):
        texts = [page["text"] for page in pymupdf4llm.to_markdown(path, page_chunks=True, use_ocr=False)]
        return "\n\n".join(texts), lambda: page_chunks(texts)

    return convert


def markitdown_parser():
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # it loads ONNX Runtime, which would report to its makers
    from markitdown import MarkItDown

    converter = MarkItDown()
    return lambda path: (converter.convert_local(path).markdown, list)


def liteparse_parser():
    from liteparse import LiteParse

    parser = LiteParse(ocr_enabled=False, output_format="markdown", quiet=True, max_pages=100_000)

    def convert(path):
        result = parser.parse(path)
        return result.text, lambda: page_chunks(page.markdown or page.text for page in result.pages)

    return convert


def xberg_parser():
    import asyncio

    import xberg

    config = xberg.ExtractionConfig(output_format="markdown", use_cache=False, disable_ocr=True)

    def whole(result):  # attachments are results of their own
        return "\n\n".join([result.content, *(whole(child.result) for child in result.children or ())])

    def convert(path):
        return whole(asyncio.run(xberg.extract(xberg.ExtractInput(kind="uri", uri=path), config)).results[0]), list

    return convert


def peak_megabytes():
    # On Linux, getrusage's peak starts from that of the process which launched this one.
    status = Path("/proc/self/status")
    if status.exists():
        return int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024**2


def main(name, output, repeats, warm_up, *paths):
    convert = globals()[f"{name}_parser"]()
    convert(warm_up)
    seconds, failed = 0.0, []
    for path in paths:
        times = []
        try:
            for _ in range(int(repeats)):
                markdown = chunks = None  # or the last run's document would count in this one's peak
                started = time.process_time()
                markdown, chunks = convert(path)
                times.append(time.process_time() - started)
        except Exception:  # noqa: BLE001 (each parser fails in its own way, and a failure is a result)
            failed.append(path)
            continue
        seconds += min(times)
        (Path(output) / f"{Path(path).name}.md").write_bytes(markdown.encode(errors="replace"))
        if os.environ.get("WITH_CHUNKS"):
            (Path(output) / f"{Path(path).name}.jsonl").write_text("".join(f"{json.dumps(c)}\n" for c in chunks()))
    print(json.dumps({"seconds": seconds, "megabytes": peak_megabytes(), "failed": failed}))


if __name__ == "__main__":
    main(*sys.argv[1:])
