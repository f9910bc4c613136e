"""Jobs run in other processes, so that one that crashes or hangs in native code fails alone."""

import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from multiprocessing import Pipe, Process
from multiprocessing.connection import Connection, wait
from time import monotonic
from typing import Any, Generic, TypeVar

Job = TypeVar("Job")
Answer = TypeVar("Answer")

_LONGEST_WAIT = 3600  # the system refuses to wait for weeks

AskForTime = Callable[[float], None]
"""Lets a job move its own deadline by so many seconds."""


@dataclass(frozen=True)
class _MoreTime:
    seconds: float


@dataclass(frozen=True)
class Lost:
    """No answer came."""

    timed_out: bool


class _Worker(Generic[Job]):
    job: Job
    deadline: float

    def __init__(self, work: Callable[[Job, AskForTime], object]) -> None:
        self.connection, theirs = Pipe()
        self.process = Process(target=_serve, args=(work, theirs, self.connection), daemon=True)
        self.process.start()
        theirs.close()

    def receive(self) -> Any:
        try:
            return self.connection.recv() if self.connection.poll() else Lost(timed_out=True)
        except (EOFError, OSError):
            return Lost(timed_out=False)

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.connection.close()


def run_isolated(
    work: Callable[[Job, AskForTime], Answer], jobs: Iterable[Job], workers: int, seconds_for: Callable[[Job], float]
) -> Iterator[tuple[Job, Answer | Lost]]:
    """Yield each job with its answer as it ends. The standard pools cannot tell which job killed a worker."""
    waiting = deque(jobs)
    idle: list[_Worker[Job]] = []
    busy: list[_Worker[Job]] = []
    try:
        while waiting or busy:
            while waiting and len(busy) < workers:
                worker = idle.pop() if idle else _Worker(work)
                busy.append(worker)
                worker.job = waiting.popleft()
                worker.deadline = monotonic() + seconds_for(worker.job)
                worker.connection.send(worker.job)
            soonest = min(worker.deadline for worker in busy)
            wait([worker.connection for worker in busy], timeout=min(max(0, soonest - monotonic()), _LONGEST_WAIT))
            for worker in [worker for worker in busy if worker.connection.poll() or worker.deadline <= monotonic()]:
                answer = worker.receive()
                if isinstance(answer, _MoreTime):
                    worker.deadline += answer.seconds
                    continue
                busy.remove(worker)
                if isinstance(answer, Lost):
                    worker.stop()
                else:
                    idle.append(worker)
                yield worker.job, answer
    finally:
        for worker in idle + busy:
            worker.stop()


def _serve(work: Callable[[Job, AskForTime], object], connection: Connection, parents_end: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent stops its workers
    parents_end.close()
    while True:
        try:
            job = connection.recv()
        except EOFError:
            return
        connection.send(work(job, lambda seconds: connection.send(_MoreTime(seconds))))
