"""Users' own metadata, from an object's headers and from its sidecar."""

import json

import pytest

from docsluice.metadata import sidecar_bytes
from docsluice.writers.folder import load_chunks
from tools.fakes.files import text_pdf

FILES = pytest.mark.parametrize(
    ("key", "data"), [("a.md", b"Words."), ("a.pdf", text_pdf(["Words."]))], ids=["md", "pdf"]
)


def custom(world, key):
    return json.loads(world.read(key, "document.json"))["metadata"].get("custom")


def test_an_objects_metadata_and_its_sidecar_reach_the_chunks_and_the_export(world):
    own = {"department": "=?UTF-8?B?5rOV5Yqh?=", "group": "all", "file-type": "md", "mtime": "1798761600"}
    world.s3.put_object(Bucket=world.inbox, Key="a.md", Body=b"Words.", Metadata=own)
    world.put("a.md.metadata.json", sidecar_bytes({"group": ["hr", "legal"], "weight": 1.0}))
    expected = {"department": "法务", "group": ["hr", "legal"], "weight": 1.0}

    world.finish("a.md")

    [chunk] = load_chunks(world.read("a.md", "chunks.jsonl"))
    exported = json.loads(world.stack.results.read(max(world.stack.results.etags("bedrock/"))))["metadataAttributes"]
    assert repr(custom(world, "a.md")) == repr(expected)
    assert chunk.metadata.items() >= expected.items() <= exported.items()
    assert world.finish("a.md.metadata.json") is None


@FILES
def test_a_change_to_it_alone_keeps_every_chunks_id_and_text(world, key, data):
    world.parse(key, data)
    [before] = load_chunks(world.read(key, "chunks.jsonl"))
    written = []

    world.put(f"{key}.metadata.json", sidecar_bytes({"group": "hr"}))
    with world.watching("provide-client-params.s3.PutObject", lambda params, **_: written.append(params["Key"])):
        changes = world.finish(key).result.changes

    [after] = load_chunks(world.read(key, "chunks.jsonl"))
    assert (after.id, after.embed_hash, after.metadata["group"]) == (before.id, before.embed_hash, "hr")
    assert (changes.added, changes.removed, changes.moved) == (0, 0, 1)
    assert [key.rpartition(".")[2] for key in written if key.startswith("bedrock/")] == ["json"]

    world.delete(f"{key}.metadata.json")
    world.finish(key)
    assert (custom(world, key), world.faults()) == (None, [])


def test_the_same_fields_written_another_way_change_nothing(world):
    world.put("a.md.metadata.json", b'{"metadataAttributes": {"a": 1, "b": 2}}')
    first = world.parse("a.md", b"Words.")
    world.put("a.md.metadata.json", b'{"metadataAttributes":{"b":2,"a":1}}')

    assert world.finish("a.md").result == first.result


@FILES
def test_metadata_that_changes_while_the_result_is_written_is_in_that_result(world, key, data):
    def describe():
        world.put(f"{key}.metadata.json", sidecar_bytes({"group": "hr"}))
        world.event(key)

    world.put(key, data)
    if key.endswith("pdf"):
        state = world.start(key, data, until="Normalize")
        with world.once_after("PutObject", describe):
            world.run(state)
    else:
        with world.once_after("PutObject", describe):
            world.event(key)

    assert (custom(world, key), len(world.subscriber.heard()), world.faults()) == ({"group": "hr"}, 1, [])


def test_a_file_is_never_published_without_a_sidecar_that_cannot_be_read(world):
    world.put("a.md.metadata.json", b'{"group": "hr"}')
    record = world.parse("a.md", b"Words.")
    assert (record.status, record.result, "metadataAttributes" in record.error.message) == ("failed", None, True)
    assert world.inventory() == []

    world.put("a.md.metadata.json", sidecar_bytes({"group": "hr"}))
    assert (world.finish("a.md").status, custom(world, "a.md")) == ("succeeded", {"group": "hr"})
