"""Many requests side by side."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from docsluice.aws.results import PARALLEL_REQUESTS

Item = TypeVar("Item")
Answer = TypeVar("Answer")


def in_parallel(work: Callable[[Item], Answer], items: Iterable[Item]) -> Iterator[tuple[Item, Answer]]:
    """Yield each item with its answer, in order. `Executor.map` would start all the items and hold all the answers."""
    started: deque[tuple[Item, Future[Answer]]] = deque()
    with ThreadPoolExecutor(PARALLEL_REQUESTS) as pool:
        for item in items:
            started.append((item, pool.submit(work, item)))
            if len(started) == PARALLEL_REQUESTS:
                first, future = started.popleft()
                yield first, future.result()
        yield from ((item, future.result()) for item, future in started)
