import json

import pytest

from docsluice.aws.client.deployment import connect
from docsluice.aws.client.destinations import destination
from docsluice.aws.client.documents import read_folder
from docsluice.aws.client.errors import StackError, explaining_aws_errors
from docsluice.settings import Settings
from tests.aws.client.rig import PARAMETERS
from tests.support import ROOT
from tools.localstack.build import load_template

DOCMIND = {"docmind_access_key_id": "id", "docmind_access_key_secret": "secret"}
VISION = {"vision_base_url": "https://user:secret@vision.example/v1", "ocr": "auto"}
ALIBABA = "Alibaba Cloud Document Mind at docmind-api.cn-hangzhou.aliyuncs.com, through its file store for cn-hangzhou"
SEEN = "scans and pictures to the vision endpoint at vision.example"
LOCAL = "local, in your AWS account"


def test_the_rig_has_the_templates_defaults():
    parameters = load_template(ROOT / "template.yaml")["Parameters"]
    assert {name: parameters[name]["Default"] for name in PARAMETERS} == PARAMETERS


def test_a_stacks_settings_come_from_its_parameters_and_never_from_this_machine(deployed, monkeypatch):
    for name, value in {**DOCMIND, **VISION, "max_file_bytes": "1"}.items():
        monkeypatch.setenv(f"DOCSLUICE_{name.upper()}", value)
    plain = connect(deployed.name).settings
    assert (plain.has_docmind, plain.has_vision, plain.max_file_bytes) == (False, False, 150 * 2**20)
    more = json.dumps({"DOCSLUICE_MAX_FILE_BYTES": 9})
    paid = connect(deployed.describe("paid", DocMindSecretArn="arn", VisionSecretArn="arn", MoreSettings=more)).settings
    assert (paid.routing, paid.has_vision, paid.max_file_bytes) == ("docmind", True, 9)


@pytest.mark.parametrize(
    ("name", "settings", "expected"),
    [
        ("a.pdf", {}, LOCAL),
        ("a.pdf", {"max_file_bytes": 1}, "would fail as too_large, and be sent nowhere"),
        ("a.pdf", {"ocr": "rapidocr"}, LOCAL),
        ("a.png", DOCMIND, f"{LOCAL}; if it cannot be read there, to {ALIBABA}"),
        ("a.docx", DOCMIND, f"{LOCAL}; if it cannot be read there, to {ALIBABA}"),
        ("a.pdf", {**DOCMIND, "routing": "docmind"}, f"to {ALIBABA}"),
        ("a.md", {**DOCMIND, "routing": "docmind"}, LOCAL),
        ("a.zip", {**DOCMIND, "routing": "docmind"}, LOCAL),
        ("a.bin", {**DOCMIND, "routing": "docmind"}, f"to {ALIBABA} (no known suffix, so it may be refused)"),
        (
            "a.pdf",
            {**DOCMIND, "routing": "docmind", "docmind_endpoint": "docmind-api.ap-southeast-1.aliyuncs.com"},
            f"to {ALIBABA.replace('cn-hangzhou', 'ap-southeast-1')}",
        ),
        ("a.pdf", VISION, f"{LOCAL}; {SEEN} (ocr, describe)"),
        ("a.eml", {**VISION, "ocr": "rapidocr"}, f"{LOCAL}; {SEEN} (describe)"),
        ("a.png", {**VISION, "describe_figures": False}, f"{LOCAL}; {SEEN} (ocr)"),
        ("a.csv", VISION, LOCAL),
    ],
)
def test_a_destination_names_every_provider_that_could_see_the_file(name, settings, expected):
    assert destination(name, 100, Settings(**settings)) == expected


def test_a_watched_prefix_is_decoded(deployed):
    stack = connect(deployed.describe("chinese", WatchBucket="theirs", WatchPrefix="%E6%96%87%E6%A1%A3/a+b%25/"))

    assert stack.watched["theirs"] == "文档/a+b%/"


def test_a_folder_is_never_a_mix_of_two_results(deployed, world):
    stack, old = connect(deployed.name), world.parse("a.md", b"Old")
    rivals = [lambda: world.parse("a.md", b"New")]

    def replace_it(params, **_):
        if params["Key"].endswith("chunks.jsonl") and rivals:
            rivals.pop()()

    stack.results.client.meta.events.register("provide-client-params.s3.GetObject", replace_it)
    record, files = read_folder(stack, old)
    assert record.result.prefix != old.result.prefix
    assert all(b"New" in files[name].data for name in ("document.json", "document.md", "chunks.jsonl"))


@pytest.mark.parametrize(
    ("code", "advice"), [("ExpiredTokenException", "Sign in again"), ("AccessDeniedException", "denied to GetItem")]
)
def test_a_refusal_names_the_way_out(world, code, advice):
    with pytest.raises(StackError, match=advice), explaining_aws_errors(), world.refusing("GetItem", code, 400):
        world.record("a.md")
