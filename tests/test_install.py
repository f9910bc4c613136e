"""A stranger's install: outside the checkout, with no pins and none of our tools."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.pictures import drawing, saved
from tests.support import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("install")]

UV = Path(sys.executable).with_name("uv")


def run(*command, folder, code=0, **variables):
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "DOCSLUICE"))}
    done = subprocess.run(command, cwd=folder, env=environment | variables, capture_output=True, text=True)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """The checkout as it stands, as a git repository of its own and as a wheel."""
    clone = tmp_path_factory.mktemp("clone")
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", folder=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (clone / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, clone / name)
    run("git", "init", folder=clone)
    run("git", "add", ".", folder=clone)
    run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Test", folder=clone)
    run(UV, "build", "--python", sys.executable, folder=clone)
    return {"wheel": next(clone.glob("dist/*.whl")), "git": f"git+{clone.as_uri()}"}


def test_the_wheel_is_typed_and_holds_the_package_alone(sources):
    names = ZipFile(sources["wheel"]).namelist()
    assert "docsluice/py.typed" in names
    assert all(name.startswith(("docsluice/", "docsluice-")) for name in names)


@pytest.mark.parametrize("python", ["3.11", "3.13"])
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_installed_command_reads_every_format(sources, source, python, tmp_path):
    # PYENV_VERSION lets uv see a Python that pyenv holds.
    run(UV, "venv", "--python", python, "env", folder=tmp_path, PYENV_VERSION=python)
    run(UV, "pip", "install", "--python", "env", sources[source], folder=tmp_path)
    command = tmp_path / "env" / "bin" / "docsluice"
    files = shutil.copytree(ROOT / "samples", tmp_path / "files")
    (files / "prices.tsv").write_text("item\tprice\ntea\t3\n")
    shutil.copy(next(files.glob("*.xlsx")), files / "macros.xlsm")

    run(command, "parse", "files", "-o", "out", folder=tmp_path, code=3)  # without the extra, scan.pdf is partial
    formats = {json.loads(path.read_bytes())["source"]["format"] for path in tmp_path.glob("out/*/document.json")}
    assert formats == {"txt", "md", "html", "csv", "tsv", "docx", "xlsx", "xlsm", "pptx", "pdf"}

    run(command, "view", "files/report.pdf", folder=tmp_path)
    assert "<rect" in (tmp_path / "report.pdf.html").read_text("utf-8")

    (tmp_path / "scan.png").write_bytes(saved(drawing()))
    assert "extra 'ocr'" in run(command, "parse", "scan.png", folder=tmp_path, code=1)

    loads_the_stack_commands = "import docsluice.aws.client.documents, docsluice.aws.client.uploads"
    run(command.with_name("python"), "-c", loads_the_stack_commands, folder=tmp_path)
