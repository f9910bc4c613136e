"""`docsluice retry`"""

from typing import Annotated

import typer

from docsluice.cli import remote
from docsluice.cli.console import say, stop

_AT_ONCE = 100
"""More documents than this wait behind fresh uploads, as a backfill does."""


def retry(
    names: remote.Names = None,
    failed: Annotated[bool, typer.Option("--failed", help="Every failed document, or those among the named.")] = False,
    stack: remote.StackName = remote.DEFAULT_STACK,
    region: remote.Region = None,
    profile: remote.Profile = None,
) -> None:
    """Parse documents again. What a provider was already paid for is reused."""
    from docsluice.aws.client.documents import address_of

    if not (names or failed):
        stop("Name the documents to retry, or add --failed.")
    with remote.connected(stack, region, profile) as deployment:
        deployment.require_this_version()
        if names:
            statuses = ((file, record and record.status) for file, record in remote.find_named(deployment, names))
            files = [file for file, status in statuses if (status == "failed" if failed else status != "deleted")]
        else:
            files = [address_of(record) for record in deployment.records.with_status("failed")]
        if files:
            remote.queue_all(deployment, files, retry=True, backfill=len(files) > _AT_ONCE)
        else:
            say("There is nothing to retry.")
