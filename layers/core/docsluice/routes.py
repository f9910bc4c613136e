"""Which readers try a file, and in what order."""

from collections.abc import Sequence
from dataclasses import dataclass
from pkgutil import resolve_name

from docsluice.errors import Attempt, ParseError
from docsluice.formats import IMAGE_FORMATS, LEGACY_FORMATS, TEXT_FORMATS, Format
from docsluice.model import FURNITURE
from docsluice.reading import File, Reader, Reading
from docsluice.settings import Settings


@dataclass(frozen=True)
class BuiltInReader:
    """A reader that loads its libraries only when a file reaches it."""

    name: str
    function: str

    def __call__(self, file: File) -> Reading:
        reader: Reader = resolve_name(f"docsluice.{self.function}")
        return reader(file)


TEXT = BuiltInReader("text", "readers.text:read_text")
MARKDOWN = BuiltInReader("markdown", "readers.markdown:read_markdown")
HTML = BuiltInReader("html", "readers.html:read_html")
DELIMITED = BuiltInReader("delimited", "readers.delimited:read_delimited")
WORD = BuiltInReader("word", "readers.word:read_word")
WORD_SALVAGE = BuiltInReader("word-salvage", "readers.word.salvage:salvage_word")
EXCEL = BuiltInReader("excel", "readers.excel:read_excel")
POWERPOINT = BuiltInReader("powerpoint", "readers.powerpoint:read_powerpoint")
PDF = BuiltInReader("pdf", "readers.pdf:read_pdf")
IMAGE = BuiltInReader("image", "readers.image:read_image")
DOCMIND = BuiltInReader("docmind", "providers.docmind:read_with_docmind")

LOCAL_FIRST: dict[Format, tuple[BuiltInReader, ...]] = {
    Format.TXT: (TEXT,),
    Format.MD: (MARKDOWN,),
    Format.HTML: (HTML,),
    Format.CSV: (DELIMITED,),
    Format.TSV: (DELIMITED,),
    Format.DOCX: (WORD, DOCMIND, WORD_SALVAGE),
    Format.XLSX: (EXCEL, DOCMIND),
    Format.XLSM: (EXCEL, DOCMIND),
    Format.PPTX: (POWERPOINT, DOCMIND),
    Format.PDF: (PDF, DOCMIND),
    **dict.fromkeys(IMAGE_FORMATS, (IMAGE, DOCMIND)),
    **dict.fromkeys(LEGACY_FORMATS, (DOCMIND,)),
}


def route_for(format: Format, settings: Settings) -> tuple[BuiltInReader, ...]:
    if settings.routing == "docmind" and format not in TEXT_FORMATS:
        return (DOCMIND,)
    route = tuple(reader for reader in LOCAL_FIRST[format] if reader is not DOCMIND or settings.has_docmind)
    if not route:
        raise ParseError(
            "legacy_format",
            f"The file is in the old binary {format.name} format. Save it as {format.name}X, or set up Document Mind.",
        )
    return route


def follow_route(file: File, route: Sequence[Reader], declined: tuple[Attempt, ...] = ()) -> Reading:
    """Return the reading of the first reader that does not decline. `declined` resumes a route part of the way."""
    for reader in route:
        name = reader.name if isinstance(reader, BuiltInReader) else getattr(reader, "__name__", "custom")
        try:
            reading = reader(file)
            _check_usable(reading, file.settings)
        except ParseError as error:
            if not error.declines:
                raise
            declined = (*declined, Attempt(name, error.code, error.message))
        else:
            reading.reader, reading.declined = name, declined
            return reading
    raise _out_of_readers(declined)


def _check_usable(reading: Reading, settings: Settings) -> None:
    if not reading.unread_pages:
        require_content(reading)
    elif settings.ocr_engine is None:
        unread = set(reading.unread_pages)
        has_text = any(block.kind != "figure" and block.locator.page not in unread for block in reading.blocks)
        if settings.has_docmind or not has_text:
            raise ParseError(
                "ocr_required",
                "The file holds scanned pages and no OCR is on. "
                "Set up a vision endpoint or Document Mind or, outside a stack, install the extra 'ocr'.",
            )


def require_content(reading: Reading) -> None:
    """An empty document is never a success."""
    if not any(block.table or block.text.strip() for block in reading.blocks if block.kind not in FURNITURE):
        reasons = " ".join(warning.message for warning in reading.warnings[:3])
        raise ParseError("empty", f"The file has no content to read. {reasons or 'Check that it is the right file.'}")


def _out_of_readers(declined: tuple[Attempt, ...]) -> ParseError:
    if not declined:
        return ParseError("invalid_request", "No reader was given. Pass at least one, or leave `readers` out.")
    first = declined[0]
    others = "".join(f" Then {attempt.reader}: {attempt.message}" for attempt in declined[1:])
    return ParseError(first.code, first.message + others, attempts=declined)
