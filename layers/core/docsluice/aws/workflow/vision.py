"""ReadScans and DescribeFigures. Each answer is saved, so a retry pays only for what is missing."""

from pydantic import RootModel

from docsluice.aws.claim import Claim
from docsluice.aws.workflow.credentials import vision_settings
from docsluice.aws.workflow.shelves import Draft, paid_work, scratch
from docsluice.aws.workflow.state import State
from docsluice.describe.figures import describe_figures
from docsluice.ocr.scans import merge_scanned_pages, read_scanned_page
from docsluice.reading import Reading

Descriptions = RootModel[dict[str, str]]


def read_scans(claim: Claim, state: State) -> State:
    """One turn of the Map, which gives it one group of pages."""
    shelf = paid_work(claim, "vision")
    if missing := [number for number in state.scans[0] if shelf.find(f"page-{number}", Reading) is None]:
        file = claim.open_source(vision_settings(claim.stack))
        for number in missing:
            shelf.put(f"page-{number}", read_scanned_page(file, number))
    return state


def describe(claim: Claim, state: State) -> State:
    """Put the scanned pages in their places, then describe the figures."""
    shelf = paid_work(claim, "vision")
    draft = scratch(claim).take("draft", Draft)
    reading = draft.reading
    if reading.unread_pages and claim.stack.settings.ocr_engine:
        pages = {number: shelf.take(f"page-{number}", Reading) for number in reading.unread_pages}
        reading = merge_scanned_pages(reading, pages)
    known = shelf.find("descriptions", Descriptions) or Descriptions({})
    reading, descriptions = describe_figures(reading, vision_settings(claim.stack), known=known.root)
    shelf.put("descriptions", Descriptions(known.root | descriptions))
    # Under a new name, so that a retry of this step starts from the same draft.
    scratch(claim).put("described", Draft(source=draft.source, reading=reading))
    return state.then("Normalize")
