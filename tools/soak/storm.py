"""Upload files while everything goes wrong, and wait until the stack has nothing left to do."""

import json
import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count, cycle

from docsluice.aws.agendas import OVERDUE_AFTER, partitions
from docsluice.aws.hints import Hint
from docsluice.aws.record import LEASE_SECONDS
from docsluice.inputs import SIDECAR_SUFFIX
from docsluice.metadata import sidecar_bytes
from tools.localstack.tools import wait_for
from tools.soak.files import KINDS, Kind, layouts_for

PREFIX = "soak/"

_USERS = 8
_PATIENCE_SECONDS = 30
_EVENTS_PER_DROP = 20
_FAULT_RATE = 0.1
_FILES_PER_KILL = 20
_TWISTS = ["overwrite", None, "delete", None, None, "delete and upload", None, None, "sidecar", None, None, None, None]
_NAMES = ["plain", "a b+c%20", "年假 规定"]

_events = count(1)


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
    dropped: int = 0
    """How many of its events never came."""
    unheard: bool = False
    """Whether its last event was one of those."""


def plan(files):
    """Return the stories. Every kind and every twist comes up, even in a short soak."""
    chance = random.Random(0)
    kinds = [*KINDS, *chance.choices(KINDS, [kind.share for kind in KINDS], k=files)][:files]
    chance.shuffle(kinds)
    return [
        Story(f"{PREFIX}{name} {number}.{kind.suffix}", kind, twist, kills=number % _FILES_PER_KILL == 5)
        for number, (kind, name, twist) in enumerate(zip(kinds, cycle(_NAMES), cycle(_TWISTS)))
    ]


def storm(stack, stories, on_progress=lambda done: None):
    stack.docmind.parse, stack.docmind.polls_needed = layouts_for, 3
    stack.docmind.fault_rate = stack.vision.fault_rate = _FAULT_RATE
    with _events_from_us(stack), ThreadPoolExecutor(_USERS) as users:
        for done, _ in enumerate(users.map(lambda numbered: _act(stack, *numbered), enumerate(stories)), 1):
            on_progress(done)
    stack.notes.cancel_kills()
    _drain(stack)
    stack.take_inventory()
    _drain(stack)

    # A run whose job failed, or that met accident after accident, has given up. One retry must mend it.
    stack.docmind.fault_rate = stack.vision.fault_rate = 0
    for story in stories:
        record = stack.record(story.key)
        if record and record.error and record.error.status >= 500:
            story.retried = True
            stack.queue.send([Hint(bucket=stack.inbox, key=story.key, retry=True)])
    _drain(stack)


@contextmanager
def _events_from_us(stack):
    """Turn the inbox's own events off, so that we can drop some."""
    configure = stack.client("s3").put_bucket_notification_configuration
    configure(Bucket=stack.inbox, NotificationConfiguration={})
    try:
        yield
    finally:
        configure(Bucket=stack.inbox, NotificationConfiguration={"EventBridgeConfiguration": {}})


def _act(stack, number, story):
    _upload(stack, story, f"first{number}x")
    if story.kills:
        stack.notes.order_kill()
    _wait_a_while(stack, story, lambda record: True)  # so that the router has no backlog to hide the twists in
    if story.twist:
        record = _wait_a_while(stack, story, lambda record: not record.run or record.run.place != "waiting")
        story.twisted_in_mid_run = bool(record and record.run)
        if story.twist == "sidecar":
            stack.put(story.key + SIDECAR_SUFFIX, sidecar_bytes({"number": number}))
            _tell(stack, story, "Object Created", SIDECAR_SUFFIX)
        if story.twist.startswith("delete"):
            story.word, story.acted_at = None, time.time()
            stack.delete(story.key)
            _tell(stack, story, "Object Deleted")
        if story.twist in ("overwrite", "delete and upload"):
            _upload(stack, story, f"second{number}x")
    elif story.kind.suffix == "docmind.docx" and number % 2:
        _fail_its_job(stack, story)
    if number % 3 == 0:
        _replay_events(stack, story)
    if number % 7 == 0:
        _wait_a_while(stack, story, lambda record: not record.run)
        _replay_events(stack, story)


def _upload(stack, story, word):
    data = story.kind.make(word)
    story.word, story.acted_at = word, time.time()
    stack.put(story.key, data)
    _tell(stack, story, "Object Created")


def _tell(stack, story, kind, suffix=""):
    """Send the event that S3 would, or drop it."""
    story.unheard = next(_events) % _EVENTS_PER_DROP == 0
    story.dropped += story.unheard
    if not story.unheard:
        _send_event(stack, kind, story.key + suffix)


def _send_event(stack, kind, key):
    detail = {"bucket": {"name": stack.inbox}, "object": {"key": key}}
    event = {"source": "aws.s3", "detail-type": kind, "detail": detail}
    stack.client("sqs").send_message(QueueUrl=stack.queue.url, MessageBody=json.dumps(event))


def _wait_a_while(stack, story, condition):
    """Return the record once the condition holds. A file whose worker was killed takes minutes, and is given up."""

    def record_if_so():
        return (record := stack.record(story.key)) and condition(record) and record

    with suppress(TimeoutError):
        return wait_for(record_if_so, story.key, 0 if story.unheard else _PATIENCE_SECONDS, pause=0.7)


def _fail_its_job(stack, story):
    record = _wait_a_while(stack, story, lambda record: record.provider_job or not record.run)
    for job in stack.docmind.jobs:
        if record and job.id == record.provider_job:
            job.state = "fail"


def _replay_events(stack, story):
    """Send both kinds of event. Whatever happened to the key, one is a repeat and the other is late or untrue."""
    for kind in () if story.unheard else ("Object Created", "Object Deleted"):
        _send_event(stack, kind, story.key)


def _drain(stack):
    """Whenever nothing is running, send the sweep that would come once the dead workers' claims had expired."""
    overdue = [partition for agenda in OVERDUE_AFTER for partition in partitions(agenda)]
    for _ in range(50):  # a sweep ends after 45 seconds, and a large soak leaves it thousands of chores
        stack.wait_until_idle(1_800)
        is_at_work = stack.ledger.holders() or stack.records.counts()["processing"]
        if not (is_at_work or any(stack.records.oldest(partition, 1) for partition in overdue)):
            return
        stack.sweep(seconds_ahead=2 * LEASE_SECONDS)
