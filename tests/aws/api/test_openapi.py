import json
import os
import re

import schemathesis

from docsluice.aws.api.routes import app
from tests.stack.openapi import OPERATIONS, openapi_document
from tests.support import ROOT
from tools.localstack.build import functions_of, load_template

PUBLISHED = ROOT / "docs" / "openapi.json"


def test_the_published_document_is_current_and_valid():
    if os.environ.get("REGENERATE"):
        PUBLISHED.write_text(json.dumps(openapi_document(), indent=2) + "\n")
    assert json.loads(PUBLISHED.read_bytes()) == openapi_document()
    schemathesis.openapi.from_path(PUBLISHED).validate()


def test_the_code_the_template_and_the_manual_have_the_same_routes():
    routes = (*app._static_routes, *app._dynamic_routes)
    assert {(route.method.lower(), route.openapi_path) for route in routes} == OPERATIONS.keys()
    events = functions_of(load_template(ROOT / "template.yaml"))["ApiFunction"]["Events"].values()
    assert {(event["Properties"]["Method"], event["Properties"]["Path"]) for event in events} == OPERATIONS.keys()
    listed = re.findall(r"^\| `([A-Z]+) (/\S+)`", (ROOT / "docs" / "api.md").read_text("utf-8"), re.MULTILINE)
    assert {(method.lower(), path) for method, path in listed} == OPERATIONS.keys()
