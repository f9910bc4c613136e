"""What docsluice returns and stores. Readers and writers meet only here."""

import mimetypes
from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel, ConfigDict, JsonValue

Kind = Literal[
    "heading", "paragraph", "list", "quote", "code", "formula", "table", "figure", "caption", "note", "header", "footer"
]
FURNITURE: frozenset[Kind] = frozenset({"header", "footer"})

WarningCode = Literal[
    "format_mismatch",  # the bytes are not what the name says
    "ambiguous_input",  # the file can be read in more than one way; the message says which was taken
    "damaged_part",  # one part could not be read; the rest was
    "salvaged",  # only plain text was recovered
    "content_skipped",  # an embedded object, ink, a video
    "hidden_skipped",  # a hidden sheet or slide
    "image_missing",  # a picture's bytes could not be had
    "formula_without_result",
    "number_format_unknown",
    "page_unread",
    "page_range",  # a setting kept pages from being read
    "text_lost",  # an audit found text that could not be put back
    "unknown_layout",  # a provider's block type that we do not know
    "provider_markdown",  # a provider gave Markdown but no layout
    "reply_cut_off",
    "figure_undescribed",
]

Box = tuple[float, float, float, float]
"""Left, top, right, bottom in the page's units, from its top left corner."""

# The standard table alone: the machine's own would make file names differ between machines.
_MEDIA_TYPES = mimetypes.MimeTypes()
_MEDIA_TYPES.add_type("image/webp", ".webp")
_MEDIA_TYPES.add_type("image/emf", ".emf")
_MEDIA_TYPES.add_type("image/wmf", ".wmf")


def enclosing_box(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


class Frozen(BaseModel):
    # Built on first use, so that a cold start pays only for the models it needs.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Span(Frozen):
    """A stretch of the decoded text: UTF-8 bytes from 0 with the end excluded, and lines from 1 with it included."""

    start: int
    end: int
    start_line: int
    end_line: int


class Locator(Frozen):
    """Where content stands in its source. Pages and slides count from 1."""

    page: int | None = None
    bbox: Box | None = None
    slide: int | None = None
    sheet: str | None = None
    cell_range: str | None = None
    span: Span | None = None


NOWHERE = Locator()


class Merge(Frozen):
    """A merged cell. Its text stands at `row` and `column` (from 0); the other cells it covers are empty."""

    row: int
    column: int
    rows: int = 1
    columns: int = 1


class Table(Frozen):
    """Rows of equal length. Cells are inline Markdown or, when `literal`, plain text exactly as typed.

    `cell_boxes`, `row_pages`, `row_numbers` (the sheet's own) and `row_spans` have one entry for each row.
    """

    rows: tuple[tuple[str, ...], ...]
    header_rows: int = 1
    merges: tuple[Merge, ...] = ()
    caption: str | None = None
    literal: bool = False
    cell_boxes: tuple[tuple[Box | None, ...], ...] | None = None
    row_pages: tuple[int, ...] | None = None
    row_numbers: tuple[int, ...] | None = None
    row_spans: tuple[Span, ...] | None = None


class Origin(Frozen):
    """The reader or engine that made a block, and its own name for the block's type."""

    reader: str
    type: str | None = None


class Block(Frozen):
    """One piece of content.

    `text` is inline Markdown, except that code is verbatim, a formula is bare LaTeX and a table is a pipe table.
    A list block is one item: `text` starts with its number if it has one, and `level` is its depth from 1.
    `level` is also a heading's or a quote's depth; on any other block, that of the list item which it stands in.
    A block that `continues` carries on the sentence of the one before, past the end of a PDF's page or column.
    """

    id: str = ""
    kind: Kind
    text: str = ""
    level: int | None = None
    continues: bool = False
    language: str | None = None
    section_path: tuple[str, ...] = ()
    locator: Locator = NOWHERE
    table: Table | None = None
    asset_id: str | None = None
    confidence: float | None = None
    origin: Origin | None = None


class Asset(Frozen):
    """A picture that text refers to as `asset://<id>`. Its bytes travel beside the document."""

    id: str
    media_type: str
    size: int

    @property
    def path(self) -> str:
        """Where the bytes are in a result folder."""
        return f"assets/{self.id}{_MEDIA_TYPES.guess_extension(self.media_type) or '.bin'}"


class Page(Frozen):
    """A page or slide, in the units of its boxes."""

    number: int
    width: float
    height: float


class ParseWarning(Frozen):
    """Something that was skipped, damaged or uncertain."""

    code: WarningCode
    message: str
    locator: Locator | None = None


class Source(Frozen):
    name: str
    format: str
    sha256: str
    size: int


class Parser(Frozen):
    """The reader that accepted the file, and the version of docsluice."""

    name: str
    version: str


class Metadata(Frozen):
    title: str | None = None
    front_matter: dict[str, JsonValue] | None = None


class Document(Frozen):
    """A parsed file: a flat list of blocks in reading order."""

    schema_version: Literal[1] = 1
    id: str
    source: Source
    parser: Parser
    metadata: Metadata = Metadata()
    pages: tuple[Page, ...] = ()
    blocks: tuple[Block, ...]
    assets: tuple[Asset, ...] = ()
    warnings: tuple[ParseWarning, ...] = ()
    unread_pages: tuple[int, ...] = ()


class Chunk(Frozen):
    """A piece to retrieve. Embed `embed_text`, show `text`, cite `locators`."""

    id: str
    text: str
    embed_text: str
    tokens: int
    section_path: tuple[str, ...]
    block_ids: tuple[str, ...]
    locators: tuple[Locator, ...]
    asset_ids: tuple[str, ...]
    parent_id: str
