import pytest

from docsluice.aws.record import Record
from docsluice.errors import ParseError


def add(world, name, status="succeeded"):
    record = Record(document_id=name, source_bucket="b", source_key=name, status=status)
    return world.stack.records.update(name, lambda _: record)


def test_a_change_is_made_again_on_top_of_a_rival_write(world):
    records = world.stack.records
    add(world, "a")

    def append(letter):
        return records.update("a", lambda record: record.but(source_key=record.source_key + letter))

    with world.once_after("GetItem", lambda: append("b")):
        append("c")

    assert (records.get("a").source_key, records.get("a").revision) == ("abc", 3)


def test_pages_hold_each_record_of_a_status_once(world):
    for name in "abcde":
        add(world, name)
    add(world, "f", "failed")

    first = world.stack.records.page("succeeded", limit=3)
    second = world.stack.records.page("succeeded", limit=3, cursor=first.cursor)

    assert [record.document_id for record in first.records + second.records] == list("edcba")
    assert second.cursor is None


@pytest.mark.parametrize("cursor", ["x", "!!!!", "中文", "bm90IGEgY3Vyc29y", "/w=="])
def test_a_cursor_that_no_page_gave_is_refused(world, cursor):
    with pytest.raises(ParseError, match="cursor"):
        world.stack.records.page("failed", cursor=cursor)


def test_an_id_that_cannot_exist_is_simply_not_found(world):
    assert [world.stack.records.get(name) for name in ("", "x" * 3_000, "\ud800")] == [None] * 3
