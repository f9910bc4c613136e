"""Workers that die, on the deployed template."""

import pytest

from docsluice.aws.hints import Hint
from tools.fakes.files import text_pdf
from tools.soak.storm import plan, storm
from tools.soak.verdict import faults


def parse_beside_a_good_file(stack, effect):
    stack.notes.poison(f"{effect}.pdf", effect)
    stack.put(f"{effect}.pdf", text_pdf(["Poisoned"]))
    assert stack.parse(f"beside-{effect}.pdf", text_pdf(["Sound"])).status == "succeeded"
    record = stack.wait(f"{effect}.pdf")
    assert (record.status, record.error.code, record.error.stage) == ("failed", "internal_error", "ReadLocal")
    assert stack.parse(f"after-{effect}.pdf", text_pdf(["Sound"])).status == "succeeded"
    stack.delete(f"{effect}.pdf")  # or a later test's `retry --failed` would meet it again
    stack.wait(f"{effect}.pdf", lambda gone: gone.status == "deleted")
    return record.error.message


def test_a_file_that_crashes_native_code_fails_alone(stack):
    assert "crashed" in parse_beside_a_good_file(stack, "crash")


@pytest.mark.slow
def test_a_file_that_hangs_native_code_fails_alone(stack):
    functions, name = stack.client("lambda"), stack.resources["ReaderFunction"]
    timeout = functions.get_function_configuration(FunctionName=name)["Timeout"]
    functions.update_function_configuration(FunctionName=name, Timeout=15)
    try:
        assert "ran out of time" in parse_beside_a_good_file(stack, "hang")
    finally:
        functions.update_function_configuration(FunctionName=name, Timeout=timeout)


def test_a_small_soak_loses_nothing_and_its_verdict_can_tell(stack, fake_docmind, fake_vision):
    stories = plan(30)

    storm(stack, stories)

    assert faults(stack, stories) == []
    assert stack.notes.deaths()
    assert any(story.dropped for story in stories)
    assert any(story.twisted_in_mid_run for story in stories)

    story = next(story for story in stories if story.word and story.kind.suffix == "md")
    record, job = stack.record(story.key), next(job for job in fake_docmind.jobs if job.polls and not job.state)
    stack.results.delete([f"{record.result.prefix}document.md"])
    stack.results.write(f"documents/{record.document_id}/stray/document.md", b"")
    fake_docmind.jobs.append(job)
    fake_vision.peak_concurrency = int(stack.deployed["MaxVisionRequests"]) + 2
    told = {fault.split()[0].rstrip(":") for fault in faults(stack, stories)}
    assert told == {"lost", "orphaned", "stale", "submitted", "passed"}
    stack.queue.send([Hint(bucket=stack.inbox, key=story.key, retry=True)])
    stack.wait(story.key, lambda mended: mended.result != record.result)
