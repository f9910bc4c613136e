"""What boto3 raises, in words that name the way out."""

from collections.abc import Iterator
from contextlib import contextmanager

from botocore import exceptions

_DENIED = {"AccessDenied", "AccessDeniedException", "403"}
_BAD_CREDENTIALS = {
    *("ExpiredToken", "ExpiredTokenException", "InvalidAccessKeyId", "InvalidClientTokenId"),
    *("SignatureDoesNotMatch", "InvalidSignatureException", "UnrecognizedClientException"),
}


class StackError(Exception):
    """The stack could not be found or used."""


@contextmanager
def explaining_aws_errors() -> Iterator[None]:
    try:
        yield
    except (exceptions.BotoCoreError, exceptions.ClientError) as error:
        raise StackError(_explain(error)) from error


def _explain(error: Exception) -> str:
    match error:
        case exceptions.NoCredentialsError() | exceptions.PartialCredentialsError():
            return "No AWS credentials were found. Run `aws configure` or `aws sso login`, or set AWS_PROFILE."
        case exceptions.NoRegionError():
            return "No AWS Region is set. Give the stack's Region, or set AWS_REGION."
        case exceptions.TokenRetrievalError() | exceptions.SSOError():
            return "The AWS session has expired. Run `aws sso login`."
        case exceptions.ConnectionError() | exceptions.HTTPClientError():
            return "AWS could not be reached. Check the network and the Region's name."
        case exceptions.ClientError() if error.response["Error"]["Code"] in _BAD_CREDENTIALS:
            return "AWS did not accept the credentials: they have expired or are wrong. Sign in again."
        case exceptions.ClientError() if error.response["Error"]["Code"] in _DENIED:
            return f"Access was denied to {error.operation_name}. docs/api.md lists the rights that each command needs."
    return str(error)
