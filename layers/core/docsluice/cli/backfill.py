"""`docsluice backfill`"""

from collections import Counter
from typing import Annotated

import typer

from docsluice.cli import remote
from docsluice.cli.console import say


def backfill(
    prefix: Annotated[str, typer.Option(help="Only the keys that start with this.", show_default=False)] = "",
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
    stack: remote.StackName = remote.DEFAULT_STACK,
    region: remote.Region = None,
    profile: remote.Profile = None,
) -> None:
    """Parse what is already in the inbox and the watched bucket. First shows where the files would go, and asks."""
    from docsluice.aws.client.destinations import destination

    with remote.connected(stack, region, profile) as deployment:
        files = list(deployment.files(prefix))
        if not files:
            say("There are no files to backfill.")
            return
        for bucket, total in Counter(hint.bucket for hint, _ in files).items():
            remote.print_row(f"Files in s3://{bucket}/{max(prefix, deployment.watched[bucket], key=len)}: {total:,}")
            sized = ((hint.key, size) for hint, size in files if hint.bucket == bucket)
            for place, number in Counter(destination(*file, deployment.settings) for file in sized).most_common():
                remote.print_row(f"{number:>9,}  {place}")
        remote.print_row("A file that was already parsed under today's settings is skipped, and costs nothing.")
        if not yes:
            typer.confirm("Send them?", abort=True, err=True)
        remote.queue_all(deployment, [hint for hint, _ in files])
    say(f"{len(files):,} queued. Follow them with `docsluice status`.")
