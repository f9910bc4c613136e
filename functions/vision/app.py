"""Does the tasks that call the vision endpoint."""

from typing import Any

from docsluice.aws.stack import Stack
from docsluice.aws.workflow.credentials import vision_settings
from docsluice.aws.workflow.stages import answering
from docsluice.aws.workflow.step import run_step

stack = Stack()


def handler(event: dict[str, Any], context: object) -> dict[str, Any]:
    return run_step(stack, event, {"VisionTasks": answering(vision_settings)})
