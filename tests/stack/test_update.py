"""The released stack, with its users' data in it, updated in place to this one."""

import subprocess
import tarfile
from io import BytesIO

import pytest
from typer.testing import CliRunner

from docsluice.cli.app import app
from tests.support import ROOT
from tools.fakes.files import damaged_docx, scanned_pdf, text_pdf
from tools.localstack.audit import all_records, audit
from tools.localstack.build import load_template
from tools.localstack.providers import stack_with_fakes
from tools.localstack.tools import TOOLS, wait_for

RELEASED = "d3bed1c"
FILES = {
    "notes.md": b"# Notes\n\nWords.\n",
    "制度/年假 规定.txt": "每人二十五天。".encode(),
    "report.pdf": text_pdf(["A page"]),
    "scan.pdf": scanned_pdf(1),
    "paid.docx": damaged_docx("paid"),
    "empty.md": b"",
    "gone.md": b"Words.",
}
# A change to any of these makes CloudFormation replace the resource.
FIXED = {
    "AWS::DynamoDB::Table": ("TableName", "KeySchema", "LocalSecondaryIndexes", "ImportSourceSpecification"),
    "AWS::S3::Bucket": ("BucketName", "ObjectLockEnabled"),
    "AWS::SQS::Queue": ("QueueName", "FifoQueue"),
}


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """A checkout of the released commit."""
    archive = subprocess.run(["git", "archive", RELEASED], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip(f"git does not have the commit {RELEASED}")
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(fileobj=BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    (folder / ".tools").symlink_to(TOOLS.resolve())
    return folder


def test_cloudformation_would_replace_no_data_and_change_one_index_at_most(released):
    """The emulator is not so strict."""
    old, new = (load_template(root / "template.yaml") for root in (released, ROOT))
    for name, before in old["Resources"].items():
        for fixed in FIXED.get(before["Type"], ()):
            after = new["Resources"][name]
            assert (after["Type"], after["Properties"].get(fixed)) == (before["Type"], before["Properties"].get(fixed))

    was, now = (template["Resources"]["Records"]["Properties"] for template in (old, new))
    indexes = [*was["GlobalSecondaryIndexes"], *now["GlobalSecondaryIndexes"]]
    assert sum(indexes.count(index) == 1 for index in indexes) <= 1
    assert all(attribute in was["AttributeDefinitions"] for attribute in now["AttributeDefinitions"])
    assert old["Parameters"].keys() <= new["Parameters"].keys()
    assert old["Outputs"].keys() <= new["Outputs"].keys()


@pytest.mark.slow
def test_an_update_keeps_every_record_and_result_and_finishes_what_was_running(released, monkeypatch):
    with stack_with_fakes(released) as stack:
        for key, data in FILES.items():
            stack.parse(key, data)
        stack.delete("gone.md")
        stack.wait("gone.md", lambda record: record.status == "deleted")
        stack.wait_until_idle()
        records, files = all_records(stack.records), stack.results.etags("")
        stack.docmind.polls_needed = float("inf")
        stack.put("running.docx", damaged_docx("running"))
        wait_for(lambda: (record := stack.record("running.docx")) and record.provider_job, "the job")

        stack.build_from(ROOT)
        stack.deploy(**stack.parameters)
        stack.docmind.polls_needed = 1

        for name in ("AWS_PROFILE", "AWS_DEFAULT_PROFILE", "AWS_REGION"):
            monkeypatch.delenv(name, raising=False)
        for name, value in stack.emulator.environment.items():
            monkeypatch.setenv(name, value)
        assert stack.wait("running.docx").status == "succeeded"
        for _filed in (False, True):
            assert CliRunner().invoke(app, ["status"]).stdout.startswith("6 succeeded, 0 partial, 1 failed, 0 proc")
            assert stack.records.get_many(records) == records
            assert stack.results.etags("").items() >= files.items()
            stack.take_inventory()
            stack.wait_until_idle()

        assert CliRunner().invoke(app, ["backfill", "--yes"]).exit_code == 0
        stack.wait_until_idle()

        for record in records.values():
            after = stack.wait(record.source_key)
            assert after.status == record.status
            assert record.result is None or after.result.changes.previous == record.result.prefix
        assert len(stack.docmind.jobs) == 2
        assert audit(stack.records, stack.results, stack.inbox, bedrock=True) == []
