"""Takes S3 events from the queue, plain S3 notifications, and direct requests."""

# ruff: noqa: E402
import gc

# A cold start makes many objects and next to no garbage, so looking for it less often saves time.
gc.set_threshold(500_000)

from typing import TYPE_CHECKING, Any

from docsluice.aws.configuration import Configuration
from docsluice.aws.direct import answer
from docsluice.errors import ParseError

if TYPE_CHECKING:
    from aws_lambda_powertools.utilities.typing import LambdaContext

configuration = Configuration()


def handler(event: Any, context: "LambdaContext") -> object:
    match event:
        case {"Records": [{"eventSource": "aws:sqs"} | {"s3": _}, *_]} | {"source": "aws.s3"}:
            from docsluice.aws.router import route  # loads boto3, which a direct request can do without

            return route(event, context)
    try:
        return answer(event, configuration.settings)
    except ParseError as error:
        return {"error": error.to_dict()}
