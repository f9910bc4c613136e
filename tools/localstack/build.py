"""`sam build`, and a copy of the build that the emulator can run without Docker."""

import fcntl
import json
import shlex
import shutil
import sys
from contextlib import contextmanager
from pathlib import Path

import yaml

from tools.localstack.tools import RUNTIME, SAM, TOOLS, run
from tools.paths import ROOT

WORKFLOW = ROOT / "functions" / "workflow.asl.yaml"
PORTABLE = Path(__file__).with_name("portable")

# ministack's own Python runtime names every exception alike, so Retry and Catch would never match,
# and it lets a handler import packages that are in no layer. AWS's runtime client does neither.
BOOTSTRAP = """#!/bin/sh
export PYTHONPATH={path} LOCAL_STACK_FUNCTION={function} LOCAL_STACK_NOTES={notes}
exec {python} -S -P -u {runtime} "$_HANDLER"
"""
TO_JSON = """
import json, sys
from samtranslator.yaml_helper import yaml_parse
json.dump(yaml_parse(open(sys.argv[1])), sys.stdout)
"""


def load_template(path):
    """Read a template, with the short forms such as !Ref written out."""
    return json.loads(run(TOOLS / "ministack" / "bin" / "python", "-c", TO_JSON, path))


def functions_of(template):
    resources = template["Resources"].items()
    return {name: entry["Properties"] for name, entry in resources if entry["Type"] == "AWS::Serverless::Function"}


@contextmanager
def one_build_at_a_time():
    """Wait for other builds. They share uv, the layers' libraries and SAM's own folder."""
    with (TOOLS / "build.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def sam_build(build, root=ROOT):
    """Build the real template, with the layers made for this machine and this Python."""
    with one_build_at_a_time():
        run(SAM, "build", "--template", root / "template.yaml", "--build-dir", build, LAYER_INTERPRETER=sys.executable)


def layer_of(function):
    return "OcrLayer" if function == "OcrFunction" else "CoreLayer"


def write_bootstrap(path, build, function, notes, portable=sys.platform != "linux"):
    folders = [build / function, build / layer_of(function) / "python", *([PORTABLE] if portable else []), RUNTIME]
    values = {
        "path": ":".join(map(str, folders)),
        "function": function,
        "notes": notes,
        "python": sys.executable,
        "runtime": Path(__file__).with_name("runtime.py"),
    }
    path.write_text(BOOTSTRAP.format_map({name: shlex.quote(str(value)) for name, value in values.items()}))
    path.chmod(0o755)


def local_copy(build, copy, notes, root=ROOT):
    """Return the copy's template. It differs from the build's only where the emulator needs it to."""
    template = load_template(build / "template.yaml")
    resources = template["Resources"]
    template["Globals"]["Function"]["Runtime"] = "provided.al2023"
    for name in functions_of(template):
        shutil.copytree(build / name, copy / name)
        write_bootstrap(copy / name / "bootstrap", build, name, notes)

    # A layer loads from the build folder, so zipping and uploading it would only take time.
    for layer in set(map(layer_of, functions_of(template))):
        (copy / layer).mkdir()
        shutil.copy(build / layer / "python" / "docsluice" / "py.typed", copy / layer)
    # The emulator reads a state machine only as JSON.
    (copy / "workflow.json").write_text(json.dumps(yaml.safe_load((root / WORKFLOW.relative_to(ROOT)).read_text())))
    resources["Workflow"]["Properties"]["DefinitionUri"] = "workflow.json"
    for resource in resources.values():
        # Nobody wants to wait twelve minutes for a message to come back. An early repeat does no harm.
        if resource["Type"] == "AWS::SQS::Queue":
            resource["Properties"]["VisibilityTimeout"] = 30
        # Every running function is a process on this machine. (The emulator would take the parameter as a string.)
        if resource["Type"] == "AWS::Lambda::EventSourceMapping":
            resource["Properties"]["ScalingConfig"]["MaximumConcurrency"] = 2
    # The emulator does not undo CloudFormation's escapes.
    api = resources["Api"]["Properties"]
    api["BinaryMediaTypes"] = [media_type.replace("~1", "/") for media_type in api["BinaryMediaTypes"]]

    path = copy / "template.json"
    path.write_text(json.dumps(template))
    return path
