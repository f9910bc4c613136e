"""The manual's pages, and a way to run their examples.

A comment such as `<!-- needs: stack -->` on the line before an example says what it takes: the local `stack`, the
`extras`, a `clone` to build in, or a real `account`. The last two are not run from the page.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
NEEDS = {"stack", "extras", "clone", "account"}

_EXAMPLE = re.compile(r"^(?:<!-- needs: ([\w, ]+) -->\n+)?```(sh|python)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


class Example(NamedTuple):
    needs: frozenset[str]
    language: str
    code: str


def examples(page):
    found = _EXAMPLE.findall(page.read_text("utf-8"))
    return [Example(frozenset(re.findall(r"\w+", needs)), language, code) for needs, language, code in found]


def pages_needing(*needs):
    return [page for page in PAGES if any(example.needs == set(needs) for example in examples(page))]


def page_name(page):
    return page.relative_to(ROOT).as_posix()


def run_examples(page, folder, needs=(), environment=os.environ):
    """Run, in order and in one folder, each example of the page that needs no more than is given."""
    for name in ("samples", "examples"):
        shutil.copytree(ROOT / name, folder / name)
    environment = {**environment, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"}
    for example in examples(page):
        if example.needs <= set(needs):
            program = [sys.executable, "-c"] if example.language == "python" else ["bash", "-euo", "pipefail", "-c"]
            done = subprocess.run(
                [*program, example.code], cwd=folder, env=environment, input="y\n", capture_output=True, text=True
            )
            assert done.returncode == 0, f"{example.code}\n{done.stdout[-2000:]}\n{done.stderr[-2000:]}"
