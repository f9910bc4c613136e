"""The steps that call providers: the same routes as the library, and nothing paid for twice."""

import json
from base64 import b64encode
from io import BytesIO
from zipfile import ZipFile

import pytest

from docsluice.aws.workflow import read
from docsluice.aws.workflow.faults import ProviderBusy
from tests.aws.files import damaged_docx, png, scanned_pdf, text_pdf
from tests.support import CASES
from tools.fakes import vision
from tools.fakes.docmind import SERVER_ERROR, THROTTLED, FakeDocMind, refusal, text_layout
from tools.fakes.vision import FakeVision
from tools.localstack.providers import provider_parameters

PDF = text_pdf(["A page"])


@pytest.fixture
def world(world):
    """With both fake providers behind the local readers."""
    with FakeDocMind() as world.docmind, FakeVision() as world.vision:
        parameters = provider_parameters(world.emulator, world.docmind, world.vision)
        world.configure(docmind_secret=parameters["DocMindSecretArn"], vision_secret=parameters["VisionSecretArn"])
        addresses = json.loads(parameters["MoreSettings"])
        world.change_settings(**addresses, vision_base_url=parameters["VisionBaseUrl"], ocr="vision")
        yield world


def trace(world, key):
    return json.loads(world.read(key, "trace.json"))


def test_new_chunk_settings_reuse_the_saved_reply_figures_and_descriptions(world):
    world.change_settings(routing="docmind")
    world.docmind.layouts = [text_layout("Some words here. " * 40), world.docmind.figure_layout(png())]
    first = world.parse("a.pdf", PDF)
    markdown, calls = world.read("a.pdf", "document.md"), (world.docmind.calls.total(), world.vision.calls)

    for tokens in (64, 32):
        world.change_settings(chunk_max_tokens=tokens, chunk_overlap=0)
        record = world.finish("a.pdf")

    assert record.result.counts.chunks > first.result.counts.chunks
    assert world.vision.description.encode() in markdown == world.read("a.pdf", "document.md")
    assert (world.docmind.calls.total(), world.vision.calls) == calls
    assert (record.result.counts.assets, trace(world, "a.pdf")["reply_reused"]) == (1, True)
    assert world.faults() == []


def test_new_bytes_or_new_provider_settings_need_a_new_job(world):
    world.parse("a.docx", damaged_docx("one"))
    world.parse("a.docx", damaged_docx("two"))
    assert len(world.docmind.jobs) == 2
    assert world.faults() == []

    world.change_settings(docmind_vlm=True)
    world.finish("a.docx")
    assert len(world.docmind.jobs) == 3


def test_nothing_that_is_stored_holds_a_signed_link_or_a_secret(world):
    world.docmind.layouts = [text_layout("Words."), world.docmind.figure_layout(png())]
    record = world.parse("a.docx", damaged_docx())

    stored = b"".join(map(world.stack.results.read, world.stack.results.etags(""))) + record.model_dump_json().encode()
    assert record.status == "succeeded"
    assert not any(secret in stored for secret in (b"Signature=", b"security-token", b"fake-key", b"fake-api-key"))


def test_a_retried_submit_and_a_takeover_both_resume_the_job(world):
    state = world.start("a.docx", damaged_docx(), until="Submit")
    assert world.crashes_after_write(2, lambda: world.step(state))  # the claim is renewed, then the id saved
    world.run(state, until="Poll")

    world.sweep_later()
    world.run_all()

    [job] = world.docmind.jobs
    assert (world.record("a.docx").status, world.record("a.docx").provider_job) == ("succeeded", job.id)


def test_a_busy_provider_is_retried_and_a_failed_poll_only_waited_out(world):
    world.docmind.inject("submit", THROTTLED)
    world.docmind.inject("status", SERVER_ERROR, times=2)
    state = world.start("a.docx", damaged_docx(), until="Submit")

    with pytest.raises(ProviderBusy):
        world.step(state)
    world.run(state)

    assert (trace(world, "a.docx")["polls"], len(world.docmind.jobs)) == (3, 1)


def test_a_timeout_names_the_job_and_a_retry_resumes_it(world):
    world.change_settings(docmind_deadline_seconds=20)
    world.docmind.polls_needed = float("inf")
    error = world.parse("a.docx", damaged_docx()).error

    [job] = world.docmind.jobs
    assert (error.code, error.status, error.stage) == ("provider_timeout", 504, "Poll")
    assert job.id in error.message
    assert "processing" in error.message.lower()

    world.docmind.polls_needed = 1
    assert world.finish("a.docx", retry=True).status == "succeeded"
    assert world.docmind.jobs == [job]


def test_a_failed_job_fails_the_run_and_is_not_resumed(world):
    state = world.start("a.docx", damaged_docx(), until="Poll")
    world.docmind.jobs[0].state = "fail"
    world.run(state)

    assert world.record("a.docx").error.code == "provider_failed"
    assert world.finish("a.docx", retry=True).status == "succeeded"
    assert len(world.docmind.jobs) == 2


def test_a_job_that_expired_before_the_retry_is_submitted_again(world):
    world.ended(world.start("a.docx", damaged_docx(), until="Poll"), "ABORTED")
    world.docmind.jobs[0].state = "expired"

    assert world.finish("a.docx", retry=True).status == "succeeded"
    assert len(world.docmind.jobs) == 2


def test_with_no_layout_the_providers_markdown_is_used(world):
    world.docmind.layouts, world.docmind.markdown = [], "# From the provider\n"
    record = world.parse("a.docx", damaged_docx())

    assert [warning.code for warning in record.result.warnings] == ["provider_markdown"]
    assert b"PROVIDER_MARKDOWN" in world.read("a.docx", "markdown-syntax.json")


def test_a_docx_goes_from_the_word_reader_to_document_mind_to_salvage(world):
    buffer = BytesIO()
    with ZipFile(CASES / "footnotes.docx") as whole, ZipFile(buffer, "w") as damaged:
        for name in whole.namelist():
            damaged.writestr(name, whole.read(name)[:-30] if name == "word/document.xml" else whole.read(name))
    world.docmind.inject("submit", refusal("NotSupportFormat"))

    assert world.parse("a.docx", buffer.getvalue()).result.reader == "word-salvage"
    assert [attempt["reader"] for attempt in trace(world, "a.docx")["declined"]] == ["word", "docmind"]


def test_an_outage_never_moves_the_route_on(world):
    world.docmind.inject("submit", refusal("NoPermission"))
    error = world.parse("a.docx", damaged_docx()).error

    assert (error.code, error.stage) == ("provider_unavailable", "Submit")


def test_a_secret_of_the_wrong_shape_is_named_and_not_quoted(world):
    secret = world.emulator.client("secretsmanager").create_secret(Name=world.inbox, SecretString="hunter2")
    world.configure(docmind_secret=secret["ARN"])

    message = world.parse("a.docx", damaged_docx()).error.message
    assert message == "The secret in DocMindSecretArn must be JSON with accessKeyId and accessKeySecret."


def test_a_retry_pays_only_for_the_scanned_pages_still_missing(world):
    answers = iter([world.vision.ocr, world.vision.ocr, vision.refusal("Arrearage", 400)])
    words, world.vision.ocr = world.vision.ocr, lambda picture: next(answers, words)
    error = world.parse("a.pdf", scanned_pdf(pages=4)).error
    assert (error.stage, "Page 3" in error.message) == ("ReadScans", True)

    assert world.finish("a.pdf", retry=True).status == "succeeded"
    assert len(world.vision.requests) == 5
    assert world.read("a.pdf", "document.md").count(words.encode()) == 4


def test_many_scanned_pages_share_the_turns_of_the_map(world, monkeypatch):
    monkeypatch.setattr(read, "MAX_MAP_TURNS", 2)

    assert world.start("a.pdf", scanned_pdf(pages=5), until="ReadScans")["scans"] == [[1, 2, 3], [4, 5]]


def test_too_many_scanned_pages_are_refused_before_any_is_sent(world):
    world.change_settings(max_provider_pages=2)

    assert world.parse("a.pdf", scanned_pdf(pages=3)).error.code == "too_large"
    assert world.vision.calls == 0


def test_a_picture_in_markdown_is_described_too(world):
    world.parse("a.md", b"Words.\n\n![chart](data:image/png;base64," + b64encode(png()) + b")\n")

    assert world.vision.description.encode() in world.read("a.md", "document.md")
