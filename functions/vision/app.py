"""Talks to the vision endpoint."""

from typing import Any

from docsluice.aws.stack import Stack
from docsluice.aws.workflow.step import run_step
from docsluice.aws.workflow.vision import describe, read_scans

stack = Stack()


def handler(event: dict[str, Any], context: object) -> dict[str, Any]:
    return run_step(stack, event, {"ReadScans": read_scans, "DescribeFigures": describe})
