import codecs
import json
import time
from base64 import b64decode, b64encode

import pytest
import requests

import docsluice
from docsluice.aws.api import parse, replies
from tests.support import CASES
from tools.fakes.files import png, text_pdf

PARSE = "POST /parse"
MARKDOWN = "# 标题\n\nSome text.\n"
PDF = text_pdf(["A page of text"])


def direct(name, data, **more):
    return {"fileName": name, "contentBase64": b64encode(data).decode(), **more}


def inbox(world):
    return [key for key, _ in world.stack.sources.sizes(world.inbox)]


@pytest.mark.parametrize(
    "sent",
    [
        {"body": direct("a.md", MARKDOWN.encode())},
        {"body": direct("a.md", MARKDOWN.encode()), "content_type": "application/x-www-form-urlencoded"},
        {"body": codecs.BOM_UTF8 + json.dumps(direct("a.md", MARKDOWN.encode())).encode()},
        {"body": MARKDOWN.encode(), "query": {"fileName": "a.md"}},
        {"body": MARKDOWN.encode("utf-16"), "query": {"fileName": "a.md", "X-Amz-Signature": "0"}},
        {"body": MARKDOWN.encode(), "query": {"fileName": "a.md"}, "content_type": "application/json"},
    ],
)
def test_a_text_file_gives_what_the_library_gives_and_is_not_stored(api, world, sent):
    reply = api(PARSE, **sent)
    document = docsluice.parse(MARKDOWN.encode(), name="a.md")
    assert (reply.status, reply.json["markdown"]) == (200, MARKDOWN)
    assert [chunk["id"] for chunk in reply.json["chunks"]] == [chunk.id for chunk in docsluice.chunk(document)]
    assert "markdownSyntax" in reply.json
    assert inbox(world) == []


@pytest.mark.parametrize("sent", [{"content_type": "Text/CSV; charset=utf-8"}, {"query": {"fileType": "csv"}}])
def test_a_body_with_no_name_is_read_by_its_type(api, sent):
    assert api(PARSE, b"a,b\n1,2\n", **sent).json["document"]["source"]["format"] == "csv"


def test_pictures_come_with_the_result(api):
    reply = api(PARSE, (CASES / "base64_image.md").read_bytes(), {"fileName": "a.md"}).json
    [asset] = reply["document"]["assets"]
    assert len(b64decode(reply["assets"][asset["id"]])) == asset["size"]


@pytest.mark.parametrize("name", ["a.pdf", "misnamed.txt", "年度 报告+100%.pdf", "../../a.pdf"])
def test_any_other_file_is_stored_and_can_be_followed_at_once(api, world, name):
    reply = api(PARSE, PDF, {"fileName": name})
    assert (reply.status, reply.json["status"]) == (202, "processing")
    assert inbox(world) == [reply.json["source_key"]]
    assert reply.json["source_key"].split("/")[2:] == [name.rpartition("/")[2]]
    world.run_all()
    assert api("GET /documents/{id}", id=reply.json["id"]).json["status"] == "succeeded"


def test_two_files_of_one_name_stay_apart(api):
    assert len({api(PARSE, direct("a.pdf", PDF)).json["id"] for _ in range(2)}) == 2


def test_a_text_file_that_takes_too_long_is_stored_with_its_declared_type(api, world, monkeypatch):
    monkeypatch.setattr(parse, "INLINE_SECONDS", 0.01)
    monkeypatch.setattr(parse, "reply_for", lambda *_: time.sleep(60))
    reply = api(PARSE, direct("export.dat", b"a,b\n1,2\n", fileType="csv"))
    assert reply.status == 202
    assert world.finish(reply.json["source_key"]).result.format == "csv"


def test_a_text_file_whose_pictures_would_be_described_is_stored(api, world):
    world.change_settings(vision_base_url=world.emulator.endpoint)
    assert api(PARSE, MARKDOWN.encode(), {"fileName": "a.md"}).status == 200
    picture = f"![](data:image/png;base64,{b64encode(png()).decode()})"
    assert api(PARSE, picture.encode(), {"fileName": "a.md"}).status == 202


def test_a_result_too_large_for_lambda_comes_as_a_link(api, monkeypatch):
    whole = api(PARSE, MARKDOWN.encode(), {"fileName": "a.md"})
    # Too large only once it is escaped inside Lambda's own JSON.
    monkeypatch.setattr(replies, "MAX_REPLY_BYTES", len(whole.content) + 20)
    reply = api(PARSE, MARKDOWN.encode(), {"fileName": "a.md"})
    assert reply.status == 200
    assert requests.get(reply.json["link"]).json()["chunks"] == whole.json["chunks"]


@pytest.mark.parametrize(
    ("sent", "problem", "hint"),
    [
        ({}, (422, "empty"), "no bytes"),
        ({"body": b"{", "content_type": "application/json"}, (422, "invalid_request"), "not JSON"),
        ({"body": {"fileName": "a.md"}}, (422, "invalid_request"), "contentBase64"),
        ({"body": {"fileName": "a.md", "contentBase64": "a b"}}, (422, "invalid_request"), "not Base64"),
        ({"body": direct("a.md", b"A"), "query": {"fileName": "a.md"}}, (422, "invalid_request"), "Leave"),
        ({"body": b"A", "query": {"filename": "a.md"}}, (422, "invalid_request"), "takes fileName"),
        ({"body": b"--x", "content_type": "multipart/form-data; boundary=x"}, (422, "invalid_request"), "not a form"),
        ({"body": direct("~$a.pdf", PDF)}, (422, "invalid_request"), "lock file"),
        ({"body": direct("汉" * 400 + ".pdf", PDF)}, (422, "invalid_request"), "shorter"),
        ({"body": direct("a.exe", b"text")}, (422, "unsupported_format"), ".exe"),
        ({"body": direct("a.pdf", b"text")}, (422, "corrupt"), "holds text"),
        ({"body": direct("a.md", b"A" * 5_001)}, (413, "too_large"), "5,000 bytes"),
    ],
)
def test_a_bad_request_names_its_cause_and_stores_nothing(api, world, sent, problem, hint):
    world.change_settings(max_file_bytes=5_000)
    reply = api(PARSE, **sent)
    assert reply.problem == problem
    assert hint in reply.json["detail"]
    assert inbox(world) == []
