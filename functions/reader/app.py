"""Runs the readers and merges. It opens files that anyone may have made, so it has no secret and cannot publish."""

from typing import Any

from docsluice.aws.stack import Stack
from docsluice.aws.workflow.read import read
from docsluice.aws.workflow.stages import merge
from docsluice.aws.workflow.step import run_step

stack = Stack()


def handler(event: dict[str, Any], context: object) -> dict[str, Any]:
    return run_step(stack, event, {"ReadLocal": read, "ReadLayouts": read, "Merge": merge})
