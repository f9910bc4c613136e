from urllib.parse import urlsplit

import boto3
import pytest
import requests

from docsluice.aws.api.replies import link_to
from docsluice.aws.stack import Stack

UPLOAD = "POST /documents"


def post(form, data, **fields):
    return requests.post(form["url"], data=form["fields"] | fields, files={"file": data})


@pytest.mark.parametrize("key", ["a b+c%20.md", "报告/第一章.md", "a/../b.md", "汉" * 340 + ".md", '/a//"b".md'])
def test_a_form_uploads_to_its_key_and_foretells_the_id(api, world, key):
    form = api(UPLOAD, {"key": key}).json
    assert post(form, b"# Hello").ok
    record = world.finish(key)
    assert (record.document_id, record.status) == (form["id"], "succeeded")


def test_a_form_queues_a_look_at_its_key_and_may_bring_metadata(api, world, monkeypatch):
    monkeypatch.setattr("docsluice.aws.api.uploads._LOOK_AFTER_SECONDS", 0)
    form = api(UPLOAD, {"fileName": "a.md", "metadata": {"group": ["hr"]}}).json
    assert post(form, b"# Hello").ok
    world.route(world.queued())
    shown = api("GET /documents/{id}", id=form["id"]).json
    assert (shown["status"], shown["metadata"]) == ("succeeded", {"group": ["hr"]})
    assert api(UPLOAD, {"fileName": "a.md", "metadata": {"group": {}}}).problem == (422, "invalid_request")


def test_a_form_takes_no_other_key_and_no_size_past_the_limit(api, world):
    world.change_settings(max_file_bytes=10)
    form = api(UPLOAD, {"fileName": "a.md"}).json
    assert form["max_bytes"] == 10
    assert post(form, b"A", key=form["key"] + "x").status_code == 403
    assert post(form, b"A" * 11).status_code == 400
    assert not list(world.stack.sources.sizes(world.inbox))
    assert post(form, b"A" * 10).ok


@pytest.mark.parametrize("declared", [{"fileType": "csv"}, {"mimeType": "text/csv"}])
def test_a_declared_type_reaches_the_parser(api, world, declared):
    form = api(UPLOAD, {"fileName": "export", **declared}).json
    post(form, b"a,b\n1,2\n")
    assert world.finish(form["key"]).result.format == "csv"


def test_a_file_is_replaced_only_when_asked(api, world):
    world.put("a.md", b"A")
    assert api(UPLOAD, {"key": "a.md"}).problem == (409, "key_taken")
    assert api(UPLOAD, {"key": "a.md", "overwrite": True}).status == 200
    assert api(UPLOAD, {"fileName": "a.md"}).json["key"] != api(UPLOAD, {"fileName": "a.md"}).json["key"]


@pytest.mark.parametrize(
    "body",
    [
        {},
        {"key": "a.md", "fileName": "a.md"},
        {"key": "folder/"},
        {"key": "a/../../b.md"},
        {"key": "a\0.md"},
        {"key": "a" * 1_025},
        {"key": "a/${filename}"},  # boto3 would allow every key under a/
        {"fileName": ".DS_Store"},
        {"file_name": "a.md"},
        b'{"key": "\\ud800.md"}',
        b"[]",
    ],
)
def test_a_key_that_would_never_get_a_record_is_refused(api, body):
    assert api(UPLOAD, body).problem == (422, "invalid_request")


def test_links_are_signed_for_the_buckets_own_region(monkeypatch):
    """The global host redirects for a new bucket, and refuses one in a newer Region. Nothing is sent here."""
    monkeypatch.delenv("AWS_ENDPOINT_URL", raising=False)
    monkeypatch.setattr(boto3, "DEFAULT_SESSION", boto3.Session("test", "test", region_name="ap-east-1"))
    link = urlsplit(link_to(Stack(results_bucket="results"), "a.json"))
    assert link.hostname == "results.s3.ap-east-1.amazonaws.com"
    assert "X-Amz-Expires=900" in link.query
