import json

from hypothesis import given
from hypothesis import strategies as st

from docsluice import chunk
from docsluice.model import Metadata
from docsluice.writers.bedrock import bedrock_files
from tests.documents import document_of, heading, paragraph


def files_for(title, source):
    document = document_of(heading(title, page=3), paragraph("Text.", page=3))
    [only] = chunk(document)
    files = bedrock_files(document.id, [only], source)
    assert files[f"{only.id}.txt"] == only.embed_text.encode()
    return files[f"{only.id}.txt.metadata.json"]


def test_metadata_holds_source_section_and_page():
    expected = {"source": "s3://inbox/a.pdf", "document_id": "made", "section": "Terms", "page": 3}
    assert json.loads(files_for("Terms", "s3://inbox/a.pdf")) == {"metadataAttributes": expected}


@given(st.sampled_from(['"', "章", "a", "\x01"]), st.integers(1, 1024))
def test_metadata_stays_under_the_limit_whatever_the_key(character, length):
    metadata = files_for("章" * min(length, 250), "s3://inbox/" + character * length)
    assert len(metadata) < 1024
    assert json.loads(metadata)["metadataAttributes"]["document_id"] == "made"


def attributes_for(metadata, title="Terms"):
    [only] = chunk(document_of(heading(title, page=3), paragraph("Text.", page=3), metadata=metadata))
    data = bedrock_files("made", [only], "s3://inbox/a.pdf")[f"{only.id}.txt.metadata.json"]
    return len(data), json.loads(data)["metadataAttributes"]


def test_a_users_fields_keep_their_types_and_never_replace_ours():
    _, attributes = attributes_for(Metadata(author="Li", custom={"groups": ["hr"], "source": "wiki", "none": ""}))
    assert attributes.items() >= {"author": "Li", "source": "s3://inbox/a.pdf", "custom_source": "wiki"}.items()
    assert (attributes["groups"], "none" in attributes) == (["hr"], False)


@given(st.integers(1, 300))
def test_a_users_field_is_never_cut_and_all_else_makes_room_for_it(count):
    groups = [f"group-{n:03}" for n in range(count)]
    size, attributes = attributes_for(Metadata(subject="题" * 300, custom={"groups": groups}), "章" * 150)
    assert attributes["groups"] == groups
    assert size < (1024 if count <= 60 else 10_000)


def test_the_files_own_fields_make_room_among_the_35():
    _, attributes = attributes_for(Metadata(author="Li", subject="Pay", custom={f"f{n}": n for n in range(30)}))
    assert len(attributes) == 35
    assert {f"f{n}" for n in range(30)} < attributes.keys()
