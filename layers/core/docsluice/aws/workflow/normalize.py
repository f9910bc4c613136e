"""Normalize: from the draft to the published result."""

from docsluice.aws.claim import Claim
from docsluice.aws.publish import publish
from docsluice.aws.settle import settle
from docsluice.aws.workflow.shelves import Draft, scratch
from docsluice.aws.workflow.state import State
from docsluice.pipeline import assemble


def normalize(claim: Claim, state: State) -> State:
    draft = scratch(claim).find("described", Draft) or scratch(claim).take("draft", Draft)
    publish(claim, assemble(draft.reading, draft.source, state.document_id))
    settle(claim.stack, state.document_id)
    return state.then("Done")
