from base64 import b64decode, b64encode

import pytest

from docsluice import ParseError, Settings
from docsluice.aws import direct
from tests.support import CASES
from tools.fakes.docmind import FakeDocMind
from tools.fakes.files import scanned_pdf
from tools.fakes.vision import FakeVision


def request(name, data, **more):
    return {"fileName": name, "contentBase64": b64encode(data).decode(), **more}


def refusal(payload, settings=None):
    with pytest.raises(ParseError) as raised:
        direct.answer(payload, settings or Settings())
    return raised.value


def test_the_reply_holds_the_whole_result():
    reply = direct.answer(request("a.md", (CASES / "base64_image.md").read_bytes()), Settings())

    assert list(reply) == ["document", "markdown", "chunks", "trace", "markdownSyntax", "assets"]
    [asset] = reply["document"]["assets"]
    assert len(b64decode(reply["assets"][asset["id"]])) == asset["size"]
    assert f"asset://{asset['id']}" in reply["markdown"]


@pytest.mark.parametrize("more", [{"fileType": "CSV"}, {"mimeType": "text/csv; charset=utf-8"}])
def test_a_type_may_be_declared(more):
    reply = direct.answer(request("export", b"a,b\n1,2\n", **more), Settings())

    assert reply["document"]["source"]["format"] == "csv"
    assert "markdownSyntax" not in reply


@pytest.mark.parametrize(
    "content", ["SGk", "SG k=", "SGk=\n", "SGk=SGk=", "_-8=", "中文", "data:text/plain;base64,SGk="]
)
def test_base64_is_decoded_strictly(content):
    error = refusal({"fileName": "a.txt", "contentBase64": content})

    assert (error.code, error.status) == ("invalid_request", 422)


@pytest.mark.parametrize("payload", [None, [], "secret", {}, {"fileName": "", "contentBase64": ["secret"]}])
def test_a_request_of_the_wrong_shape_is_refused_without_being_quoted(payload):
    error = refusal(payload)

    assert error.code == "invalid_request"
    assert "secret" not in error.message


def test_no_provider_is_called_whatever_the_stack_has():
    with FakeDocMind() as docmind, FakeVision() as vision:
        settings = Settings(**docmind.settings, **vision.settings, routing="docmind", ocr="vision")

        assert refusal(request("scan.pdf", scanned_pdf(pages=1)), settings).code == "ocr_required"
        assert (docmind.calls.total(), vision.calls) == (0, 0)


def test_a_reply_that_lambda_would_refuse_is_an_error_of_ours(monkeypatch):
    monkeypatch.setattr(direct, "MAX_REPLY_BYTES", 1_000)

    assert refusal(request("a.txt", b"Words. " * 100)).status == 413
