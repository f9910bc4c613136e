"""What every step does around its own work."""

from collections.abc import Callable, Mapping
from typing import Any

from docsluice.aws.claim import Claim, Superseded
from docsluice.aws.record import Failure
from docsluice.aws.sources import SourceChanged
from docsluice.aws.stack import Stack
from docsluice.aws.telemetry import log_fault, logger
from docsluice.aws.workflow.faults import ProviderBusy, Refused, StepCrashed
from docsluice.aws.workflow.state import State, StateName
from docsluice.errors import ParseError

Step = Callable[[Claim, State], State]


def run_step(stack: Stack, event: Mapping[str, Any], steps: Mapping[StateName, Step]) -> dict[str, Any]:
    state = State.model_validate(event)
    with logger.append_context_keys(document_id=state.document_id, run_id=state.run_id, stage=state.next):
        try:
            claim = Claim.resume(stack, state.document_id, state.run_id)
            claim.renew(state.next)
            after = steps[state.next](claim, state)
        except (Superseded, SourceChanged):
            logger.info("The run is no longer wanted")
            after = state.then("Done")
        except ParseError as error:
            fault = ProviderBusy if error.retryable else Refused
            raise fault(Failure.of(error, state.next).model_dump_json()) from None
        except Exception as error:  # noqa: BLE001
            failure = Failure.internal(f"The step failed with {log_fault(error)}.", state.next)
            raise StepCrashed(failure.model_dump_json()) from None
    return after.model_dump(mode="json", exclude_none=True)
