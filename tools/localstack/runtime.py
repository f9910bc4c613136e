"""Starts a function as Lambda would, with only its own code and the layer to import.

It also keeps the function on loopback, notes each AWS call that it makes for the test of its rights, and lets it
meet the accidents that a test has ordered in `Notes`.
"""

import json
import os
import runpy
import signal
import sys
import time
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

NOTES = Path(os.environ["LOCAL_STACK_NOTES"])
FUNCTION = os.environ["LOCAL_STACK_FUNCTION"]
NAMING_ARGUMENTS = (
    "Bucket",
    "Key",
    "TableName",
    "IndexName",
    "QueueUrl",
    "SecretId",
    "stateMachineArn",
    "executionArn",
)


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
    call["Tables"] = [*params.get("RequestItems", ())]
    call["Writes"] = [
        (kind, write["TableName"]) for item in params.get("TransactItems", ()) for kind, write in item.items()
    ]
    call["cpu_seconds"] = time.process_time()
    call |= {"function": FUNCTION, "service": model.service_model.service_name, "operation": model.name}
    with (NOTES / "calls" / str(os.getpid())).open("a") as calls:
        calls.write(json.dumps(call) + "\n")
    die_if_ordered(call)
    if model.name == "GetObject":
        choke_if_poisoned(call["Key"])


def die_if_ordered(call):
    for order in (NOTES / "kills").iterdir():
        with suppress(FileNotFoundError):  # another worker took it
            order.rename(NOTES / "deaths" / order.name).write_text(json.dumps(call))
            os.kill(os.getpid(), signal.SIGKILL)


def choke_if_poisoned(key):
    poison = NOTES / "poisons" / sha256(key.encode()).hexdigest()
    if poison.exists():
        import ctypes
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        # Both happen in C with the interpreter's lock held, where no Python code can step in.
        {"crash": lambda: ctypes.string_at(0), "hang": ctypes.PyDLL(None).pause}[poison.read_text()]()


if __name__ == "__main__":
    sys.addaudithook(stay_on_loopback)
    from botocore.handlers import BUILTIN_HANDLERS

    BUILTIN_HANDLERS.append(("provide-client-params", note_call))
    runpy.run_module("awslambdaric", run_name="__main__")
