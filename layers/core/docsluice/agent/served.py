"""The folder that an agent is given. A document is looked up by name in the index, and never opened by its path."""

import os
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from docsluice.errors import ParseError
from docsluice.local.search import list_documents
from docsluice.model import Asset, Document
from docsluice.pipeline import open_path
from docsluice.reading import File
from docsluice.settings import Settings
from docsluice.writers.folder import DOCUMENT


@dataclass(frozen=True)
class Stored:
    document: Document
    folder: Path
    fields: dict[str, Any]


@dataclass(frozen=True)
class Served:
    results: Path
    sources: Path | None
    """Where the documents themselves are, if that is known."""
    settings: Settings
    password: str | None = None

    def find(self, name: str) -> Stored:
        """Return the document with this `source` or id."""
        for folder, fields in list_documents(self.results).items():
            if name in (fields["source"], fields["document_id"]):
                path = _inside(self.results, f"{folder}/{DOCUMENT}".lstrip("/"))
                return Stored(_loaded(path, path.stat().st_ctime_ns), path.parent, fields)
        raise ParseError("invalid_request", "There is no such document. Take its name from search or list_documents.")

    def source_file(self, stored: Stored) -> File:
        """Return the file that a result was made from. No other bytes are ever shown."""
        if self.sources is None:
            raise ParseError("invalid_request", "This folder holds results alone, so there is no page to show.")
        name = stored.folder.relative_to(os.path.realpath(self.results)).as_posix()
        file = open_path(_inside(self.sources, name), name, self.settings, self.password)
        if file.source.sha256 != stored.document.source.sha256:
            raise ParseError("invalid_request", "The file has changed since it was parsed. Search again in a moment.")
        return file

    def asset_bytes(self, stored: Stored, asset: Asset) -> bytes:
        return _inside(stored.folder, asset.path).read_bytes()


def _inside(top: Path, name: str) -> Path:
    path = Path(os.path.realpath(top / name))
    if not (path.is_relative_to(os.path.realpath(top)) and path.is_file()):
        raise ParseError("invalid_request", "The file is no longer in the folder.")
    return path


@lru_cache(maxsize=4)
def _loaded(path: Path, _changed: int) -> Document:
    return Document.model_validate_json(path.read_bytes())
