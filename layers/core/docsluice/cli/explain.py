"""`docsluice explain`"""

from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from docsluice.cli import options
from docsluice.cli.console import ExitCode, may_replace, printable, stop
from docsluice.errors import ParseError

if TYPE_CHECKING:
    from docsluice.layout.trace import PageTrace
    from docsluice.reading import File

_DPI = 120


def explain(
    path: Annotated[Path, typer.Argument(metavar="FILE", exists=True, dir_okay=False, help="A PDF or a scan.")],
    page: Annotated[int, typer.Option(min=1, metavar="N", help="Counted from the file's first page.")] = 1,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE.html",
            dir_okay=False,
            help="Draw the steps over the page.  [default: print]",
        ),
    ] = None,
    password: options.Password = None,
) -> None:
    """Show a page after each layout step, with the reason for each decision. Nothing leaves this machine."""
    from docsluice.layout.explanation import HTML_START, explanation_html, explanation_text
    from docsluice.pipeline import open_path

    if output and not may_replace(output, HTML_START.encode()):
        stop(f"{output} is there already, and `docsluice explain` did not write it. Choose another -o.")
    settings = options.settings_from("local-first", "rapidocr", None, None)
    settings = settings.model_copy(update={"pages": None, "ocr_pictures": False})
    try:
        file = open_path(path, path.name, settings, password)
        trace = _traced(file, page)
        if output is None:
            typer.echo("\n".join(map(printable, explanation_text(file.name, trace).splitlines())))
            return
        trace.image = trace.image or _picture(file, trace)
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_bytes(explanation_html(file.name, trace).encode(errors="replace"))
    except ParseError as error:
        stop(error.message, ExitCode.USAGE if error.code == "invalid_request" else ExitCode.FAILED)
    except OSError as error:
        stop(f"Cannot write {output or 'the explanation'}: {error.strerror}.", ExitCode.FAILED)
    typer.echo(printable(str(output)))


def _traced(file: "File", number: int) -> "PageTrace":
    """Read the whole file, since headings and furniture depend on every page, but OCR this page alone."""
    from docsluice.formats import IMAGE_FORMATS, Format
    from docsluice.layout.trace import tracing
    from docsluice.routes import follow_route, route_for
    from docsluice.stages import OCR

    if file.format not in {Format.PDF, *IMAGE_FORMATS}:
        raise ParseError("invalid_request", f"Only PDFs and images are laid out, and this file is {file.format.name}.")
    with tracing(number) as trace:
        reading = follow_route(file, route_for(file.format, file.settings)[:1])
        if number in reading.unread_pages:
            OCR.run(file, reading.model_copy(update={"unread_pages": [number]}))
    if trace.pages:
        return trace.pages[-1]
    numbers = [page.number for page in reading.pages]
    if number > max(numbers, default=1):
        raise ParseError("invalid_request", f"There is no page {number}: the file has {max(numbers, default=1)}.")
    raise ParseError("empty", f"Page {number} is damaged or has no words, so there is no layout to explain.")


def _picture(file: "File", trace: "PageTrace") -> bytes | None:
    """Return a JPEG of a PDF's page, turned upright as the layout has it."""
    from docsluice.formats import Format
    from docsluice.readers.pdf.render import render_page

    if file.format is not Format.PDF:
        return None
    picture = render_page(file, trace.page.number, _DPI).rotate(-trace.frame.turn, expand=True)
    picture.save(jpeg := BytesIO(), "JPEG", quality=80)
    return jpeg.getvalue()
