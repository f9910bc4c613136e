"""A failure on its way through Step Functions, which keeps only an exception's class name and message."""

import json

from docsluice.aws.record import Failure


class Refused(Exception):
    """Trying again would not help. The message is a `Failure` as JSON, as in the other two."""


class ProviderBusy(Exception):
    """A provider's passing fault: retried for some minutes."""


class StepCrashed(Exception):
    """An exception that nobody expected: retried twice."""


_PLATFORM_ERRORS = {
    "Sandbox.Timedout": "The function ran out of time",
    "Runtime.OutOfMemory": "The function ran out of memory",
    "Lambda.Unknown": "The function ran out of time or memory, or crashed",
    "Runtime.ExitError": "The function crashed",
    "Lambda.TooManyRequestsException": "Lambda kept throttling the function",
}
_TOO_MUCH_WORK = {"Runtime.OutOfMemory", "Lambda.Unknown"}


def failure_from(error: str, cause: str, stage: str) -> Failure:
    """Read the `Error` and `Cause` of a failed state."""
    try:
        return Failure.model_validate_json(json.loads(cause)["errorMessage"])
    except (ValueError, KeyError, TypeError):
        advice = " Split the file, or raise the stack's WorkerMemory." if error in _TOO_MUCH_WORK else ""
        return Failure.internal(f"{_PLATFORM_ERRORS.get(error, 'The step failed')} ({error[:100]}).{advice}", stage)
