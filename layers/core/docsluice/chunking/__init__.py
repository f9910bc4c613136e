"""Documents to chunks: sections are cut into pieces that fit, and the pieces are packed together again."""

from docsluice.chunking.chunker import chunk

__all__ = ["chunk"]
