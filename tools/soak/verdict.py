"""Hold what the stack ended with against what its users did."""

import json
from collections import Counter, defaultdict
from hashlib import sha256
from itertools import accumulate
from statistics import quantiles

from docsluice.ids import document_id
from tools.localstack.audit import audit
from tools.soak.storm import PREFIX

# The cap that an execution counts against, by its first step.
CAPS = {
    "ReadLocal": "MaxRunningFiles",
    "LocalTasks": "MaxOcrPages",
    "Submit": "MaxDocMindJobs",
    "VisionTasks": "MaxVisionRequests",
}


def faults(stack, stories):
    """Return a line for each thing that is lost, stuck, stale, orphaned, paid for twice or past its cap."""
    found = audit(stack.records, stack.results, stack.inbox, PREFIX, bedrock=True)
    for story, record in _with_records(stack, stories):
        found += (f"{fault}: {story.key}" for fault in _wrong_endings(stack, story, record))
    found += (f"stuck: the slot {slot}" for slot in stack.ledger.holders())
    found += (
        f"passed: {cap} is {stack.deployed[cap]}, and there were {peak}"
        for cap, peak in peaks(stack).items()
        if peak > int(stack.deployed[cap]) + 1
    )
    return [*found, *_jobs_paid_twice(stack), *_pictures_paid_twice(stack)]


def peaks(stack):
    """Return the most that each cap has had at once, as Step Functions and the vision endpoint saw it."""
    changes = {cap: [] for cap in CAPS.values()}
    for listed in stack.executions():
        execution = stack.client("stepfunctions").describe_execution(executionArn=listed["executionArn"])
        state = json.loads(execution["input"])
        changes[CAPS[state["next"]]].append((execution["startDate"], len(state["slots"])))
        if "stopDate" in execution:
            changes[CAPS[state["next"]]].append((execution["stopDate"], -len(state["slots"])))
    found = {cap: max(accumulate(step for _, step in sorted(steps)), default=0) for cap, steps in changes.items()}
    return found | {"MaxVisionRequests": max(found["MaxVisionRequests"], stack.vision.peak_concurrency)}


def _with_records(stack, stories):
    """Return each story that has a record, with that record, once every outcome has been heard."""
    stack.subscriber.listen()
    found = stack.records.get_many(document_id(story.key, stack.inbox) for story in stories)
    by_key = {record.source_key: record for record in found.values()}
    return [(story, by_key[story.key]) for story in stories if story.key in by_key]


def _wrong_endings(stack, story, record):
    expected = "deleted" if story.word is None else story.kind.error or "succeeded"
    if expected != (record.error.code if record.error else record.status):
        yield f"not {expected} but {record.status} ({record.error})"
    elif expected == "succeeded" and story.kind.shows_word:
        markdown = stack.results.read(f"{record.result.prefix}document.md") or b""
        if story.word.encode() not in markdown:
            yield "stale (the words are another upload's)"
    last = _last_outcome(stack, record) or {}
    if (last.get("status"), last.get("result_prefix")) != (record.status, record.result and record.result.prefix):
        yield "not announced"


def _jobs_paid_twice(stack):
    """Yield each second job for the same bytes. Only a death just before the first one's id is saved excuses it."""
    deaths = stack.notes.deaths()
    excuses = sum(call["operation"] == "PutObject" and call["Key"].endswith("/job.json") for call in deaths)
    jobs = defaultdict(list)
    for job in stack.docmind.jobs:
        if job.state != "fail":  # a job that failed is meant to be submitted again
            jobs[job.data].append(job)
    for *earlier, _ in jobs.values():
        for job in earlier:
            excuses -= 1
            if job.polls or excuses < 0:
                yield f"submitted again: {job.data}"


def _pictures_paid_twice(stack):
    """Yield a line if pictures were sent again more often than workers died with an answer in hand."""
    deaths = stack.notes.deaths()
    excuses = sum(call["operation"] == "PutObject" and call["function"] == "VisionFunction" for call in deaths)
    sent = Counter((request.task, sha256(request.picture.tobytes()).digest()) for request in stack.vision.requests)
    if (again := sent.total() - len(sent)) > excuses:
        yield f"submitted again: {again - excuses} pictures"


def _last_outcome(stack, record):
    outcomes = stack.subscriber.heard_before(record.document_id)
    return max(outcomes, key=lambda outcome: outcome["revision"], default=None)


def summary(stack, stories, seconds):
    records = _with_records(stack, stories)
    statuses = Counter(record.status for _, record in records)
    waits = [
        stack.subscriber.times[record.document_id, outcome["revision"]] - story.acted_at
        for story, record in records
        if story.word and not story.dropped and (outcome := _last_outcome(stack, record))
    ]
    at_once = ", ".join(f"{cap} {peak} of {stack.deployed[cap]}" for cap, peak in peaks(stack).items())
    cuts = quantiles(waits, n=100, method="inclusive")
    jobs = stack.docmind.jobs
    twisted = [story for story in stories if story.twist]
    return "\n".join(
        [
            f"{len(stories):,} files in {seconds:.0f} s: {len(stories) / seconds:.1f} files a second",
            f"From upload to outcome: median {cuts[49]:.1f} s, 90% {cuts[89]:.1f} s, 99% {cuts[98]:.1f} s",
            f"Records: {', '.join(f'{count} {status}' for status, count in statuses.most_common())}",
            f"Changed or deleted: {len(twisted)}, {sum(story.twisted_in_mid_run for story in twisted)} in mid-run",
            f"Events dropped: {sum(story.dropped for story in stories)}",
            f"The most at once: {at_once}",
            f"Workers killed: {len(stack.notes.deaths())}",
            f"Document Mind jobs: {len(jobs)}, of which {sum(job.state == 'fail' for job in jobs)} failed",
            f"Failed through no fault of the file, and retried: {sum(story.retried for story in stories)}",
        ]
    )
