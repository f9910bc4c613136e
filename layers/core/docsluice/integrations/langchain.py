"""A LangChain loader. Needs the extra `langchain`."""

from collections.abc import Iterator

from langchain_core.document_loaders import BaseLoader
from langchain_core.documents import Document

from docsluice.integrations.loader import ChunkSource


class DocsluiceLoader(ChunkSource, BaseLoader):
    """Loads each chunk as a `Document` with the chunk's id. It needs no text splitter after it."""

    def lazy_load(self) -> Iterator[Document]:
        for found in self.chunks():
            yield Document(id=found.chunk.id, page_content=found.chunk.embed_text, metadata=found.metadata)
