"""`docsluice parse`"""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from docsluice.cli import options
from docsluice.cli.console import ExitCode, stop
from docsluice.inputs import Input, find_inputs

if TYPE_CHECKING:
    from docsluice.result import Result
    from docsluice.settings import Settings

Printed = Literal["markdown", "json", "chunks"]


def parse(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files and folders.", readable=False)],
    to: Annotated[Printed, typer.Option(help="What to print. A result folder holds all three.")] = "markdown",
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="DIR", file_okay=False, help="Write results to DIR/<relative path>/."),
    ] = None,
    password: options.Password = None,
    routing: options.Routing = None,
    ocr: options.Ocr = None,
    max_tokens: options.MaxTokens = None,
    overlap: options.Overlap = None,
    jobs: Annotated[int | None, typer.Option(min=1, help="Files at a time.  [default: all cores]")] = None,
    timeout: options.Timeout = None,
) -> None:
    """Parse files on this machine. Exits with 1 if any failed, or 3 if pages were left unread."""
    from docsluice.cli.batch import run_batch

    if output is None and (len(paths) > 1 or paths[0].is_dir()):
        stop("Several files need a place for their results: add -o DIR.")
    settings = options.settings_from(routing, ocr, max_tokens, overlap)
    inputs = find_inputs(paths, skip=output)
    if not inputs:
        stop("The folder holds no files.", ExitCode.FAILED)
    write = partial(_write, to=to, output=output, settings=settings)
    raise typer.Exit(run_batch(inputs, write, settings, password, jobs, timeout))


def _write(file: Input, result: "Result", to: Printed, output: Path | None, settings: "Settings") -> str:
    from docsluice.chunking import chunk
    from docsluice.cli.result_folder import write_result
    from docsluice.writers.folder import chunks_jsonl, document_json
    from docsluice.writers.markdown import to_markdown

    if output is None and to != "chunks":
        return to_markdown(result.document) if to == "markdown" else document_json(result.document)
    chunks = chunk(result.document, settings.chunk_max_tokens, settings.chunk_overlap)
    if output is None:
        return chunks_jsonl(chunks)
    write_result(output / file.name, result, chunks)
    return ""
