"""The sample events on the built router, under AWS's own Lambda runtime emulator, which comes with SAM CLI."""

import platform
import shutil
import sys
from contextlib import contextmanager

import pytest
import urllib3

from tests.support import ROOT
from tools.localstack.build import write_bootstrap
from tools.localstack.notes import Notes
from tools.localstack.tools import TOOLS, free_port, server

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the runtime emulator is a Linux program")

EVENTS = ROOT / "tests" / "events"
DIRECT = {
    "markdown": "# Leave\n\nEveryone has 25 days. 每人二十五天。\n",
    "html": "# Returns\n\nReturn unopened tea within 30 days.\n",
    "pdf": "We shipped 318 tonnes of tea.\n",
}
FROM_S3 = {"s3-notification": "team/staff handbook.md", "sqs": "team/handbook.md"}


@contextmanager
def router(stack, folder, variables, portable=False):
    """Yield a function that sends the router a sample event, and the notes of the AWS calls that it makes."""
    architecture = "arm64" if platform.machine() == "aarch64" else "x86_64"
    [packed] = TOOLS.glob(f"sam/lib/*/site-packages/samcli/local/rapid/aws-lambda-rie-{architecture}")
    program, notes, port = folder / "rie", Notes(folder / "notes"), free_port()
    shutil.copy(packed, program)
    program.chmod(0o755)
    write_bootstrap(folder / "bootstrap", stack.build, "RouterFunction", notes.folder, portable)

    def invoke(name):
        event = (EVENTS / f"{name}.json").read_text("utf-8").replace("example-bucket", "watched")
        url = f"http://127.0.0.1:{port}/2015-03-31/functions/function/invocations"
        return urllib3.request("POST", url, body=event.encode(), timeout=300, retries=False).json()

    # Without both addresses, it would listen on every interface.
    addresses = ["--runtime-interface-emulator-address", f"127.0.0.1:{port}"]
    addresses += ["--runtime-api-address", f"127.0.0.1:{free_port()}"]
    command = [program, *addresses, folder / "bootstrap", "app.handler"]
    with server(command, port, folder / "log", **variables, AWS_LAMBDA_FUNCTION_HANDLER="app.handler"):
        yield invoke, notes


def test_every_sample_event_is_tested():
    assert {path.stem for path in EVENTS.iterdir()} == {*DIRECT, *FROM_S3, "bad-base64"}


@pytest.mark.parametrize("portable", [False, True], ids=["native client", "client for macOS"])
def test_direct_requests_need_no_aws_resource(stack, tmp_path, portable):
    with router(stack, tmp_path, stack.emulator.environment, portable) as (invoke, notes):
        replies = {name: invoke(name) for name in DIRECT}
        refusal = invoke("bad-base64")

    assert {name: reply.get("markdown", reply) for name, reply in replies.items()} == DIRECT
    assert replies["markdown"]["markdownSyntax"]["nodes"]
    assert replies["pdf"]["chunks"][0]["locators"][0]["page"] == 1
    assert (refusal["error"]["code"], refusal["error"]["status"]) == ("invalid_request", 422)
    assert notes.calls() == []


def test_s3_events_end_in_a_record(stack, tmp_path):
    with router(stack, tmp_path, stack.emulator.environment | stack.variables("RouterFunction")) as (invoke, _):
        for name, key in FROM_S3.items():
            stack.put_quietly(key, b"# Handbook\n", "watched")

            assert invoke(name) in ({}, {"batchItemFailures": []})

            assert stack.result_files(stack.record(key, "watched"))["document.md"] == b"# Handbook\n"
