"""Starts a function as Lambda would, with only its own code and the layer to import.

It also keeps the function on loopback, and notes each AWS call that it makes for the test of its rights.
"""

import json
import os
import runpy
import sys
from pathlib import Path

NOTES = Path(os.environ["LOCAL_STACK_NOTES"])
FUNCTION = os.environ["LOCAL_STACK_FUNCTION"]
NAMING_ARGUMENTS = ("Bucket", "Key", "TableName", "IndexName", "QueueUrl", "SecretId", "stateMachineArn")


def stay_on_loopback(event, arguments):
    if event in ("socket.connect", "socket.sendto"):
        host = arguments[1][0] if isinstance(arguments[1], tuple) else None
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    else:
        return
    if host not in (None, "127.0.0.1", "::1", "localhost"):
        raise PermissionError(f"The local stack may not reach {host}")


def note_call(params, model, **_):
    call = {name: value for name, value in params.items() if name in NAMING_ARGUMENTS and isinstance(value, str)}
    call["Keys"] = [entry["Key"] for entry in params.get("Delete", {}).get("Objects", ())]
    call |= {"function": FUNCTION, "service": model.service_model.service_name, "operation": model.name}
    with (NOTES / f"{os.getpid()}.calls").open("a") as calls:
        calls.write(json.dumps(call) + "\n")


if __name__ == "__main__":
    sys.addaudithook(stay_on_loopback)
    from botocore.handlers import BUILTIN_HANDLERS

    BUILTIN_HANDLERS.append(("provide-client-params", note_call))
    runpy.run_module("awslambdaric", run_name="__main__")
