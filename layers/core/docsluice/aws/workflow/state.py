"""What passes between states: pointers and counts, far below the 256 KiB that Step Functions allows."""

from typing import Literal, Self

from docsluice.errors import Attempt
from docsluice.model import Frozen

StateName = Literal[
    "ReadLocal", "Submit", "Poll", "Fetch", "ReadLayouts", "ReadScans", "DescribeFigures", "Normalize", "Done"
]


class JobProgress(Frozen):
    """How far this run has followed a Document Mind job."""

    resumed: bool = False
    """An earlier run submitted the job."""
    since: float
    polls: int = 0
    last_status: str = "submitted"
    wait_seconds: int
    waited_seconds: int = 0
    offset: int = 0
    batches: int = 0
    timings: dict[str, float]


class State(Frozen):
    document_id: str
    run_id: str
    next: StateName
    job: JobProgress | None = None
    declined: Attempt | None = None
    """Why Document Mind would not read the file, so that the route can go on."""
    scans: tuple[tuple[int, ...], ...] = ()
    """The pages that need OCR, in groups: one for each turn of the Map."""
    scan_concurrency: int = 1

    def then(self, next: StateName, **changes: object) -> Self:
        return self.model_copy(update={"next": next, **changes})
