"""The cap on files in the state machine. The rest wait their turn in the table, for as long as it takes."""

import json
from contextlib import suppress
from time import time

from docsluice.aws.claim import Claim, Superseded
from docsluice.aws.record import LEASE_SECONDS, Record
from docsluice.aws.stack import Stack


def start_if_room(stack: Stack, document_id: str) -> None:
    if _room(stack):
        _start(stack, document_id)


def admit_waiting(stack: Stack) -> None:
    """Fill the free places with the files that have waited longest."""
    if room := _room(stack):
        for document_id in stack.records.due("waiting", room):
            _start(stack, document_id)


def _room(stack: Stack) -> int:
    return stack.max_running_files - len(stack.records.due("running", stack.max_running_files))


def _start(stack: Stack, document_id: str) -> None:
    record = stack.records.get(document_id)
    if record is None or record.run is None:
        return
    claim = Claim(stack, record, record.run)
    with suppress(Superseded, stack.workflows.exceptions.ExecutionAlreadyExists):
        claim.change(_admitted)
        stack.workflows.start_execution(
            stateMachineArn=stack.workflow_arn,
            name=f"{document_id}-{claim.run.id}",
            input=json.dumps({"document_id": document_id, "run_id": claim.run.id, "next": "ReadLocal"}),
        )


def _admitted(record: Record) -> Record:
    if record.run is None or record.run.place != "waiting":
        raise Superseded
    expires_at = int(time()) + LEASE_SECONDS
    return record.but(run=record.run.model_copy(update={"place": "workflow", "expires_at": expires_at}))
