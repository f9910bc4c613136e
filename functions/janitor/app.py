"""Sees to executions that have ended, dead letters, and the sweep once a minute."""

from datetime import datetime
from typing import Any

from docsluice.aws.batches import process_hints
from docsluice.aws.recovery import dead_lettered, execution_ended, sweep
from docsluice.aws.stack import Stack

stack = Stack()


def handler(event: dict[str, Any], context: object) -> object:
    if "Records" in event:
        return process_hints(event, lambda hints: dead_lettered(stack, hints))
    if event["source"] == "aws.states":
        execution_ended(stack, event["detail"])
    else:
        sweep(stack, datetime.fromisoformat(event["time"]).timestamp())
    return {}
