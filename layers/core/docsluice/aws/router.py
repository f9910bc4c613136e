"""The router's way with S3 events, whether they come in a batch from the queue or by themselves."""

from collections.abc import Iterable
from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from docsluice.aws.batches import process_hints
from docsluice.aws.hints import Hint, hints_in
from docsluice.aws.lifecycle import reconcile
from docsluice.aws.stack import Stack

stack = Stack()


def route(event: dict[str, Any], context: LambdaContext) -> object:
    """Act on each hint in the event. For a batch, return the messages that should come back."""

    def act_on(hints: Iterable[Hint]) -> None:
        for hint in hints:
            reconcile(stack, hint, seconds_left=context.get_remaining_time_in_millis() / 1000)

    match event:
        case {"Records": [{"eventSource": "aws:sqs"}, *_]}:
            return process_hints(event, act_on)
    act_on(hints_in(event))
    return {}
