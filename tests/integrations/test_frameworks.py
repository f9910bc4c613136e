"""With the real libraries, which only `make test-full` installs."""

import asyncio

import pytest

pytestmark = pytest.mark.slow

TEXT = "# Leave\n\nStaff get 25 days.\n\n# 报销\n\n差旅费在三十天内报销。\n"


@pytest.fixture
def handbook(tmp_path):
    path = tmp_path / "handbook.md"
    path.write_text(TEXT, "utf-8")
    return path


def test_langchain_embeds_only_what_an_edit_changed(handbook):
    from langchain_core.embeddings import DeterministicFakeEmbedding
    from langchain_core.indexing import InMemoryRecordManager, index
    from langchain_core.vectorstores import InMemoryVectorStore

    from docsluice.integrations.langchain import DocsluiceLoader

    store, manager = InMemoryVectorStore(DeterministicFakeEmbedding(size=16)), InMemoryRecordManager("test")
    loader = DocsluiceLoader(handbook)

    def sync():
        return index(loader, manager, store, cleanup="full", source_id_key="source", key_encoder="sha256")

    assert sync()["num_added"] == 2
    handbook.write_text(TEXT.replace("25", "30"), "utf-8")
    assert sync() == {"num_added": 1, "num_updated": 0, "num_skipped": 1, "num_deleted": 1}
    [hit] = store.similarity_search(loader.load()[1].page_content, k=1)
    assert (hit.metadata["source"], hit.metadata["section"]) == (handbook.as_posix(), "报销")
    assert asyncio.run(loader.aload()) == loader.load()


def test_llamaindex_embeds_each_chunk_as_it_is_under_its_id(handbook):
    from llama_index.core import MockEmbedding, VectorStoreIndex
    from llama_index.core.schema import MetadataMode

    from docsluice.integrations.llamaindex import DocsluiceReader

    reader = DocsluiceReader(handbook)
    nodes, chunks = reader.load_data(), [found.chunk for found in reader.chunks()]
    assert [node.get_content(MetadataMode.EMBED) for node in nodes] == [chunk.embed_text for chunk in chunks]
    assert "handbook.md" in nodes[0].get_content(MetadataMode.LLM)
    hits = VectorStoreIndex(nodes, embed_model=MockEmbedding(embed_dim=8)).as_retriever().retrieve("leave")
    assert {hit.node_id: hit.metadata["section"] for hit in hits} == {chunks[0].id: "Leave", chunks[1].id: "报销"}


def test_both_load_a_stacks_results(deployed, world):
    from docsluice.integrations.langchain import DocsluiceLoader
    from docsluice.integrations.llamaindex import DocsluiceReader

    world.parse("手册 a+b.md", TEXT.encode())
    documents = DocsluiceLoader.from_stack(deployed.name).load()
    nodes = DocsluiceReader.from_stack(deployed.name).load_data()
    assert [(d.id, d.page_content, d.metadata) for d in documents] == [(n.id_, n.text, n.metadata) for n in nodes]
    assert [d.metadata["source"] for d in documents] == [f"s3://{world.inbox}/手册 a+b.md"] * 2
