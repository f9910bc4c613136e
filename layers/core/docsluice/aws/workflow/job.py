"""A Document Mind job as it is saved, so that no later run pays for it again."""

from pydantic import Field, JsonValue

from docsluice.aws.claim import Claim
from docsluice.aws.workflow.shelves import Shelf, paid_work
from docsluice.model import Frozen


class SavedJob(Frozen):
    id: str | None = None
    """None until a job is submitted, and again once it has failed or expired."""
    run_id: str | None = None
    batches: int | None = None
    """Set once the whole reply is saved."""
    trace: dict[str, JsonValue] = Field(default_factory=dict)


def job_shelf(claim: Claim) -> Shelf:
    return paid_work(claim, "docmind")


def load_job(claim: Claim) -> SavedJob:
    return job_shelf(claim).find("job", SavedJob) or SavedJob()


def save_job(claim: Claim, job: SavedJob) -> None:
    job_shelf(claim).put("job", job)
