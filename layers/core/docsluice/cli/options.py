"""The options that `parse` and `view` share."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from docsluice.cli.console import stop
from docsluice.errors import ParseError
from docsluice.metadata import Custom, custom_metadata

if TYPE_CHECKING:
    from docsluice.settings import Settings

Password = Annotated[str | None, typer.Option(envvar="DOCSLUICE_PASSWORD", help="Opens encrypted PDFs.")]
Routing = Annotated[
    Literal["local-first", "docmind"] | None,
    typer.Option(help="docmind sends all but text formats to Alibaba Cloud.  [default: local-first]"),
]
Ocr = Annotated[
    Literal["auto", "off", "rapidocr", "vision"] | None, typer.Option(help="What reads scans.  [default: auto]")
]
Metadata = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME=VALUE", help="Your own field for every chunk. Give a name twice for a list."),
]
MaxTokens = Annotated[int | None, typer.Option(help="The most tokens in a chunk.  [default: 512]")]
Overlap = Annotated[int | None, typer.Option(help="Tokens repeated from the chunk before.  [default: 64]")]
Timeout = Annotated[float | None, typer.Option(min=1, help="Seconds for a file.  [default: 300, more if it is large]")]


def metadata_from(pairs: list[str] | None) -> Custom:
    """Return the fields of `--metadata`. Values are strings; a sidecar file can give numbers and booleans."""
    values: dict[str, list[str]] = {}
    for name, equals, value in (pair.partition("=") for pair in pairs or ()):
        if not equals:
            stop("--metadata takes NAME=VALUE, such as department=legal.")
        values.setdefault(name.strip(), []).append(value.strip())
    try:
        return custom_metadata({name: given if len(given) > 1 else given[0] for name, given in values.items()})
    except ParseError as error:
        stop(error.message)


def settings_from(routing: str | None, ocr: str | None, max_tokens: int | None, overlap: int | None) -> "Settings":
    """Options win over `DOCSLUICE_*` variables."""
    from docsluice.settings import load_settings

    try:
        return load_settings(routing=routing, ocr=ocr, chunk_max_tokens=max_tokens, chunk_overlap=overlap)
    except ParseError as error:
        stop(error.message)
