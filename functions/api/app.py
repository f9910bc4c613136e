"""The REST API, behind API Gateway."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from docsluice.aws.api.routes import respond
from docsluice.collector import collecting_seldom


def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    with collecting_seldom():
        return respond(event, context)
