"""Sees to executions that have ended, dead letters, and once a minute the sweep and the inventory."""

from datetime import datetime
from time import monotonic
from typing import Any

from docsluice.aws.batches import process_hints
from docsluice.aws.inventory import take_inventory
from docsluice.aws.recovery import dead_lettered, execution_ended, sweep
from docsluice.aws.stack import Stack

SECONDS_A_MINUTE = 50
"""How long it works before it leaves the rest to the next minute's call."""

stack = Stack()


def handler(event: dict[str, Any], context: object) -> object:
    if "Records" in event:
        return process_hints(event, lambda hints: dead_lettered(stack, hints))
    if event["source"] == "aws.states":
        execution_ended(stack, event["detail"])
    else:
        now, deadline = datetime.fromisoformat(event["time"]).timestamp(), monotonic() + SECONDS_A_MINUTE
        sweep(stack, now)
        take_inventory(stack, now, deadline - monotonic())
    return {}
