"""Hold what the stack ended with against what its users did."""

from collections import Counter, defaultdict
from statistics import quantiles

from tools.localstack.audit import audit
from tools.soak.storm import PREFIX


def faults(stack, stories):
    found = audit(stack.records, stack.results, stack.inbox, PREFIX, bedrock=True)
    for story in stories:
        if record := stack.record(story.key):
            found += (f"{fault}: {story.key}" for fault in _wrong_endings(stack, story, record))
    return found + list(_jobs_paid_twice(stack))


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
    """No two uploads have the same bytes. Only a death just before the id is saved excuses a second job."""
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


def _last_outcome(stack, record):
    return max(stack.subscriber.heard(record.document_id), key=lambda outcome: outcome["revision"], default=None)


def summary(stack, stories, seconds):
    records = [(story, record) for story in stories if (record := stack.record(story.key))]
    statuses = Counter(record.status for _, record in records)
    waits = [
        stack.subscriber.times[record.document_id, outcome["revision"]] - story.acted_at
        for story, record in records
        if story.word and (outcome := _last_outcome(stack, record))
    ]
    cuts = quantiles(waits, n=100, method="inclusive")
    jobs = stack.docmind.jobs
    twisted = [story for story in stories if story.twist]
    return "\n".join(
        [
            f"{len(stories):,} files in {seconds:.0f} s: {len(stories) / seconds:.1f} files a second",
            f"From upload to outcome: median {cuts[49]:.1f} s, 90% {cuts[89]:.1f} s, 99% {cuts[98]:.1f} s",
            f"Records: {', '.join(f'{count} {status}' for status, count in statuses.most_common())}",
            f"Overwritten or deleted: {len(twisted)}, {sum(story.twisted_in_mid_run for story in twisted)} in mid-run",
            f"Workers killed: {len(stack.notes.deaths())}",
            f"Document Mind jobs: {len(jobs)}, of which {sum(job.state == 'fail' for job in jobs)} failed",
            f"Failed through no fault of the file, and retried: {sum(story.retried for story in stories)}",
        ]
    )
