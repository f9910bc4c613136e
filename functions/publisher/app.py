"""Ends a run, with a result or with a failure."""

from typing import Any

from docsluice.aws.recovery import record_failure
from docsluice.aws.stack import Stack
from docsluice.aws.workflow.stages import normalize
from docsluice.aws.workflow.step import run_step

stack = Stack()


def handler(event: dict[str, Any], context: object) -> dict[str, Any]:
    if "fault" in event:
        record_failure(stack, event)
        return event
    return run_step(stack, event, {"Normalize": normalize})
