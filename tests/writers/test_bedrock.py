import json

from hypothesis import given
from hypothesis import strategies as st

from docsluice import chunk
from docsluice.writers.bedrock import bedrock_files
from tests.documents import document_of, heading, paragraph


def files_for(title, source):
    document = document_of(heading(title, page=3), paragraph("Text.", page=3))
    [only] = chunk(document)
    files = bedrock_files(document.id, [only], source)
    assert files[f"{only.id}.txt"] == only.embed_text.encode()
    return files[f"{only.id}.txt.metadata.json"]


def test_metadata_holds_source_section_and_page():
    assert json.loads(files_for("Terms", "s3://inbox/a.pdf")) == {
        "metadataAttributes": {"source": "s3://inbox/a.pdf", "document_id": "made", "section": "Terms", "page": 3}
    }


@given(st.sampled_from(['"', "章", "a", "\x01"]), st.integers(1, 1024))
def test_metadata_stays_under_the_limit_whatever_the_key(character, length):
    metadata = files_for("章" * min(length, 250), "s3://inbox/" + character * length)
    assert len(metadata) < 1024
    assert json.loads(metadata)["metadataAttributes"]["document_id"] == "made"
