"""Faithful, citable blocks and chunks from documents."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.2.0"

if TYPE_CHECKING:
    from docsluice.chunking import chunk as chunk
    from docsluice.errors import ParseError as ParseError
    from docsluice.model import Block as Block
    from docsluice.model import Chunk as Chunk
    from docsluice.model import Document as Document
    from docsluice.passes import PASSES as PASSES
    from docsluice.pipeline import convert as convert
    from docsluice.pipeline import parse as parse
    from docsluice.reading import File as File
    from docsluice.reading import Reading as Reading
    from docsluice.settings import Settings as Settings
    from docsluice.writers.markdown import to_markdown as to_markdown

# Loaded on first use, so that `docsluice --help` waits for none of them.
_MODULES = {
    "Block": "model",
    "Chunk": "model",
    "Document": "model",
    "File": "reading",
    "PASSES": "passes",
    "ParseError": "errors",
    "Reading": "reading",
    "Settings": "settings",
    "chunk": "chunking",
    "convert": "pipeline",
    "parse": "pipeline",
    "to_markdown": "writers.markdown",
}
__all__ = list(_MODULES)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'docsluice' has no attribute {name!r}")
        return getattr(import_module(f"docsluice.{_MODULES[name]}"), name)
