"""Start a built function in a new process, and see what that costs and loads."""

import json
import sys
from typing import NamedTuple

from tools.localstack.build import layer_of
from tools.localstack.tools import run

_PROBE = """
import json, sys, time, types
{load}
if event := json.loads(sys.argv[1]):
    app.handler(event, types.SimpleNamespace(get_remaining_time_in_millis=lambda: 120_000))
print(json.dumps([time.process_time(), list(sys.modules)]))
"""


class ColdStart(NamedTuple):
    cpu_seconds: float
    modules: list[str]


def cold_start(stack, function, event=None, load="import app"):
    """Return what a new process takes to load a function and, if one is given, to handle an event."""
    printed = run(
        *(sys.executable, "-S", "-P", "-c", _PROBE.format(load=load), json.dumps(event)),
        **stack.emulator.environment | stack.variables(function),
        PYTHONPATH=f"{stack.build / function}:{stack.build / layer_of(function) / 'python'}",
    )
    return ColdStart(*json.loads(printed.splitlines()[-1]))


def s3_event(bucket, key):
    """Return an upload's event, as it reaches the router from its queue."""
    body = {"source": "aws.s3", "detail": {"bucket": {"name": bucket}, "object": {"key": key}}}
    return {"Records": [{"eventSource": "aws:sqs", "messageId": "1", "body": json.dumps(body)}]}
