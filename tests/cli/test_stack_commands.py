"""Finding a stack; status, retry and backfill."""

import os
import pty
import subprocess
import sys

import pytest

from tools.fakes.files import text_pdf


def keys_in(outcome):
    return [line.split("\t")[2] for line in outcome.stdout.splitlines() if "\t" in line]


@pytest.mark.parametrize(
    ("unset", "arguments", "advice"),
    [
        (["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"], [], "No AWS credentials"),
        (["AWS_DEFAULT_REGION"], [], "No AWS Region"),
        ([], ["--stack", "absent"], "no stack named 'absent' in us-east-1"),
        ([], ["--stack", ""], "name is empty"),
        ([], ["--profile", "absent"], "(absent) could not be found"),
    ],
)
def test_a_stack_that_cannot_be_found_gives_one_line(command, monkeypatch, unset, arguments, advice):
    for name in [*unset, *(name for name in os.environ if name.startswith(("AWS_CONTAINER_", "AWS_WEB_IDENTITY")))]:
        monkeypatch.delenv(name)
    outcome = command("status", *arguments)
    [line] = outcome.stderr.splitlines()
    assert outcome.exit_code == 2
    assert advice in line


def test_aws_region_is_honoured_and_another_kind_of_stack_is_refused(command, deployed, monkeypatch):
    monkeypatch.setenv("AWS_REGION", os.environ["AWS_DEFAULT_REGION"])
    monkeypatch.delenv("AWS_DEFAULT_REGION")
    assert command("status").exit_code == 0
    deployed.describe("other", outputs=False)
    assert "not a deployed docsluice stack" in command("status").stderr


def test_status_counts_and_lists_what_needs_attention(command, world):
    world.parse("good.md", b"Text")
    world.parse("bad.md", b" ")
    world.start("slow.pdf", text_pdf(["A page"]), until="ReadLocal")
    outcome = command("status")
    assert outcome.stdout.startswith("1 succeeded, 0 partial, 1 failed, 1 processing\n")
    assert (outcome.exit_code, keys_in(outcome)) == (0, ["bad.md", "slow.pdf"])
    assert keys_in(command("status", "--only", "succeeded")) == ["good.md"]
    assert [command("status", key).exit_code for key in ("good.md", "bad.md", "absent.md")] == [0, 1, 1]


def test_a_name_is_an_id_a_key_a_folder_or_an_address(command, world):
    first, *_ = [world.parse(key, b"Text") for key in ("a", "a/b", "ab", "docs/一 +.md", "docs/sub/c.md", "docs2/d.md")]
    for names, keys in [
        ([first.document_id, "a", f"s3://{world.inbox}/a"], ["a"]),
        (["a/"], ["a/b"]),
        (["docs"], ["docs/sub/c.md", "docs/一 +.md"]),
        ([f"s3://{world.inbox}/docs/sub/"], ["docs/sub/c.md"]),
        (["s3://another/a"], []),
    ]:
        assert keys_in(command("status", *names)) == keys


def test_retry_queues_only_what_was_asked(command, deployed, world):
    world.parse("good.md", b"Text")
    world.parse("bad.md", b" ")
    world.put("unseen.md", b"Text")
    assert command("retry").exit_code == 2
    for arguments, keys in [
        (["--failed"], ["bad.md"]),
        (["good.md", "--failed"], []),
        (["good.md", "unseen.md"], ["good.md", "unseen.md"]),
    ]:
        assert command("retry", *arguments).exit_code == 0
        assert sorted((hint.key, hint.retry) for hint in deployed.drain()) == [(key, True) for key in keys]


def test_backfill_shows_where_files_would_go_and_sends_nothing_without_a_yes(command, deployed, world):
    theirs = f"{world.inbox}-theirs"
    world.s3.create_bucket(Bucket=theirs)
    for key in ("team/a.pdf", "team/b.docx", "team/c.md", "team/~$b.docx", "team/sub/", "private/d.pdf"):
        world.s3.put_object(Bucket=theirs, Key=key, Body=b"Text")
    deployed.describe("paid", DocMindSecretArn="arn", WatchBucket=theirs, WatchPrefix="team/")
    for typed in ("n\n", "\n", ""):
        outcome = command("backfill", typed=typed)
        assert (outcome.exit_code, deployed.drain()) == (1, [])
    assert outcome.stdout.splitlines()[:3] == [
        f"Files in s3://{theirs}/team/: 3",
        "        2  to Alibaba Cloud Document Mind at docmind-api.cn-hangzhou.aliyuncs.com, "
        "through its file store for cn-hangzhou",
        "        1  local, in your AWS account",
    ]
    assert "no files" in command("backfill", "--prefix", "private/").stderr
    assert command("backfill", typed="y\n").exit_code == 0
    assert sorted(hint.key for hint in deployed.drain()) == ["team/a.pdf", "team/b.docx", "team/c.md"]


def test_backfill_parses_what_is_new_and_leaves_the_rest(command, deployed, world, monkeypatch):
    monkeypatch.setattr("docsluice.cli.remote._HINTS_A_STEP", 2)
    done = world.parse("done.md", b"Text")
    for key in "abcd":
        world.put(key, b"Text")
    assert "5 queued" in command("backfill", "--yes").stderr
    assert world.queued() == []  # the queue of fresh uploads stays clear
    assert all(hint.backfill for hint in deployed.drain())
    assert [world.record(key).status for key in "abcd"] == ["succeeded"] * 4
    assert world.record("done.md") == done


def test_a_stack_that_has_not_been_updated_gives_its_results_and_says_so_for_the_rest(command, deployed, world):
    world.parse("a.md", b"Text")
    deployed.describe("old", without=("LedgerTable", "BackfillQueueUrl"))
    assert command("download").exit_code == command("status", "a.md").exit_code == 0
    for arguments in (["status"], ["backfill", "--yes"], ["retry", "--failed"]):
        assert "older than this command" in command(*arguments).stderr


def test_progress_goes_to_the_terminal_and_rows_to_the_pipe():
    script = """
from docsluice.cli.console import progress_bar
with progress_bar("Uploading", 2) as advance:
    print("id\\tkey")
    advance()
"""
    screen, terminal = pty.openpty()
    with os.fdopen(screen, "rb", buffering=0) as shown, os.fdopen(terminal, "wb") as stderr:
        environment = {**os.environ, "TERM": "xterm", "COLUMNS": "80"}
        piped = subprocess.check_output([sys.executable, "-c", script], stderr=stderr, env=environment)
        assert piped == b"id\tkey\n"
        assert b"Uploading" in shown.read(4_096)
