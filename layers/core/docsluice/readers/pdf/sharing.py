"""The hook through which a program shows the progress of a long PDF, and shares its pages among processes."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple


class Sharing(NamedTuple):
    executor: Executor | None = None
    workers: int = 1
    progress: Callable[[int, int], object] = lambda done, total: None


SHARING: ContextVar[Sharing | None] = ContextVar("sharing", default=None)


@contextmanager
def shared_pages(
    executor: Executor | None = None,
    workers: int = 1,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> Iterator[None]:
    """Within this, long PDFs are read by the executor's `workers` processes. The result is the same either way.

    `progress` is called with how many pages of a PDF are done, and how many it has.
    """
    token = SHARING.set(Sharing(executor, workers, progress))
    try:
        yield
    finally:
        SHARING.reset(token)
