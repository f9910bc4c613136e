"""Does the tasks that need the local OCR models. It has no secret, and nothing leaves the account."""

from typing import Any

from docsluice.aws.stack import Stack
from docsluice.aws.workflow.stages import answering
from docsluice.aws.workflow.step import run_step

stack = Stack()


def handler(event: dict[str, Any], context: object) -> dict[str, Any]:
    return run_step(stack, event, {"LocalTasks": answering(lambda stack: stack.settings)})
