"""The commands, finding the real template's stack by its name. tests/cli has them in detail."""

from pathlib import Path

import pytest
from typer.testing import CliRunner

from docsluice.cli.app import app
from docsluice.integrations.loader import ChunkSource
from tools.fakes.files import text_pdf


@pytest.fixture
def command(stack, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("AWS_PROFILE", "AWS_DEFAULT_PROFILE", "AWS_REGION"):
        monkeypatch.delenv(name, raising=False)
    for name, value in stack.emulator.environment.items():
        monkeypatch.setenv(name, value)
    return lambda *arguments: CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_upload_status_download_load_and_retry(stack, command):
    Path("报告 a+b%20.md").write_text("# 标题\n", "utf-8")
    Path("a.pdf").write_bytes(text_pdf(["Words on a page."]))
    outcome = command("upload", "报告 a+b%20.md", "a.pdf", "--prefix", "commands", "--wait", "--timeout", "300")
    assert (outcome.exit_code, outcome.stderr.splitlines()[-1]) == (0, "2 parsed, 0 partial, 0 failed")
    assert command("status", "commands").stdout.count("succeeded\t") == 2
    assert command("download", "commands").exit_code == 0
    assert Path("out/commands/报告 a+b%20.md/document.md").read_text("utf-8") == "# 标题\n"
    assert "Words on a page." in next(ChunkSource.from_stack(prefix="commands/").chunks()).chunk.text

    first = stack.record("commands/a.pdf").result.prefix
    assert command("retry", "commands/a.pdf").exit_code == 0
    assert stack.wait("commands/a.pdf", lambda record: record.result.prefix != first).status == "succeeded"


def test_backfill_parses_a_file_that_the_stack_has_no_record_of(stack, command):
    record = stack.parse("team/commands/old.md", b"Text", bucket="watched")
    stack.records.client.delete_item(TableName=stack.records.table, Key={"document_id": {"S": record.document_id}})
    outcome = command("backfill", "--prefix", "team/commands/", "--yes")
    assert outcome.stdout.startswith("Files in s3://watched/team/commands/: 1\n")
    assert stack.wait("team/commands/old.md", bucket="watched").status == "succeeded"
