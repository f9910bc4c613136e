"""Turn files into Markdown with one parser, and print the CPU seconds and peak memory as JSON.

usage: worker.py PARSER OUTPUT_DIR REPEATS WARM_UP_FILE FILE...

It runs in the peers' environment too, so it imports nothing of the project's until asked for docsluice.
"""

import json
import os
import resource
import sys
import time
from pathlib import Path


def docsluice_parser():
    import docsluice

    return lambda path: docsluice.to_markdown(docsluice.parse(path, ocr="off"))


def markitdown_parser():
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # it loads ONNX Runtime, which would report to its makers
    from markitdown import MarkItDown

    converter = MarkItDown()
    return lambda path: converter.convert_local(path).markdown


def liteparse_parser():
    from liteparse import LiteParse

    parser = LiteParse(ocr_enabled=False, output_format="markdown", quiet=True, max_pages=100_000)
    return lambda path: parser.parse(path).text


def xberg_parser():
    import asyncio

    import xberg

    config = xberg.ExtractionConfig(output_format="markdown", use_cache=False, disable_ocr=True)
    return lambda path: asyncio.run(xberg.extract(xberg.ExtractInput(kind="uri", uri=path), config)).results[0].content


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
                started = time.process_time()
                markdown = convert(path)
                times.append(time.process_time() - started)
        except Exception:  # noqa: BLE001 (each parser fails in its own way, and a failure is a result)
            failed.append(path)
            continue
        seconds += min(times)
        (Path(output) / f"{Path(path).name}.md").write_bytes(markdown.encode(errors="replace"))
    print(json.dumps({"seconds": seconds, "megabytes": peak_megabytes(), "failed": failed}))


if __name__ == "__main__":
    main(*sys.argv[1:])
