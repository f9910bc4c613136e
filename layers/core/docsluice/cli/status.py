"""`docsluice status`"""

from collections import Counter
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from docsluice.cli import remote
from docsluice.cli.console import ExitCode, say, worst

if TYPE_CHECKING:
    from docsluice.aws.client.deployment import Deployment
    from docsluice.aws.record import Record

_LATEST = 10
_CAPS = {"local": "MaxRunningFiles", "ocr": "MaxOcrPages", "docmind": "MaxDocMindJobs", "vision": "MaxVisionRequests"}


def status(
    names: remote.Names = None,
    only: Annotated[
        Literal["processing", "succeeded", "partial", "failed", "deleted"] | None,
        typer.Option(help="List every document that has this status."),
    ] = None,
    stack: remote.StackName = remote.DEFAULT_STACK,
    region: remote.Region = None,
    profile: remote.Profile = None,
) -> None:
    """Count a stack's documents, or show some. Exits with 1 if a named one failed, or 3 if one is partial."""
    from docsluice.aws.client.documents import NO_RECORD

    codes: Counter[ExitCode] = Counter()
    with remote.connected(stack, region, profile) as deployment:
        if not names:
            deployment.require_this_version()
        if names:
            for file, record in remote.find_named(deployment, names):
                if record is None:
                    codes[remote.failed(file.key, NO_RECORD)] += 1
                elif only in (None, record.status):
                    codes[_show(record)] += 1
        elif only:
            for record in deployment.records.with_status(only):
                _show(record)
        else:
            _summarise(deployment)
    raise typer.Exit(worst(codes))


def _summarise(stack: "Deployment") -> None:
    counts = stack.records.counts()
    remote.print_row(", ".join(f"{counts[name]:,} {name}" for name in ("succeeded", "partial", "failed", "processing")))
    for name in ("failed", "partial", "processing"):
        for record in stack.records.page(name, _LATEST).records:
            _show(record)
        if counts[name] > _LATEST:
            say(f"Those are the latest. To list all, add --only {name}.")


def _show(record: "Record") -> ExitCode:
    remote.print_row(record.status, record.document_id, record.source_key, _detail(record))
    return remote.code_for(record)


def _detail(record: "Record") -> str:
    if record.error:
        return f"{record.error.code}: {record.error.message}"
    if run := record.run:
        return f"waiting its turn ({_CAPS[run.leg.pool]})" if run.place == "waiting" else f"at {run.stage}"
    if record.result is None:
        return ""
    counts = record.result.counts
    numbers = {"chunks": counts.chunks, "warnings": counts.warnings, "unread pages": counts.unread_pages}
    return ", ".join(f"{name}: {number:,}" for name, number in numbers.items() if number)
