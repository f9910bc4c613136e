"""Upload files while everything goes wrong, and wait until the stack has nothing left to do."""

import json
import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import cycle

from docsluice.aws.hints import Hint
from docsluice.aws.record import LEASE_SECONDS
from tools.localstack.tools import wait_for
from tools.soak.files import KINDS, Kind, layouts_for

PREFIX = "soak/"

_USERS = 6
_PATIENCE_SECONDS = 10
_FAULT_RATE = 0.1
_FILES_PER_KILL = 20
_TWISTS = ["overwrite", None, "delete", None, None, "delete and upload", None, None, None, None, None]
_NAMES = ["plain", "a b+c%20", "年假 规定"]


@dataclass
class Story:
    """What one user does to one key."""

    key: str
    kind: Kind
    twist: str | None
    kills: bool
    word: str | None = None
    """The word in the last upload, or None once the key is deleted."""
    acted_at: float = 0
    twisted_in_mid_run: bool = False
    retried: bool = False


def plan(count):
    """Every kind and every twist comes up, even in a short soak."""
    chance = random.Random(0)
    kinds = [*KINDS, *chance.choices(KINDS, [kind.share for kind in KINDS], k=count)][:count]
    chance.shuffle(kinds)
    return [
        Story(f"{PREFIX}{name} {number}.{kind.suffix}", kind, twist, kills=number % _FILES_PER_KILL == 5)
        for number, (kind, name, twist) in enumerate(zip(kinds, cycle(_NAMES), cycle(_TWISTS)))
    ]


def storm(stack, stories, on_progress=lambda done: None):
    stack.docmind.parse, stack.docmind.polls_needed = layouts_for, 3
    stack.docmind.fault_rate = stack.vision.fault_rate = _FAULT_RATE
    with ThreadPoolExecutor(_USERS) as users:
        for done, _ in enumerate(users.map(lambda numbered: _act(stack, *numbered), enumerate(stories)), 1):
            on_progress(done)
    stack.notes.cancel_kills()
    _drain(stack)

    # A run whose job failed, or that met accident after accident, has given up. One retry must mend it.
    stack.docmind.fault_rate = stack.vision.fault_rate = 0
    for story in stories:
        record = stack.record(story.key)
        if record and record.error and record.error.status >= 500:
            story.retried = True
            stack.queue.send([Hint(bucket=stack.inbox, key=story.key, retry=True)])
    _drain(stack)


def _act(stack, number, story):
    _upload(stack, story, f"first{number}x")
    if story.kills:
        stack.notes.order_kill()
    if story.twist:
        record = _wait_a_while(stack, story, lambda record: not record.run or record.run.place != "waiting")
        story.twisted_in_mid_run = bool(record and record.run)
        if story.twist != "overwrite":
            story.word, story.acted_at = None, time.time()
            stack.delete(story.key)
        if story.twist != "delete":
            _upload(stack, story, f"second{number}x")
    elif story.kind.suffix == "docmind.docx" and number % 2:
        _fail_its_job(stack, story)
    if number % 3 == 0:
        _replay_events(stack, story.key)
    _wait_a_while(stack, story, lambda record: not record.run)
    if number % 7 == 0:
        _replay_events(stack, story.key)


def _upload(stack, story, word):
    data = story.kind.make(word)
    story.word, story.acted_at = word, time.time()
    stack.put(story.key, data)


def _wait_a_while(stack, story, condition):
    """A file whose worker was killed takes minutes, and its user moves on to the next."""
    with suppress(TimeoutError):
        return wait_for(
            lambda: (record := stack.record(story.key)) and condition(record) and record, story.key, _PATIENCE_SECONDS
        )


def _fail_its_job(stack, story):
    if record := _wait_a_while(stack, story, lambda record: record.provider_job):
        next(job for job in stack.docmind.jobs if job.id == record.provider_job).state = "fail"


def _replay_events(stack, key):
    """Whatever happened to the key, one of these is a repeat and the other is late or untrue."""
    detail = {"bucket": {"name": stack.inbox}, "object": {"key": key}}
    for kind in ("Object Created", "Object Deleted"):
        event = {"source": "aws.s3", "detail-type": kind, "detail": detail}
        stack.client("sqs").send_message(QueueUrl=stack.queue.url, MessageBody=json.dumps(event))


def _drain(stack):
    """Whenever nothing is running, send the sweep that would come once the dead workers' claims had expired."""
    for _ in range(10):
        stack.wait_until_idle(1_800)
        if not any(stack.records.due(agenda, 1) for agenda in ("waiting", "running", "chores")):
            return
        later = datetime.now(UTC) + timedelta(seconds=2 * LEASE_SECONDS)
        stack.invoke("JanitorFunction", {"source": "aws.events", "time": later.isoformat()})
