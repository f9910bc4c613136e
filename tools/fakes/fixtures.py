"""The fake providers as fixtures, with a clock that makes their callers' waits take no time."""

import pytest

from tools.fakes.docmind import FakeDocMind
from tools.fakes.vision import FakeVision


class Clock:
    def __init__(self):
        self.sleeps = []

    def sleep(self, seconds):
        self.sleeps.append(seconds)

    def monotonic(self):
        return sum(self.sleeps)


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr("docsluice.providers.retries.time", clock)
    monkeypatch.setattr("docsluice.providers.docmind.reader.time", clock)
    return clock


@pytest.fixture
def docmind(clock):
    with FakeDocMind() as fake:
        yield fake


@pytest.fixture
def vision(clock):
    with FakeVision() as fake:
        yield fake
