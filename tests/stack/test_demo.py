"""`make demo`, on a stack of its own, which the last test that needs it deletes."""

import json

import pytest

import docsluice
from tests.support import ROOT
from tools.localstack.demo import files_by_key, run_demo
from tools.localstack.stack import local_stack

SAMPLES = ROOT / "samples"

pytestmark = pytest.mark.xdist_group("demo")


@pytest.fixture(scope="module")
def plain_stack():
    """Every parameter at its default, so no provider."""
    with local_stack() as stack:
        stack.deploy()
        yield stack


def test_the_samples_come_out_of_the_bucket_as_from_the_library(plain_stack, tmp_path, capsys):
    assert run_demo(plain_stack, files_by_key([SAMPLES]), tmp_path)

    for sample in SAMPLES.iterdir():
        document = docsluice.parse(sample)
        assert (tmp_path / sample.name / "document.md").read_text("utf-8") == docsluice.to_markdown(document)
        assert document.warnings == ()
    assert len(list((tmp_path / "report.pdf" / "assets").iterdir())) == 1
    assert capsys.readouterr().out.count("succeeded") == len(list(SAMPLES.iterdir()))


def test_a_bad_file_is_shown_with_its_cause_and_stops_no_other(plain_stack, tmp_path, capsys):
    (tmp_path / "empty.md").touch()

    assert not run_demo(plain_stack, {"empty.md": tmp_path / "empty.md", "good.csv": SAMPLES / "stock.csv"}, tmp_path)

    assert "empty at Router: The file has no bytes" in capsys.readouterr().out
    assert json.loads((tmp_path / "good.csv" / "document.json").read_bytes())["parser"]["name"] == "delimited"


def test_deleting_the_stack_keeps_its_data(plain_stack):
    record = plain_stack.parse("kept.md", b"# Kept\n")
    cloudformation = plain_stack.client("cloudformation")

    cloudformation.delete_stack(StackName=plain_stack.name)
    cloudformation.get_waiter("stack_delete_complete").wait(
        StackName=plain_stack.name, WaiterConfig={"Delay": 1, "MaxAttempts": 300}
    )

    assert plain_stack.client("lambda").list_functions()["Functions"] == []
    assert plain_stack.record("kept.md").result == record.result
    assert plain_stack.result_files(record)["document.md"] == b"# Kept\n"
    assert plain_stack.client("s3").get_object(Bucket=plain_stack.inbox, Key="kept.md")["Body"].read() == b"# Kept\n"


def test_a_missing_file_or_two_of_one_name_stop_the_demo_before_it_starts(tmp_path):
    (tmp_path / "stock.csv").write_text("a,b\n")
    with pytest.raises(SystemExit, match="There is no file"):
        files_by_key([tmp_path / "missing.pdf"])
    with pytest.raises(SystemExit, match="Two files are named"):
        files_by_key([tmp_path / "stock.csv", SAMPLES / "stock.csv"])
