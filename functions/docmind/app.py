"""Talks to Document Mind."""

from typing import Any

from docsluice.aws.stack import Stack
from docsluice.aws.workflow.docmind import fetch, poll, submit
from docsluice.aws.workflow.step import run_step

stack = Stack()


def handler(event: dict[str, Any], context: object) -> dict[str, Any]:
    return run_step(stack, event, {"Submit": submit, "Poll": poll, "Fetch": fetch})
