"""Each parser in a process of its own, and the peers in an environment of their own."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from tools.paths import ROOT

OUTPUT = ROOT / "out" / "bench"
PARSERS = ("docsluice", "MarkItDown", "xberg", "liteparse")

_PEERS = ROOT / ".tools" / "peers" / "bin" / "python"


class Run(NamedTuple):
    seconds: float
    megabytes: float
    failed: list[str]
    markdown: Path


def parsers_for(suffix):
    """liteparse needs LibreOffice for anything but PDF."""
    return [name for name in PARSERS if name != "liteparse" or suffix == ".pdf"]


def run(parser, label, paths, warm_up, repeats=1, with_chunks=False):
    """Imports and the warm-up file are not timed."""
    output = OUTPUT / "markdown" / label / parser
    output.mkdir(parents=True, exist_ok=True)
    for stale in output.iterdir():
        stale.unlink()
    python = sys.executable if parser == "docsluice" else _PEERS
    command = [
        python,
        "-P",
        Path(__file__).with_name("worker.py"),
        parser.lower(),
        output,
        str(repeats),
        warm_up,
        *paths,
    ]
    environment = {**os.environ, "WITH_CHUNKS": "1" * with_chunks}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if not done.stdout.endswith("}\n"):  # xberg sometimes aborts on its way out, after its result
        raise RuntimeError(f"{parser} gave no result:\n{done.stderr[-2000:]}")
    return Run(**json.loads(done.stdout.splitlines()[-1]), markdown=output)


def table(header, rows):
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in [header, ["---"] * len(header), *rows])
