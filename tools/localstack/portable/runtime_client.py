"""The three calls to Lambda's runtime API for which awslambdaric has a native module on Linux alone."""

import os
from http.client import HTTPConnection


def _call(method, path, body=None):
    connection = HTTPConnection(os.environ["AWS_LAMBDA_RUNTIME_API"])
    connection.request(method, f"/2018-06-01/runtime/invocation/{path}", body)
    reply = connection.getresponse()
    return reply.read(), reply.headers


def initialize_client(user_agent):
    pass


def next():
    body, headers = _call("GET", "next")
    return body, {**headers, "Lambda-Runtime-Deadline-Ms": int(headers["Lambda-Runtime-Deadline-Ms"])}


def post_invocation_result(invoke_id, result, *_):
    _call("POST", f"{invoke_id}/response", result)


def post_error(invoke_id, error, *_):
    _call("POST", f"{invoke_id}/error", error.encode())
