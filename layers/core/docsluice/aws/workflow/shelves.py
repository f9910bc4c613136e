"""Where steps leave things for each other, since states carry only pointers."""

from dataclasses import dataclass
from typing import TypeVar

from pydantic import BaseModel

from docsluice.aws.claim import Claim
from docsluice.aws.configuration import fingerprint
from docsluice.aws.record import Saved
from docsluice.aws.results import Results, work_prefix
from docsluice.aws.sources import SourceChanged
from docsluice.model import Frozen, Source
from docsluice.reading import Reading

Model = TypeVar("Model", bound=BaseModel)


class Draft(Frozen):
    """A document on its way from the reader to Normalize."""

    source: Source
    reading: Reading


@dataclass(frozen=True)
class Shelf:
    results: Results
    prefix: str

    def put(self, name: str, value: BaseModel) -> None:
        self.results.write(f"{self.prefix}{name}.json", value.model_dump_json().encode())

    def find(self, name: str, model: type[Model]) -> Model | None:
        data = self.results.read(f"{self.prefix}{name}.json")
        return None if data is None else model.model_validate_json(data)

    def take(self, name: str, model: type[Model]) -> Model:
        """Return what an earlier step left. It is cleared away only when the source has changed."""
        value = self.find(name, model)
        if value is None:
            raise SourceChanged
        return value


def scratch(claim: Claim) -> Shelf:
    """Lasts as long as the run."""
    return Shelf(claim.stack.results, work_prefix(claim.record.document_id, claim.run.id))


def paid_work(claim: Claim, provider: str) -> Shelf:
    """Lasts as long as the source's bytes, and passes from run to run. Other provider settings get another shelf."""
    assert claim.record.saved is not None
    folder = work_prefix(claim.record.document_id, claim.record.saved.folder)
    return Shelf(claim.stack.results, f"{folder}{provider}-{fingerprint(claim.stack.settings, provider)}/")


def inherit_paid_work(claim: Claim, sha256: str) -> None:
    fresh = Saved(folder=f"paid-{claim.run.id}", sha256=sha256)
    claim.change(lambda record: record.but(saved=record.saved_for(sha256) or fresh))
