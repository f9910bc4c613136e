"""`docsluice backfill`"""

from collections import Counter, defaultdict
from typing import TYPE_CHECKING, Annotated

import typer

from docsluice.cli import remote
from docsluice.cli.console import say

if TYPE_CHECKING:
    from docsluice.aws.client.deployment import Address, Deployment

_FILES_A_REPORT = 50_000


def backfill(
    prefix: Annotated[str, typer.Option(help="Only the keys that start with this.", show_default=False)] = "",
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
    stack: remote.StackName = remote.DEFAULT_STACK,
    region: remote.Region = None,
    profile: remote.Profile = None,
) -> None:
    """Parse the files that were there before the stack. First shows where the files would go, and asks."""
    with remote.connected(stack, region, profile) as deployment:
        deployment.require_this_version()
        files = _show_plan(deployment, prefix)
        if not files:
            say("There are no files to backfill.")
            return
        say("This goes by names and sizes. A file already parsed under today's settings is skipped, and costs nothing.")
        if not yes:
            typer.confirm("Send them?", abort=True, err=True)
        remote.queue_all(deployment, files, backfill=True)


def _show_plan(stack: "Deployment", prefix: str) -> list["Address"]:
    from docsluice.aws.client.destinations import destination

    files = []
    plan: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for file, size in stack.files(prefix):
        files.append(file)
        plan[file.bucket][destination(file.key, size, stack.settings)] += 1
        if len(files) % _FILES_A_REPORT == 0:
            say(f"{len(files):,} files listed so far")
    for bucket, places in plan.items():
        remote.print_row(f"Files in s3://{bucket}/{max(prefix, stack.watched[bucket], key=len)}: {places.total():,}")
        for place, number in places.most_common():
            remote.print_row(f"{number:>9,}  {place}")
    return files
