"""What the layout decided and why, for `docsluice explain`. When nobody is explaining, a note costs one look-up."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from docsluice.geometry import Box
from docsluice.layout.frame import Frame
from docsluice.layout.page import Page


class OnPage(Protocol):
    """A draft, whose box is in shares of its page's width and height."""

    box: Box

    @property
    def page(self) -> int: ...


class Decision(NamedTuple):
    box: Box | None
    reason: str


class Seen(NamedTuple):
    """A word, a shape, a region or a draft, as a step left it."""

    kind: str
    box: Box
    text: str


@dataclass
class StepTrace:
    name: str
    summary: str
    decisions: list[Decision] = field(default_factory=list)
    regions: list[Seen] = field(default_factory=list)


@dataclass
class PageTrace:
    """The steps of one page. Boxes are in points, on the page turned upright."""

    page: Page
    frame: Frame
    marks: list[Seen]
    """The words, rulings, shapes and pictures that the page came with."""
    steps: list[StepTrace] = field(default_factory=list)
    image: bytes | None = None
    """A JPEG of the upright page, if its maker had one."""


@dataclass
class Trace:
    number: int
    pages: list[PageTrace] = field(default_factory=list)
    step: StepTrace | None = None
    """The step that is running, if it concerns the page."""


_TRACE: ContextVar[Trace | None] = ContextVar("trace", default=None)


@contextmanager
def tracing(number: int) -> Iterator[Trace]:
    """Record what this thread's layout does to the page with this number."""
    token = _TRACE.set(trace := Trace(number))
    try:
        yield trace
    finally:
        _TRACE.reset(token)


def current_trace() -> Trace | None:
    return _TRACE.get()


def note(where: Box | OnPage | None, reason: str, *values: object) -> None:
    """Record a decision about a box of the current page, about a draft, or about the whole page or document.

    `values` fill the reason's `%` fields as in `logging`, and only when somebody is explaining.
    """
    trace = _TRACE.get()
    if trace is None or trace.step is None:
        return
    if where is not None and not isinstance(where, tuple):
        if where.page != trace.number:
            return
        where = in_points(where.box, trace.pages[-1].page)
    trace.step.decisions.append(Decision(where, reason % values if values else reason))


def in_points(shares: Box, page: Page) -> Box:
    return Box(
        shares.left * page.width, shares.top * page.height, shares.right * page.width, shares.bottom * page.height
    )


@contextmanager
def traced_step(trace: Trace, step: object) -> Iterator[StepTrace]:
    """Collect the notes of one step, under its function's name and the first line of its docstring."""
    summary = (step.__doc__ or "").strip().partition("\n")[0]
    trace.step = StepTrace(getattr(step, "__name__", type(step).__name__), summary)
    trace.pages[-1].steps.append(trace.step)
    try:
        yield trace.step
    finally:
        trace.step = None
