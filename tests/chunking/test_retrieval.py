import docsluice
from tools.benchmarks.score.retrieval import score


def test_default_chunks_retrieve_well(corpus):
    documents = [docsluice.parse(path) for path in sorted(corpus.glob("retrieval/*.md"))]
    texts = [chunk.embed_text for document in documents for chunk in docsluice.chunk(document)]
    assert score(corpus / "retrieval", texts) >= 0.900
