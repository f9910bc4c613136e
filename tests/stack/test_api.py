"""The built function behind the deployed gateway. tests/aws/api has the routes in detail."""

import json
import re
import subprocess
import sys
from io import BytesIO
from pathlib import Path

import pytest
import requests
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from PIL import Image

from tests.stack.openapi import OPERATIONS
from tests.support import ROOT
from tools.fakes.files import text_pdf
from tools.localstack.tools import REGION, environment


def signed(stack, method, path, **given):
    request = AWSRequest(method, stack.api_url + path, **given)
    SigV4Auth(stack.emulator.session.get_credentials(), "execute-api", REGION).add_auth(request)
    ready = request.prepare()
    return requests.request(method, ready.url, data=ready.body, headers=dict(ready.headers))


@pytest.mark.parametrize(("method", "path"), OPERATIONS)
def test_an_unsigned_request_is_refused(stack, method, path):
    path = re.sub(r"\{\w+\}", "none", path)
    assert requests.request(method, stack.api_url + path).status_code == 403
    assert signed(stack, method.upper(), path).status_code in (200, 404, 422)


def test_a_pdf_from_raw_body_to_crop_retry_and_delete(stack):
    pdf = text_pdf(["Words that somebody will cite."])
    reply = signed(stack, "POST", "/parse", data=pdf, params={"fileName": "年报 a+b%20.pdf"})
    key, place = reply.json()["source_key"], f"/documents/{reply.json()['id']}"
    assert (reply.status_code, key.rpartition("/")[2]) == (202, "年报 a+b%20.pdf")
    first = stack.wait(key)
    assert "somebody" in requests.get(signed(stack, "GET", place).json()["links"]["document.md"]).text
    [chunk] = signed(stack, "GET", f"{place}/chunks").json()["chunks"]
    crop = Image.open(BytesIO(signed(stack, "GET", f"{place}/blocks/{chunk['block_ids'][0]}/crop").content))
    assert crop.width > 5 * crop.height

    assert signed(stack, "POST", f"{place}/retry").status_code == 202
    assert stack.wait(key).result.prefix != first.result.prefix
    assert signed(stack, "DELETE", place).status_code == 204
    assert signed(stack, "GET", place).json()["status"] == "deleted"


def test_a_form_upload_is_parsed_and_listed(stack):
    form = signed(stack, "POST", "/documents", data=json.dumps({"key": "api/a b+c.md"})).json()
    assert requests.post(form["url"], data=form["fields"], files={"file": b"# Hello"}).ok
    assert stack.wait(form["key"]).status == "succeeded"
    page = signed(stack, "GET", "/documents", params={"status": "succeeded"}).json()
    assert form["id"] in [document["id"] for document in page["documents"]]


def test_a_result_past_lambdas_limit_comes_as_a_link(stack):
    text = ("汉字" * 200 + "。\n\n") * 1_200
    reply = signed(stack, "POST", "/parse", data=text.encode(), params={"fileName": "big.txt"})
    assert reply.status_code == 200
    assert requests.get(reply.json()["link"]).json()["markdown"].count("汉字") == 200 * 1_200


@pytest.mark.parametrize(
    ("phases", "examples"), [("fuzzing", 12), pytest.param("coverage,fuzzing", 100, marks=pytest.mark.slow)]
)
def test_schemathesis_finds_no_fault(stack, fake_vision, tmp_path, phases, examples):
    """Most ids are real, so that requests get past "not found"."""
    record = stack.parse(f"api/fuzzed-{examples}.pdf", (ROOT / "samples" / "report.pdf").read_bytes())
    doomed = stack.parse(f"api/doomed-{examples}.md", b"Text")
    document = json.loads(stack.result_files(record)["document.json"])
    (tmp_path / "schemathesis.toml").write_text(f"""
        [dictionaries]
        doomed.values = ["{doomed.document_id}"]
        [parameters]
        "path.block_id" = "{document["blocks"][0]["id"]}"
        "path.asset_id" = "{document["assets"][0]["id"]}"
        [[operations]]
        include-operation-id = ["list_chunks", "get_asset", "crop_block"]
        parameters = {{ "path.id" = "{record.document_id}" }}
        [[operations]]
        include-operation-id = ["get_document", "delete_document", "retry_document"]
        parameters = {{ "path.id" = {{ dictionary = "doomed", probability = 0.5 }} }}
    """)
    request = AWSRequest("GET", stack.api_url)
    SigV4Auth(stack.emulator.session.get_credentials(), "execute-api", REGION).add_auth(request)
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    command = [
        *(Path(sys.executable).with_name("schemathesis"), "run", ROOT / "docs" / "openapi.json"),
        *("--url", stack.api_url, "--checks", checks, "--phases", phases, "--seed", "1"),
        *("--max-examples", str(examples), "--max-redirects", "0", "--request-timeout", "120"),
        *("--suppress-health-check", "all", "--generation-database", "none"),
        # The emulator wants a signature, but does not check it.
        *("--header", f"Authorization: {request.headers['Authorization']}"),
    ]
    done = subprocess.run(command, cwd=tmp_path, env=environment(), capture_output=True, text=True)
    print(done.stdout)
    assert done.returncode == 0, done.stdout[-6_000:] + done.stderr
    assert f"Tested: {len(OPERATIONS)}" in done.stdout
    assert stack.record(record.source_key).result
