"""Documents to chunks: sections are cut into pieces that fit, and the pieces are packed together again."""

from docsluice.chunking.chunker import chunk, chunks_with_starts
from docsluice.chunking.excerpts import Start

__all__ = ["Start", "chunk", "chunks_with_starts"]
