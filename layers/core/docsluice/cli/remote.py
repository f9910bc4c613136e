"""What the commands for a deployed stack share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from docsluice.cli.console import ExitCode, plain_endings, printable, progress_bar, say, stop

if TYPE_CHECKING:
    from docsluice.aws.client.deployment import Address, Deployment
    from docsluice.aws.client.documents import Listed
    from docsluice.aws.record import Record

DEFAULT_STACK = "docsluice"
_HINTS_A_STEP = 100

StackName = Annotated[str, typer.Option("--stack", "--stack-name", envvar="DOCSLUICE_STACK", help="The stack's name.")]
Region = Annotated[str | None, typer.Option(help="The stack's Region.  [default: your AWS settings']")]
Profile = Annotated[str | None, typer.Option(help="The AWS profile to use.")]
Names = Annotated[
    list[str] | None,
    typer.Argument(metavar="[NAME]...", help="Keys, folders of keys, s3:// addresses or document ids."),
]


@contextmanager
def connected(name: str, region: str | None, profile: str | None) -> Iterator["Deployment"]:
    """Find the stack. A fault before it is found counts as wrong settings, and one after as a failure."""
    from docsluice.aws.client.deployment import connect
    from docsluice.aws.client.errors import StackError, explaining_aws_errors

    code = ExitCode.USAGE
    try:
        with plain_endings(), explaining_aws_errors():
            stack = connect(name, region, profile)
            code = ExitCode.FAILED
            yield stack
    except StackError as error:
        stop(str(error), code)


def find_named(stack: "Deployment", names: list[str]) -> list["Listed"]:
    """Return each document once. Stops if a name stands for none."""
    from docsluice.aws.client.documents import named

    found: dict[Address, Listed] = {}
    for name in names:
        listed = named(stack, name.encode(errors="replace").decode())
        if not listed:
            stop(f"The stack has no document or folder named {name!r}.", ExitCode.FAILED)
        found |= {entry.address: entry for entry in listed}
    return list(found.values())


def queue_all(stack: "Deployment", files: list["Address"], retry: bool = False, backfill: bool = False) -> None:
    """Queue a hint for each file. Those of a backfill wait behind every fresh upload."""
    from docsluice.aws.client.parallel import in_parallel
    from docsluice.aws.hints import Hint

    def send(batch: list["Address"]) -> None:
        queue = stack.backfill_queue if backfill else stack.queue
        queue.send(Hint(bucket=bucket, key=key, retry=retry, backfill=backfill) for bucket, key in batch)

    batches = (files[start : start + _HINTS_A_STEP] for start in range(0, len(files), _HINTS_A_STEP))
    with progress_bar("Queueing", len(files)) as advance:
        for batch, _ in in_parallel(send, batches):
            advance(len(batch))
    say(f"{len(files):,} queued. Follow them with `docsluice status`.")


def print_row(*cells: str) -> None:
    """Print one line to standard output, with tabs between the cells."""
    print("\t".join(map(printable, cells)), flush=True)


def code_for(record: "Record") -> ExitCode:
    return {"failed": ExitCode.FAILED, "partial": ExitCode.PARTIAL}.get(record.status, ExitCode.OK)


def report(record: "Record") -> ExitCode:
    """Say what went wrong with a document, as `parse` would."""
    if record.error:
        return failed(record.source_key, record.error.message, record.error.code)
    if result := record.result:
        for warning in result.warnings:
            say(f"{record.source_key}: warning ({warning.code}): {warning.message}")
        if more := result.counts.warnings - len(result.warnings):
            say(f"{record.source_key}: {more} more warnings are in the document's JSON.")
    return code_for(record)


def failed(key: str, message: str, code: str | None = None) -> ExitCode:
    say(f"{key}: error{f' ({code})' if code else ''}: {message}")
    return ExitCode.FAILED
