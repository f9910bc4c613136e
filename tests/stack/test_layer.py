"""The layers as `sam build` makes them: small, compiled, and loaded only as far as a file needs."""

import platform
import sys

import pytest

from tests.support import ROOT
from tools.localstack.build import one_build_at_a_time
from tools.localstack.cold_start import cold_start, s3_event
from tools.localstack.tools import TOOLS, run

MAX_LAYER_BYTES = 230 * 2**20
NOT_FOR_MARKDOWN = {"openpyxl", "olefile", "PIL", "pypdfium2", "liteparse", "darabonba", "Tea", "cryptography"}
ELF_MACHINES = {"aarch64": 183, "x86_64": 62}
USE_THE_LAYER = {
    "core": """
import docsluice, pathlib, runpy
for handler in pathlib.Path("functions").glob("*/app.py"):
    runpy.run_path(handler)
for sample in pathlib.Path("samples").iterdir():
    assert docsluice.chunk(docsluice.parse(sample))
""",
    "ocr": """
import docsluice, runpy
runpy.run_path("functions/ocr/app.py")
assert docsluice.parse("samples/scan.pdf", ocr="rapidocr").unread_pages == ()
""",
}


def check_layer(folder, cache_tag):
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) < MAX_LAYER_BYTES
    sources = [path for path in files if path.suffix == ".py" and path.stem != "olefile2"]
    assert folder / "python" / "docsluice" / "pipeline.py" in sources
    for source in sources:
        compiled = source.parent / "__pycache__" / f"{source.stem}.{cache_tag}.pyc"
        assert compiled.read_bytes()[4] == 1, f"{compiled} would be checked against a file time that zipping changes"


@pytest.mark.parametrize("layer", ["CoreLayer", "OcrLayer"])
def test_the_local_layer_is_small_and_compiled(stack, layer):
    check_layer(stack.build / layer, sys.implementation.cache_tag)


@pytest.mark.slow
@pytest.mark.parametrize("architecture", ELF_MACHINES)
@pytest.mark.parametrize("layer", USE_THE_LAYER)
def test_the_layer_for_lambda_is_small_and_compiled(layer, architecture, tmp_path):
    with one_build_at_a_time():
        run("make", "-C", ROOT / "layers" / layer, f"ARCHITECTURE={architecture}", f"ARTIFACTS_DIR={tmp_path}")

    check_layer(tmp_path, "cpython-313")
    assert {path.read_bytes()[18] for path in tmp_path.rglob("*.so")} == {ELF_MACHINES[architecture]}
    if (sys.platform, platform.machine()) == ("linux", architecture):
        python = (TOOLS / "uv" / "bin" / "uv", "run", "--no-project", "--isolated", "--python", "3.13", "python", "-S")
        run(*python, "-c", USE_THE_LAYER[layer], PYTHONPATH=str(tmp_path / "python"), PYENV_VERSION="3.13")


def test_the_router_loads_no_office_pdf_or_alibaba_library_for_markdown(stack):
    stack.put_quietly("team/cold.md", (ROOT / "samples" / "handbook.md").read_bytes(), "watched")

    modules = cold_start(stack, "RouterFunction", s3_event("watched", "team/cold.md")).modules

    assert stack.record("team/cold.md", "watched").status == "succeeded"
    packages = {module.partition(".")[0] for module in modules}
    assert "markdown_it" in packages
    assert {name for name in packages if name in NOT_FOR_MARKDOWN or name.startswith("alibabacloud")} == set()
    heavy = ("providers", "readers.pdf", "readers.word", "readers.excel", "readers.powerpoint", "readers.docmind")
    ours = tuple(f"docsluice.{name}" for name in heavy)
    assert [module for module in modules if module.startswith(ours)] == []
