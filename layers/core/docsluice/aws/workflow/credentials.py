"""Settings with a provider's secret in them, for the one function that may read it."""

import json
import re

from aws_lambda_powertools.utilities import parameters

from docsluice.aws.stack import Stack
from docsluice.errors import ParseError
from docsluice.settings import Settings

_CACHE_SECONDS = 300


def docmind_settings(stack: Stack) -> Settings:
    secret = _read(stack.docmind_secret, "DocMindSecretArn", ("accessKeyId", "accessKeySecret"))
    return stack.settings_with(
        docmind_access_key_id=secret["accesskeyid"],
        docmind_access_key_secret=secret["accesskeysecret"],
        docmind_security_token=secret.get("securitytoken"),
    )


def vision_settings(stack: Stack) -> Settings:
    if not stack.vision_secret:
        return stack.settings
    return stack.settings_with(vision_api_key=_read(stack.vision_secret, "VisionSecretArn", ("apiKey",))["apikey"])


def _read(arn: str, parameter: str, required: tuple[str, ...]) -> dict[str, str]:
    """Return the secret's members by their letters alone, so that `access_key_id` serves as `accessKeyId`."""
    try:
        members = json.loads(parameters.get_secret(arn, max_age=_CACHE_SECONDS))
        secret = {re.sub("[^a-z]", "", name.lower()): value.strip() for name, value in members.items()}
    except parameters.GetParameterError:
        raise ParseError(
            "provider_unavailable", f"The secret in {parameter} cannot be read. Check its ARN and its key.", True
        ) from None
    except (ValueError, AttributeError):
        secret = {}
    if not all(secret.get(name.lower()) for name in required):
        raise ParseError(
            "provider_unavailable", f"The secret in {parameter} must be JSON with {' and '.join(required)}."
        )
    return secret
