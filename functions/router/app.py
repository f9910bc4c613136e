"""Takes S3 events from the queue, plain S3 notifications, and direct requests."""

from collections.abc import Iterable
from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from docsluice.aws.batches import process_hints
from docsluice.aws.direct import answer
from docsluice.aws.hints import Hint, hints_in
from docsluice.aws.lifecycle import reconcile
from docsluice.aws.stack import Stack
from docsluice.errors import ParseError

stack = Stack()


def handler(event: Any, context: LambdaContext) -> object:
    def act_on(hints: Iterable[Hint]) -> None:
        for hint in hints:
            reconcile(stack, hint, seconds_left=context.get_remaining_time_in_millis() / 1000)

    match event:
        case {"Records": [{"eventSource": "aws:sqs"}, *_]}:
            return process_hints(event, act_on)
        case {"Records": [{"s3": _}, *_]} | {"source": "aws.s3"}:
            act_on(hints_in(event))
            return {}
    try:
        return answer(event, stack.settings)
    except ParseError as error:
        return {"error": error.to_dict()}
