"""Alibaba Cloud's Document Mind, as steps that keep no state, and as one reader that runs them in a row."""

from docsluice.providers.docmind.faults import JobLost
from docsluice.providers.docmind.job import check_deadline, poll, poll_delay, submit
from docsluice.providers.docmind.reader import read_docmind
from docsluice.providers.docmind.results import fetch_batch, fetch_markdown
from docsluice.providers.docmind.upload import prepare_upload
from docsluice.readers.docmind import needs_markdown

__all__ = [
    "JobLost",
    "check_deadline",
    "fetch_batch",
    "fetch_markdown",
    "needs_markdown",
    "poll",
    "poll_delay",
    "prepare_upload",
    "read_docmind",
    "submit",
]
