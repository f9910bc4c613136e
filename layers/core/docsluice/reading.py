"""What a reader is given, and what it returns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from hashlib import sha256

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from docsluice.errors import Attempt
from docsluice.formats import Format
from docsluice.model import Asset, Block, Locator, Metadata, Page, ParseWarning, Source, WarningCode
from docsluice.settings import Settings


@dataclass(frozen=True)
class File:
    """A file whose size and format have been checked."""

    name: str
    data: bytes = field(repr=False)
    format: Format
    settings: Settings = field(repr=False)
    password: str | None = field(default=None, repr=False)
    claimed_format: Format | None = None

    @property
    def source(self) -> Source:
        return Source(name=self.name, format=self.format, sha256=sha256(self.data).hexdigest(), size=len(self.data))


class Reading(BaseModel):
    """What a reader found. It fills one in as it goes; as JSON, one can wait in S3 between steps."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64", defer_build=True)

    blocks: list[Block] = []
    metadata: Metadata = Metadata()
    pages: list[Page] = []
    assets: dict[str, Asset] = {}
    asset_bytes: dict[str, bytes] = Field({}, repr=False)
    warnings: list[ParseWarning] = []
    unread_pages: list[int] = []
    """Pages that need OCR."""
    attachments: dict[str, bytes] = Field({}, repr=False)
    """JSON files for the result folder, by name."""
    trace: dict[str, JsonValue] = {}
    reader: str = ""
    """Set by the route, like `declined`."""
    declined: tuple[Attempt, ...] = ()

    def add_asset(self, data: bytes, media_type: str) -> str:
        """Keep a picture, once however often it appears, and return its id."""
        asset_id = sha256(data).hexdigest()[:24]
        self.assets.setdefault(asset_id, Asset(id=asset_id, media_type=media_type, size=len(data)))
        self.asset_bytes.setdefault(asset_id, data)
        return asset_id

    def warn(self, code: WarningCode, message: str, locator: Locator | None = None) -> None:
        self.warnings.append(ParseWarning(code=code, message=message, locator=locator))


Reader = Callable[[File], Reading]
"""Raises a `ParseError`; one whose `declines` is true passes the file to the next reader."""
