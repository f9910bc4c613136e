"""`docsluice retry`"""

from typing import Annotated

import typer

from docsluice.cli import remote
from docsluice.cli.console import say, stop


def retry(
    names: remote.Names = None,
    failed: Annotated[bool, typer.Option("--failed", help="Every failed document, or those among the named.")] = False,
    stack: remote.StackName = remote.DEFAULT_STACK,
    region: remote.Region = None,
    profile: remote.Profile = None,
) -> None:
    """Parse documents again. What a provider was already paid for is reused."""
    from docsluice.aws.hints import Hint

    if not (names or failed):
        stop("Name the documents to retry, or add --failed.")
    with remote.connected(stack, region, profile) as deployment:
        if names:
            records = [record for _, record in remote.find_named(deployment, names) if record]
        else:
            records = list(deployment.records.with_status("failed"))
        hints = [
            Hint(bucket=record.source_bucket, key=record.source_key, retry=True)
            for record in records
            if record.status == "failed" or not failed
        ]
        remote.queue_all(deployment, hints)
    say(f"{len(hints):,} queued. Follow them with `docsluice status`." if hints else "There is nothing to retry.")
