"""`docsluice view`"""

import webbrowser
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from docsluice.cli import options
from docsluice.cli.console import ExitCode, stop
from docsluice.inputs import Input

if TYPE_CHECKING:
    from docsluice.reading import File
    from docsluice.result import Result
    from docsluice.settings import Settings

# Smaller pictures for a long document keep its page at a size that browsers open.
_MANY_PAGES = 100
_DPI, _LOW_DPI = 120, 72
_LONGEST_SIDE = 2000


def view(
    path: Annotated[Path, typer.Argument(metavar="FILE", exists=True, dir_okay=False)],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="PAGE", dir_okay=False, help="[default: <file name>.html, here]"),
    ] = None,
    show: Annotated[bool, typer.Option("--open", help="Open the page in a browser.")] = False,
    password: options.Password = None,
    routing: options.Routing = None,
    ocr: options.Ocr = None,
    max_tokens: options.MaxTokens = None,
    overlap: options.Overlap = None,
    timeout: options.Timeout = None,
) -> None:
    """Write one HTML page that shows a file's blocks, their places, its chunks and its warnings."""
    from docsluice.cli.batch import run_batch

    if output is None:
        output = Path(f"{path.name}.html")
        if output.is_file() and " · docsluice</title>".encode() not in output.read_bytes():
            stop(f"{output} is there already, and is no page of ours. Choose a name with -o.")
    if output.exists() and output.samefile(path):
        stop("The page would replace the file itself. Choose another -o.")
    settings = options.settings_from(routing, ocr, max_tokens, overlap)
    write = partial(_write, output=output, settings=settings, password=password)
    code = run_batch([Input(path, path.name)], write, settings, password, timeout=timeout)
    if show and code is not ExitCode.FAILED:
        webbrowser.open(output.resolve().as_uri())
    raise typer.Exit(code)


def _write(source: Input, result: "Result", output: Path, settings: "Settings", password: str | None) -> str:
    from docsluice.chunking import chunk
    from docsluice.pipeline import open_path
    from docsluice.writers.viewer import viewer_html

    file = open_path(source.path, source.name, settings, password)
    chunks = chunk(result.document, settings.chunk_max_tokens, settings.chunk_overlap)
    pages = [page.number for page in result.document.pages]
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_bytes(viewer_html(result, chunks, _page_jpegs(file, pages)).encode())
    return f"{output}\n"


def _page_jpegs(file: "File", pages: list[int]) -> dict[int, bytes]:
    from docsluice.formats import IMAGE_FORMATS, Format
    from docsluice.readers.image import image_page
    from docsluice.readers.pdf.render import render_page

    jpegs = {}
    for number in pages if file.format in {Format.PDF, *IMAGE_FORMATS} else ():
        if file.format is Format.PDF:
            picture = render_page(file, number, _DPI if len(pages) <= _MANY_PAGES else _LOW_DPI)
        else:
            picture = image_page(file, number)[0]
        picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
        picture.convert("RGB").save(buffer := BytesIO(), "JPEG", quality=75)
        jpegs[number] = buffer.getvalue()
    return jpegs
