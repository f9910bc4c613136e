import json
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

import pytest
from typer.testing import CliRunner

from docsluice.cli.app import app
from tests.support import CASES


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(app, ["parse", *arguments], catch_exceptions=False)


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")


def results(folder):
    return sorted(path.parent.relative_to(folder).as_posix() for path in folder.rglob("manifest.json"))


def test_one_file_is_printed(run, tmp_path):
    write(tmp_path, {"a.md": "# 标题\n\nText.\n"})
    assert run("a.md").stdout == "# 标题\n\nText.\n"
    assert json.loads(run("a.md", "--to", "json").stdout)["blocks"][0]["kind"] == "heading"
    assert json.loads(run("a.md", "--to", "chunks").stdout)["section_path"] == ["标题"]


def test_one_bad_file_stops_no_other(run, tmp_path):
    write(
        tmp_path / "in", {"a.md": "A", "bad.pdf": "%PDF-1.7 cut", "sub/b.txt": "B", ".DS_Store": "x", "~$a.docx": "x"}
    )
    outcome = run("in", "missing.md", "-o", "out")
    assert outcome.exit_code == 1
    assert "bad.pdf: error (corrupt)" in outcome.stderr
    assert "2 parsed, 0 partial, 2 failed" in outcome.stderr
    assert results(tmp_path / "out") == ["a.md", "sub/b.txt"]


def test_files_with_one_name_do_not_overwrite_each_other(run, tmp_path):
    write(tmp_path, {"x/a.md": "X", "y/a.md": "Y"})
    assert run("x", "y/a.md", "x/a.md", "-o", "out").exit_code == 0
    assert results(tmp_path / "out") == ["x/a.md", "y/a.md"]


def test_results_inside_the_input_folder_are_not_parsed_again(run, tmp_path):
    write(tmp_path, {"a.md": "A"})
    assert run(".", "-o", "out").exit_code == run(".", "-o", "out").exit_code == 0
    assert results(tmp_path / "out") == ["a.md"]
    assert run(".", "-o", "other", "--timeout", "inf").exit_code == 0
    assert results(tmp_path / "other") == ["a.md"]


def test_the_manifest_describes_every_file(run, tmp_path):
    run(str(CASES / "base64_image.md"), "-o", "out")
    folder = tmp_path / "out" / "base64_image.md"
    listed = {entry["path"]: entry["sha256"] for entry in json.loads((folder / "manifest.json").read_bytes())["files"]}
    files = [path for path in folder.rglob("*.*") if path.name != "manifest.json"]
    assert listed == {path.relative_to(folder).as_posix(): sha256(path.read_bytes()).hexdigest() for path in files}
    assert {"document.json", "document.md", "chunks.jsonl", "trace.json", "markdown-syntax.json"} < listed.keys()


def test_a_second_run_lists_changes_and_removes_only_its_own_stale_files(run, tmp_path):
    folder = tmp_path / "out" / "a.md"
    write(tmp_path, {"a.md": (CASES / "base64_image.md").read_text() + "\n# Kept\n\nSame.\n"})
    run("a.md", "-o", "out")
    earlier = (folder / "chunks.jsonl").read_bytes()
    old, kept = (json.loads(line)["id"] for line in earlier.splitlines())
    write(tmp_path, {"a.md": "# New\n\nOther.\n\n# Kept\n\nSame.\n", "out/a.md/mine.txt": "notes"})
    run("a.md", "-o", "out")
    new = json.loads((folder / "chunks.jsonl").read_bytes().splitlines()[0])["id"]
    expected = {"previous": sha256(earlier).hexdigest(), "added": [new], "removed": [old], "moved": [kept]}
    assert json.loads((folder / "changes.json").read_bytes()) == expected
    assert not list(folder.glob("assets/*"))
    assert (folder / "mine.txt").exists()


@pytest.mark.parametrize("name", ["document.md", "manifest.json"])
def test_a_file_of_the_users_in_the_result_folder_is_not_replaced(run, tmp_path, name):
    write(tmp_path, {"a.md": "A", f"out/a.md/{name}": "mine"})
    assert "no part of an earlier result" in run("a.md", "-o", "out").stderr
    assert [path.read_text() for path in (tmp_path / "out/a.md").iterdir()] == ["mine"]


def test_a_first_run_that_was_cut_off_does_not_block_the_next(run, tmp_path):
    write(tmp_path, {"a.md": "A"})
    run("a.md", "-o", "out")
    (tmp_path / "out/a.md/manifest.json").rename(tmp_path / "out/a.md/.manifest.json.part")
    write(tmp_path, {"a.md": "B"})
    assert run("a.md", "-o", "out").exit_code == 0
    assert not list(tmp_path.rglob("*.part"))


def test_view_replaces_its_own_page_and_no_other(run, tmp_path):
    write(tmp_path, {"a.md": "A", "b.md": "B", "b.md.html": "mine"})
    assert [CliRunner().invoke(app, ["view", name]).exit_code for name in ("a.md", "a.md", "b.md")] == [0, 0, 2]
    assert (tmp_path / "b.md.html").read_text() == "mine"


def test_a_result_never_replaces_its_source(run, tmp_path):
    write(tmp_path, {"a.md": "A"})
    assert "Cannot write" in run("a.md", "-o", ".").stderr
    assert (tmp_path / "a.md").read_text() == "A"


@pytest.mark.parametrize(
    "arguments", [["a.md", "b.md"], ["."], ["a.md", "--to", "pdf"], ["a.md", "--routing", "docmind"]]
)
def test_wrong_usage_exits_with_2(run, arguments):
    assert run(*arguments).exit_code == 2


# Typer itself loads pydantic on its way to a command, but none of our models need be built.
@pytest.mark.parametrize(("command", "also"), [([], "pydantic"), (["upload"], "docsluice.model")])
def test_help_loads_no_heavy_library(command, also):
    script = "import sys; from docsluice.cli.app import app; app(standalone_mode=False); print(*sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", script, *command, "--help"], text=True).split()
    assert {"Usage:", "typer"} <= set(printed)
    assert not {also, "pydantic_settings", "boto3", "lxml", "rich"} & set(printed)


def test_a_warning_names_its_place(run, tmp_path):
    write(tmp_path, {"a.md": "---\ntitle: [\n---\n\nText.\n"})
    assert run("a.md").stderr.endswith("kept as code. [lines 1-3]\n")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_is_an_error_and_no_traceback():
    command = [sys.executable, "-c", "from docsluice.cli.app import app; app()", "parse", CASES / "front_matter.md"]
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode
    assert done.stderr.startswith("error: Cannot write the output: No space left")
    assert "Traceback" not in done.stderr
