"""From bytes to a document. The library runs these steps in a row; the stack runs them across functions."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from time import perf_counter

from pydantic import JsonValue

from docsluice import __version__
from docsluice.collector import collecting_seldom
from docsluice.errors import ParseError, too_large
from docsluice.formats import claimed_format, detect_format
from docsluice.ids import ContentIds, document_id
from docsluice.markup.tables import table_markdown
from docsluice.model import Block, Document, Locator, Origin, Parser, ParseWarning, Source
from docsluice.passes import PASSES, Pass
from docsluice.reading import File, Reader, Reading
from docsluice.result import Result
from docsluice.routes import follow_route, require_content, route_for
from docsluice.settings import Ocr, Routing, Settings, load_settings

_UNDECODED = re.compile("[\udc80-\udcff]+")


def parse(
    source: str | PathLike[str] | bytes,
    *,
    name: str | None = None,
    password: str | None = None,
    routing: Routing | None = None,
    ocr: Ocr | None = None,
    readers: Sequence[Reader] | None = None,
    passes: Sequence[Pass] = PASSES,
) -> Document:
    """Parse a path, or bytes with their `name`. Raises `ParseError`."""
    settings = load_settings(routing=routing, ocr=ocr)
    return convert(source, name=name, password=password, settings=settings, readers=readers, passes=passes).document


def convert(
    source: str | PathLike[str] | bytes,
    *,
    name: str | None = None,
    password: str | None = None,
    settings: Settings | None = None,
    readers: Sequence[Reader] | None = None,
    passes: Sequence[Pass] = PASSES,
) -> Result:
    """Like `parse`, but take any setting, and return the pictures' bytes and the trace as well."""
    settings = settings or load_settings()
    if isinstance(source, bytes | bytearray):
        data, name = bytes(source), name or "document"
    else:
        data, name = _read(Path(source), settings), name or Path(source).name
    # The user's own readers may know a kind of text that we do not, such as .json or .srt.
    mime_type = "text/plain" if readers and Path(name).suffix else None
    file = open_file(data, name, settings, mime_type=mime_type, password=password)
    return convert_file(file, document_id(file.name), readers, passes)


def open_path(path: Path, name: str, settings: Settings, password: str | None = None) -> File:
    return open_file(_read(path, settings), name, settings, password=password)


def _read(path: Path, settings: Settings) -> bytes:
    try:
        check_size(path.stat().st_size or 1, settings)  # a pipe has no size until it is read
        return path.read_bytes()
    except OSError as error:
        raise ParseError("invalid_request", f"Cannot read {path}: {error.strerror}.") from None


def open_file(
    data: bytes,
    name: str,
    settings: Settings,
    *,
    file_type: str | None = None,
    mime_type: str | None = None,
    password: str | None = None,
) -> File:
    """Check a file's size and find its format."""
    check_size(len(data), settings)
    name = _UNDECODED.sub(_decoded, name).encode(errors="replace").decode()
    claimed = claimed_format(name, file_type, mime_type)
    return File(name, data, detect_format(data, name, claimed, settings), settings, password, claimed)


def _decoded(undecoded: re.Match[str]) -> str:
    """A name on disk may be in any encoding, or in UTF-8 under a locale that is not. No two may come out the same."""
    return undecoded[0].encode(errors="surrogateescape").decode(errors="backslashreplace")


def check_size(size: int, settings: Settings) -> None:
    if size > settings.max_file_bytes:
        raise too_large("bytes", settings.max_file_bytes, "max_file_bytes")
    if size == 0:
        raise ParseError("empty", "The file has no bytes. Save or upload it again.")


@collecting_seldom()
def convert_file(
    file: File,
    document_id: str,
    readers: Sequence[Reader] | None = None,
    passes: Sequence[Pass] = PASSES,
    before_ocr: Callable[[Reading], None] = lambda reading: None,
) -> Result:
    reading = read_file(file, route_for(file.format, file.settings) if readers is None else readers)
    before_ocr(reading)
    return assemble(recognise(file, reading), file.source, document_id, passes)


def read_file(file: File, route: Sequence[Reader]) -> Reading:
    started = perf_counter()
    reading = follow_route(file, route)
    reading.trace["read_seconds"] = round(perf_counter() - started, 3)
    if file.claimed_format not in (None, file.format):
        reading.warn("format_mismatch", f"The file is named as another format but is {file.format.name}.")
    return reading


def recognise(file: File, reading: Reading) -> Reading:
    """Read the scanned pages and describe the figures. Their libraries load only for a file that has any."""
    if reading.unread_pages and file.settings.ocr_engine:
        from docsluice.recognition.scans import read_scans

        started = perf_counter()
        reading = read_scans(file, reading)
        reading.trace["ocr_seconds"] = round(perf_counter() - started, 3)
    if reading.assets and file.settings.describes_pictures:
        from docsluice.recognition.figures import describe_figures

        reading, _ = describe_figures(reading, file.settings)
    return reading


def assemble(reading: Reading, source: Source, document_id: str, passes: Sequence[Pass] = PASSES) -> Result:
    """Run the passes, give each block its id, and close the document."""
    require_content(reading)
    blocks = [block for block in reading.blocks if block.table or block.text.strip()]
    for step in passes:
        blocks = step(blocks)
    unread = [
        ParseWarning(code="page_unread", message=f"Page {page} needs OCR and was not read.", locator=Locator(page=page))
        for page in reading.unread_pages
    ]
    document = Document(
        id=document_id,
        source=source,
        parser=Parser(name=reading.reader, version=__version__),
        metadata=reading.metadata,
        pages=tuple(reading.pages),
        blocks=tuple(_finished(blocks, document_id, Origin(reader=reading.reader))),
        assets=tuple(reading.assets.values()),
        warnings=tuple(dict.fromkeys([*reading.warnings, *unread])),
        unread_pages=tuple(reading.unread_pages),
    )
    declined: list[JsonValue] = [asdict(attempt) for attempt in reading.declined]
    trace: dict[str, JsonValue] = {"reader": reading.reader, "declined": declined, **reading.trace}
    return Result(document, reading.asset_bytes, reading.attachments, trace)


def _finished(blocks: list[Block], document_id: str, origin: Origin) -> Iterable[Block]:
    ids = ContentIds(document_id, "block")
    for block in blocks:
        text = table_markdown(block.table) if block.table else block.text
        block_id = ids.next(block.section_path, text)
        yield block.model_copy(update={"id": block_id, "text": text, "origin": block.origin or origin})
