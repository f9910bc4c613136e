import json
from base64 import b64decode, b64encode
from dataclasses import dataclass

import jsonschema
import pytest

from docsluice.aws.api import routes
from functions.api.app import handler
from tests.stack.openapi import openapi_document

OPENAPI = openapi_document()


@dataclass
class Reply:
    status: int
    headers: dict
    content: bytes

    @property
    def json(self):
        return json.loads(self.content)

    @property
    def problem(self):
        assert self.headers["Content-Type"] == "application/problem+json"
        assert self.json["status"] == self.status
        return self.status, self.json["code"]


@pytest.fixture
def api(world, monkeypatch):
    """Call the handler as API Gateway does, and hold each reply against the OpenAPI document."""

    def call(route, body=None, query=None, content_type=None, **parts):
        monkeypatch.setattr(routes, "stack", world.stack)
        method, resource = route.split()
        if isinstance(body, dict):
            body, content_type = json.dumps(body).encode(), content_type or "application/json"
        event = {
            "httpMethod": method,
            "resource": resource,
            "path": "/documents" + resource.format_map(parts),  # as behind a custom domain with this base path
            "pathParameters": parts or None,
            "queryStringParameters": query and {name: str(value) for name, value in query.items()},
            "headers": content_type and {"Content-Type": content_type},
            "body": b64encode(body).decode() if body else None,
            "isBase64Encoded": bool(body),
        }
        answer = handler(event, None)
        assert len(json.dumps(answer)) <= 6 * 1024 * 1024
        reply = Reply(
            answer["statusCode"],
            {name: values[0] for name, values in answer["multiValueHeaders"].items()},
            b64decode(answer["body"]) if answer["isBase64Encoded"] else answer["body"].encode(),
        )
        check_documented(OPENAPI["paths"][resource][method.lower()]["responses"], reply)
        return reply

    return call


def check_documented(responses, reply):
    documented = OPENAPI["components"]["responses"]["Problem"] if reply.status >= 400 else responses[str(reply.status)]
    media_type = reply.headers.get("Content-Type", "")
    if reply.content and media_type.endswith("json"):
        schema = {**documented["content"][media_type]["schema"], "components": OPENAPI["components"]}
        jsonschema.Draft202012Validator(schema).validate(reply.json)
