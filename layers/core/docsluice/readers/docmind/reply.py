"""What is kept of Document Mind's answers. None of it holds a signed link, and all of it can be saved as JSON."""

from typing import Any

from pydantic import ConfigDict, Field

from docsluice.model import Frozen, Page


class Status(Frozen):
    job_id: str
    state: str
    layout_count: int = 0
    pages: tuple[Page, ...] = ()
    """In pixels, like the layouts' boxes."""
    page_range: str | None = None

    @property
    def done(self) -> bool:
        return self.state == "success"


class Batch(Frozen):
    """Some of a job's layouts, or else all its Markdown, with the figures that they link to."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    layouts: list[dict[str, Any]] = Field(default_factory=list, repr=False)
    markdown: str | None = Field(default=None, repr=False)
    figures: dict[str, bytes] = Field(default_factory=dict, repr=False)
    """By link."""
    next_offset: int | None = None


class Reply(Frozen):
    """A whole job, as a result folder keeps it."""

    status: Status
    layouts: list[dict[str, Any]] = Field(repr=False)
    markdown: str | None = Field(default=None, repr=False)
    figures: dict[str, str]
    """Asset ids by link."""
