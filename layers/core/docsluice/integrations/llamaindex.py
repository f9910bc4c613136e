"""A LlamaIndex reader. Needs the extra `llamaindex`."""

from collections.abc import Iterator

from llama_index.core.readers.base import BaseReader
from llama_index.core.schema import Document

from docsluice.integrations.loader import ChunkSource


class DocsluiceReader(ChunkSource, BaseReader):
    """Loads each chunk as a `Document` with the chunk's id. Index them as nodes: they need no splitting."""

    def lazy_load_data(self) -> Iterator[Document]:
        for found in self.chunks():
            metadata = found.metadata
            yield Document(
                id_=found.chunk.id,
                text=found.chunk.embed_text,
                metadata=metadata,
                # LlamaIndex embeds metadata unless told not to, which would break the token budget.
                excluded_embed_metadata_keys=list(metadata),
                excluded_llm_metadata_keys=[name for name in metadata if name not in ("source", "place")],
            )
