"""`docsluice upload`"""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from docsluice.cli import options, remote
from docsluice.cli.console import ExitCode, progress_bar, say, stop, tally, worst
from docsluice.errors import ParseError
from docsluice.inputs import Input, find_inputs
from docsluice.metadata import Custom

if TYPE_CHECKING:
    from docsluice.aws.client.deployment import Deployment
    from docsluice.aws.client.uploads import Sent


def upload(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files and folders.", readable=False)],
    wait: Annotated[bool, typer.Option("--wait", help="Wait for each file's outcome.")] = False,
    prefix: Annotated[str, typer.Option(help="The folder of the inbox to upload to.", show_default=False)] = "",
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace other bytes at the same key.")] = False,
    timeout: Annotated[float, typer.Option(min=1, help="Stop waiting if no file ends for this many seconds.")] = 7_500,
    metadata: options.Metadata = None,
    stack: remote.StackName = remote.DEFAULT_STACK,
    region: remote.Region = None,
    profile: remote.Profile = None,
) -> None:
    """Put files in a stack's inbox. Each goes under its relative path, and its document id is printed."""
    fields = options.metadata_from(metadata)
    folder = f"{prefix.strip('/')}/".removeprefix("/")
    inputs = [Input(path, folder + name) for path, name in find_inputs(paths)]
    if not inputs:
        stop("The folder holds no files.", ExitCode.FAILED)
    with remote.connected(stack, region, profile) as deployment:
        uploads = _send_all(deployment, inputs, overwrite, fields)
        codes = Counter({ExitCode.FAILED: len(inputs) - len(uploads)})
        if wait and uploads:
            say("Waiting for the stack. It goes on if you press Ctrl-C.")
            codes += _wait_for_all(deployment, uploads, timeout)
    say(tally(codes, "parsed") if wait else f"{len(uploads):,} uploaded, {codes[ExitCode.FAILED]:,} failed")
    raise typer.Exit(worst(codes))


def _send_all(stack: "Deployment", inputs: list[Input], overwrite: bool, fields: Custom) -> list["Sent"]:
    from docsluice.aws.client.parallel import in_parallel
    from docsluice.aws.client.uploads import send

    def try_to_send(file: Input) -> "Sent | ParseError":
        try:
            return send(stack, file.path, file.name, overwrite, fields)
        except ParseError as error:
            return error

    uploads = []
    with progress_bar("Uploading", len(inputs)) as advance:
        for file, sent in in_parallel(try_to_send, inputs):
            if isinstance(sent, ParseError):
                remote.failed(file.name, sent.message, sent.code)
            else:
                uploads.append(sent)
                remote.print_row(sent.document_id, sent.key)
            advance()
    return uploads


def _wait_for_all(stack: "Deployment", uploads: list["Sent"], timeout: float) -> Counter[ExitCode]:
    from docsluice.aws.client.uploads import wait_for

    codes: Counter[ExitCode] = Counter()
    with progress_bar("Parsing", len(uploads)) as advance:
        for sent, outcome in wait_for(stack, uploads, timeout):
            codes[remote.failed(sent.key, outcome) if isinstance(outcome, str) else remote.report(outcome)] += 1
            advance()
    return codes
