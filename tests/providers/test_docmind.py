"""The real SDK against the fake service."""

import json
import logging
import math
from itertools import accumulate, count, takewhile

import pytest

from docsluice import ParseError, Settings, to_markdown
from docsluice.providers import docmind as steps
from docsluice.providers.docmind import results
from docsluice.providers.docmind.limits import upload_region
from docsluice.readers.docmind import read_batches, read_saved_reply
from docsluice.readers.docmind.reply import Batch, Status
from docsluice.reading import open_file
from docsluice.result import DOCMIND_REPLY, MARKDOWN_SYNTAX
from docsluice.writers.folder import result_files
from tests.pictures import drawing, pages, saved
from tests.support import convert
from tools.fakes.docmind import DROPPED, GARBAGE, SERVER_ERROR, THROTTLED, FakeDocMind, refusal, text_layout
from tools.fakes.loopback import Answer

PDF = pages(3, "PDF")
FIGURE = saved(drawing())
ACTIONS = ["authorize", "upload", "submit", "status", "result", "file"]


def read(fake, data=PDF, name="report.pdf", **settings):
    return convert(data, name, routing="docmind", **{**fake.settings, **settings})


def failure(fake, **settings):
    with pytest.raises(ParseError) as caught:
        read(fake, **settings)
    assert "Signature=" not in caught.value.message
    return caught.value


def texts(result):
    return [block.text for block in result.document.blocks]


def test_the_file_is_uploaded_with_the_default_options(docmind):
    result = read(docmind, name="年报 #1 & co.pdf")
    [job] = docmind.jobs
    assert job.data == PDF
    assert {name: value for name, value in job.arguments.items() if name != "FileUrl"} == {
        "FileName": "document.pdf",
        "FileNameExtension": "pdf",
        "FormulaEnhancement": "True",
        "LlmEnhancement": "True",
        "NeedHeaderFooter": "False",
        "OutputFormat": "markdown,visualLayoutInfo",
        "OutputHtmlTable": "True",
    }
    assert texts(result) == ["Words from the fake."]
    assert result.document.parser.name == "docmind"


def test_settings_reach_the_service(docmind):
    result = read(docmind, docmind_vlm=True, docmind_llm=False, docmind_headers_footers=True, docmind_pages="2-3")
    wanted = {"EnhancementMode": "VLM", "LlmEnhancement": "True", "NeedHeaderFooter": "True", "PageIndex": "2-3"}
    assert wanted.items() <= docmind.jobs[0].arguments.items()
    assert [warning.code for warning in result.document.warnings] == ["page_range"]


def test_the_default_hosts_are_those_in_hangzhou():
    settings = Settings()
    assert settings.docmind_endpoint == "https://docmind-api.cn-hangzhou.aliyuncs.com"
    assert settings.docmind_upload_endpoint == "openplatform.aliyuncs.com"
    assert results.is_provider_host("docmind-api-cn-hangzhou.oss-cn-hangzhou.aliyuncs.com", settings)
    assert not results.is_provider_host("anyone.oss-cn-hangzhou.aliyuncs.com", settings)
    assert not results.is_provider_host("docmind-api.oss-cn-hangzhou.aliyuncs.com.example.com", settings)


@pytest.mark.parametrize("size", [16_383, 16_384, 16_385, 32_768])
def test_every_size_uploads(docmind, size):
    data = PDF.ljust(size, b"\n")
    read(docmind, data)
    assert docmind.jobs[0].data.rstrip(b"\0") == data


@pytest.mark.parametrize("setting", ["docmind_access_key_id", "docmind_access_key_secret"])
def test_wrong_credentials_are_named_and_not_retried(docmind, setting):
    error = failure(docmind, **{setting: "wrong"})
    assert (error.code, error.retryable, docmind.calls.total()) == ("provider_unavailable", False, 1)
    assert "access key" in error.message


def test_keys_pasted_with_their_line_ends_work(docmind):
    keys = {"docmind_access_key_id": f"{docmind.key_id}\r\n", "docmind_access_key_secret": f" {docmind.key_secret}\n"}
    assert texts(read(docmind, **keys)) == ["Words from the fake."]


def test_a_security_token_is_signed_too(docmind):
    assert texts(read(docmind, docmind_security_token="token")) == ["Words from the fake."]


@pytest.mark.parametrize("action", ACTIONS)
@pytest.mark.parametrize("fault", [THROTTLED, SERVER_ERROR, DROPPED], ids=["throttled", "503", "dropped"])
def test_a_passing_fault_loses_nothing_and_pays_once(docmind, action, fault):
    docmind.layouts = [text_layout("Words"), docmind.figure_layout(FIGURE)]
    docmind.inject(action, fault, times=2)
    assert list(read(docmind).assets.values()) == [FIGURE]
    assert (len(docmind.jobs), docmind.calls[action]) == (1, 3)


@pytest.mark.parametrize("action", ["authorize", "submit", "status", "result"])
@pytest.mark.parametrize("body", [GARBAGE.body, [], {}, {"Data": "text"}, {"Data": {"layouts": 3}}], ids=str)
def test_nonsense_is_never_taken_for_an_answer(docmind, action, body):
    docmind.inject(action, Answer(200, body))
    assert texts(read(docmind)) == ["Words from the fake."]


@pytest.mark.parametrize(
    ("code", "expected", "retryable"),
    [
        ("NoPermission", "provider_unavailable", False),
        ("DocMindServiceNotOpen", "provider_unavailable", False),
        ("Throttling.Api", "provider_unavailable", True),
        ("SystemError", "provider_unavailable", True),
        ("DocSizeLimitError", "too_large", False),
        ("NotSupportFormat", "unsupported_format", False),
        ("SomethingNew", "provider_failed", False),
    ],
)
def test_a_code_in_the_body_is_an_error(docmind, code, expected, retryable):
    docmind.inject("submit", refusal(code), times=9)
    error = failure(docmind)
    assert (error.code, error.retryable) == (expected, retryable)
    assert code in error.message


@pytest.mark.parametrize(
    "answer",
    [
        refusal("DocProcessing"),
        Answer(200, {"Code": "200", "Data": {"Status": "Init"}}),
        THROTTLED._replace(headers=(("x-acs-retry-after", "50"),)),  # the SDK raises another class for this
    ],
    ids=["processing", "code 200", "retry after"],
)
def test_these_answers_to_a_poll_only_mean_not_yet(docmind, answer):
    docmind.inject("status", answer, times=7)
    assert (read(docmind).trace["polls"], len(docmind.jobs)) == (8, 1)


@pytest.mark.parametrize("data", [None, {"Status": "Fail"}])
def test_a_size_limit_can_come_from_a_poll(docmind, data):
    docmind.inject("status", Answer(200, {"Code": "DocSizeLimitError", "Data": data}))
    assert failure(docmind).code == "too_large"


def test_polls_back_off_and_are_traced(docmind, clock):
    docmind.polls_needed = 6
    trace = read(docmind).trace
    assert clock.sleeps == [3, 4, 4, 5, 6, 7]
    assert (trace["job_id"], trace["polls"], trace["batches"]) == (docmind.jobs[0].id, 6, 1)
    assert (trace["submit_seconds"], trace["wait_seconds"], trace["fetch_seconds"]) == (0, 29, 0)


def test_a_stalled_job_times_out_with_its_id_and_status(docmind):
    docmind.polls_needed = math.inf
    error = failure(docmind, docmind_deadline_seconds=20)
    assert (error.code, error.status) == ("provider_timeout", 504)
    assert docmind.jobs[0].id in error.message
    assert "'processing'" in error.message


def test_the_longest_job_fits_a_state_machines_history():
    waited = accumulate(map(steps.poll_delay, count()))
    polls = len(list(takewhile(lambda seconds: seconds < 12 * 3600, waited))) + 1
    with pytest.raises(ValueError, match="docmind_deadline_seconds"):
        Settings(docmind_deadline_seconds=12 * 3600 + 1)
    assert 11 * (polls + results.MAX_BATCHES) < 20_000


@pytest.mark.parametrize("state", ["Fail", "failed", "expired"])
def test_a_failed_or_expired_job_is_lost(docmind, state):
    settings = Settings(**docmind.settings)
    job_id = steps.submit(steps.prepare_upload(open_file(PDF, "a.pdf", settings)), settings)
    docmind.jobs[0].state = state
    with pytest.raises(steps.JobLost, match=job_id) as caught:
        steps.poll(job_id, settings)
    assert (caught.value.code, caught.value.retryable) == ("provider_failed", False)


@pytest.mark.parametrize(
    ("total", "longest_batch", "counted"),
    [(1000, 100, None), (250, 100, None), (250, 70, None), (250, 100, 120), (250, 70, 0)],
)
def test_every_layout_is_fetched_in_order(docmind, total, longest_batch, counted):
    docmind.layouts = [text_layout(f"Line {number}", page=number // 10) for number in range(total)]
    docmind.longest_batch, docmind.layout_count = longest_batch, counted
    result = read(docmind)
    assert texts(result) == [f"Line {number}" for number in range(total)]
    assert not result.document.warnings


def test_an_empty_batch_is_asked_for_again(docmind):
    docmind.inject("result", Answer(200, {"Data": {"layouts": []}}))
    assert texts(read(docmind)) == ["Words from the fake."]


def test_fewer_layouts_than_counted_are_reported(docmind):
    docmind.layout_count = 5
    assert [warning.code for warning in read(docmind).document.warnings] == ["text_lost"]


def test_reaching_the_cap_on_batches_is_a_failure(docmind, monkeypatch):
    monkeypatch.setattr(results, "MAX_BATCHES", 3)
    docmind.layouts = [text_layout("Again")] * 10
    error = failure(docmind, docmind_batch_size=2)
    assert error.code == "provider_failed"
    assert "DOCSLUICE_DOCMIND_BATCH_SIZE" in error.message


def test_no_signature_is_kept_anywhere(docmind):
    link = docmind.link(FIGURE).replace("&", "&amp;")
    table = f'<table><tr><td>Photo</td><td>Name</td></tr><tr><td><img src="{link}"></td><td>Pump</td></tr></table>'
    docmind.layouts = [docmind.figure_layout(FIGURE), text_layout("", type="table", llmResult=table)]
    result = read(docmind)
    assert all("asset://" in text for text in texts(result))
    for file in result_files(result, []).values():
        assert not any(secret in file.data for secret in (b"Signature", b"STS.fake", b"security-token"))


def test_debug_logs_hold_no_signed_link_although_no_logger_was_touched(docmind, caplog):
    docmind.layouts = [text_layout("Words"), docmind.figure_layout(FIGURE)]
    with caplog.at_level("DEBUG"):
        assert read(docmind).assets
    assert "GET /results/" in caplog.text
    assert "Signature=" not in caplog.text
    assert not any(logging.getLogger(f"urllib3.{name}").filters for name in ("connection", "connectionpool"))


@pytest.mark.parametrize(
    ("endpoint", "region"),
    [
        ("https://docmind-api.ap-southeast-1.aliyuncs.com", "ap-southeast-1"),
        ("docmind-api-dualstack.cn-hangzhou.aliyuncs.com/", "cn-hangzhou"),
        ("docmind-api.aliyuncs.com", "cn-hangzhou"),
    ],
)
def test_the_upload_is_granted_for_the_endpoints_region(docmind, endpoint, region, monkeypatch):
    named = upload_region(Settings(docmind_endpoint=endpoint))
    monkeypatch.setattr("docsluice.providers.docmind.sdk.upload_region", lambda settings: named)  # it stays on loopback
    read(docmind)
    assert docmind.granted_regions == [region]


def test_figures_come_from_the_providers_hosts_only(docmind):
    with FakeDocMind() as stranger:
        docmind.layouts = [text_layout("Words"), stranger.figure_layout(FIGURE)]
        docmind.layouts.append(docmind.figure_layout(b"moved"))
        docmind.inject("file", Answer(302, headers=(("Location", stranger.link(FIGURE)),)))
        result = read(docmind)
    assert not stranger.calls
    assert texts(result) == ["Words"]
    assert {warning.code for warning in result.document.warnings} == {"image_missing"}


@pytest.mark.parametrize("fault", [Answer(403), GARBAGE], ids=["expired", "no picture"])
def test_a_figure_that_is_gone_leaves_its_words_and_a_warning(docmind, fault):
    docmind.layouts = [docmind.figure_layout(FIGURE, page=1, text="A pump")]
    docmind.inject("file", fault)
    document = read(docmind).document
    assert [(block.kind, block.text) for block in document.blocks] == [("paragraph", "A pump")]
    assert [(warning.code, warning.locator.page) for warning in document.warnings] == [("image_missing", 2)]


@pytest.mark.parametrize("layouts", [[], [text_layout(""), text_layout("Page 1", type="foot")]])
def test_with_no_usable_layout_the_markdown_is_read(docmind, layouts):
    docmind.layouts, docmind.markdown = layouts, f"# 标题\n\n![a1.jpeg]({docmind.link(FIGURE)})\n\n3. c\n5. e\n"
    result = read(docmind)
    [asset_id] = result.assets
    assert texts(result) == ["标题", f"![](asset://{asset_id})", "3. c", "5. e"]
    assert result.document.blocks[1].kind == "figure"
    assert [warning.code for warning in result.document.warnings] == ["provider_markdown"]
    assert b"PROVIDER_MARKDOWN" in result.attachments[MARKDOWN_SYNTAX]
    assert not any(b"Signature" in data for data in result.attachments.values())


@pytest.mark.parametrize(("counted", "code"), [(0, "empty"), (4, "provider_failed")])
def test_with_neither_it_fails(docmind, counted, code):
    docmind.layouts, docmind.layout_count = [], counted
    assert failure(docmind).code == code


def test_the_steps_give_the_same_with_their_state_saved_as_json(docmind):
    docmind.layouts = [text_layout("Title", type="title"), docmind.figure_layout(FIGURE), text_layout("End \ud83d")]
    settings = Settings(**docmind.settings, docmind_batch_size=2)
    job_id = steps.submit(steps.prepare_upload(open_file(PDF, "a.pdf", settings)), settings)
    status = Status.model_validate_json(steps.poll(job_id, settings).model_dump_json())
    batches, offset = [], 0
    while offset is not None:
        batch = steps.fetch_batch(status, offset, len(batches), settings)
        batches.append(Batch.model_validate_json(batch.model_dump_json()))
        offset = batch.next_offset
    assert [block.text for block in read_batches(status, batches, settings).blocks] == texts(read(docmind))


def test_a_saved_reply_is_read_again_with_no_call(docmind):
    docmind.layouts = [text_layout("Title", type="title", extra="kept"), docmind.figure_layout(FIGURE)]
    result = read(docmind)
    calls = docmind.calls.total()
    again = read_saved_reply(result.attachments[DOCMIND_REPLY], result.assets, Settings())
    assert "\n\n".join(["# Title", again.blocks[1].text]) + "\n" == to_markdown(result.document)
    assert (again.asset_bytes, again.attachments) == (result.assets, result.attachments)
    assert json.loads(result.attachments[DOCMIND_REPLY])["layouts"][0]["extra"] == "kept"
    assert docmind.calls.total() == calls


def test_with_no_ocr_engine_a_picture_falls_through_to_document_mind(docmind):
    result = convert(FIGURE, "photo.png", **docmind.settings)
    assert [attempt["code"] for attempt in result.trace["declined"]] == ["ocr_required"]
    assert docmind.jobs[0].data == FIGURE
