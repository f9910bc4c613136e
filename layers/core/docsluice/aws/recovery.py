"""Whatever goes wrong, no record stays `processing`. These overlap on purpose: each can fail too."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from botocore.exceptions import ClientError

from docsluice.aws.admission import admit_waiting
from docsluice.aws.claim import Claim, Superseded
from docsluice.aws.hints import Hint
from docsluice.aws.lifecycle import give_up, reconcile
from docsluice.aws.record import Failure, Record
from docsluice.aws.settle import settle
from docsluice.aws.stack import Stack
from docsluice.aws.telemetry import count, log_fault
from docsluice.aws.workflow.faults import failure_from
from docsluice.aws.workflow.state import State

_SWEEP_LIMIT = 200
_LONG_WAIT_SECONDS = 3_600
_ENDINGS = {"ABORTED": "Someone stopped the execution.", "TIMED_OUT": "The execution ran out of time."}


def record_failure(stack: Stack, event: Mapping[str, Any]) -> None:
    """The state machine's last step when another has failed."""
    state = State.model_validate(event["state"])
    failure = failure_from(event["fault"]["Error"], event["fault"].get("Cause", ""), state.next)
    with suppress(Superseded):
        Claim.resume(stack, state.document_id, state.run_id).fail(failure)
    settle(stack, state.document_id)


def execution_ended(stack: Stack, detail: Mapping[str, Any]) -> None:
    """Close the run if its execution did not, clear up after it, and give its place to the next file."""
    state = State.model_validate_json(detail["input"])
    with suppress(Superseded):
        claim = Claim.resume(stack, state.document_id, state.run_id)
        if detail["status"] == "SUCCEEDED":  # it found the source changed
            _take_over(stack, claim.record, claim.run.id)
        elif ending := _ENDINGS.get(detail["status"]):
            claim.fail(Failure.internal(ending, claim.run.stage))
        else:
            claim.fail(failure_from(detail.get("error") or "", detail.get("cause") or "", claim.run.stage))
    admit_waiting(stack)
    settle(stack, state.document_id)


def dead_lettered(stack: Stack, hints: Iterable[Hint]) -> None:
    """Try once more, away from the router. If that fails too, the record says why."""
    for hint in hints:
        try:
            reconcile(stack, hint)
        except ClientError as error:
            give_up(stack, hint, Failure.internal(f"Its event was dead-lettered: {log_fault(error)}.", "Router"))


def sweep(stack: Stack, now: float) -> None:
    """Take over expired claims, finish what crashes left undone, and fill free places."""
    admit_waiting(stack)
    if stack.records.due("waiting", 1, now - _LONG_WAIT_SECONDS):
        count("LongWaits")
    overdue = stack.records.due("running", _SWEEP_LIMIT, now) + stack.records.due("chores", _SWEEP_LIMIT, now)
    for document_id in overdue:
        try:
            _attend(stack, document_id, now)
        except ClientError as error:
            log_fault(error)
            count("SweepFaults")


def _attend(stack: Stack, document_id: str, now: float) -> None:
    record = stack.records.get(document_id)
    if record and record.run and record.run.place != "waiting" and record.run.expires_at <= now:
        count("ExpiredClaims")
        _take_over(stack, record, record.run.id)
    settle(stack, document_id, now)


def _take_over(stack: Stack, record: Record, run_id: str) -> None:
    hint = Hint(bucket=record.source_bucket, key=record.source_key)
    if stack.watches(hint.bucket, hint.key):
        reconcile(stack, hint, abandoned=run_id)
    else:
        give_up(stack, hint, Failure.internal("The stack no longer watches this key. Watch it again first.", "Router"))
