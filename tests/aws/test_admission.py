"""The caps hold, whatever is overwritten or dies, and fresh uploads go first."""

import time

import pytest

from docsluice.aws.recovery import sweep
from tools.fakes.files import text_pdf

PDF = text_pdf(["A page"])


def arrive(world, key, data=PDF, backfill=False):
    world.put(key, data)
    return world.event(key, backfill=backfill)


def finish_one_at_a_time(world):
    """Return the keys in the order that their executions ran."""
    keys = []
    while world.executions:
        [state] = world.executions
        keys.append(world.stack.records.get(state["document_id"]).source_key)
        world.run(world.executions.pop())
    return keys


@pytest.fixture
def world(world):
    world.configure(max_running_files=1, bedrock_export=False)
    return world


def test_files_past_the_cap_wait_their_turn(world):
    keys = [f"{number}.pdf" for number in range(5)]
    for key in keys:
        arrive(world, key)

    assert finish_one_at_a_time(world) == keys
    assert (world.stack.ledger.holders(), world.faults()) == ({}, [])


def test_a_superseded_run_counts_until_it_ends(world):
    for number in range(6):
        arrive(world, "a.pdf", text_pdf([f"Version {number}"]))

    assert finish_one_at_a_time(world) == ["a.pdf"] * 2
    assert world.read("a.pdf", "document.md") == b"Version 5\n"


def test_two_routers_that_see_the_same_free_slot_start_one_execution(world):
    with world.once_after("BatchGetItem", lambda: arrive(world, "rival.pdf")):
        arrive(world, "a.pdf")

    assert finish_one_at_a_time(world) == ["rival.pdf", "a.pdf"]


def test_a_fresh_upload_goes_before_a_backfill_and_so_does_a_file_that_is_uploaded_again(world):
    for number in range(4):
        arrive(world, f"old-{number}.pdf", backfill=True)
    arrive(world, "fresh.pdf")
    arrive(world, "old-3.pdf")

    assert finish_one_at_a_time(world) == ["old-0.pdf", "fresh.pdf", "old-3.pdf", "old-1.pdf", "old-2.pdf"]


def test_a_backfill_cannot_slip_in_while_a_slot_changes_hands(world):
    arrive(world, "first.pdf")
    arrive(world, "fresh.pdf")

    with world.once_after("Query", lambda: arrive(world, "old.pdf", backfill=True)):
        assert finish_one_at_a_time(world) == ["first.pdf", "fresh.pdf", "old.pdf"]


def test_an_ending_that_is_told_twice_frees_one_slot(world):
    for key in ("a.pdf", "b.pdf", "c.pdf"):
        arrive(world, key)

    world.ended(world.run(world.executions.pop()), "SUCCEEDED")

    assert finish_one_at_a_time(world) == ["b.pdf", "c.pdf"]


def test_the_sweep_frees_the_slot_of_an_execution_whose_ending_was_never_told(world):
    world.step(world.start("a.pdf", PDF, until="Normalize"))
    assert arrive(world, "b.pdf").run.place == "waiting"

    sweep(world.stack, time.time() + 120)

    assert finish_one_at_a_time(world) == ["b.pdf"]


def test_a_cap_may_be_raised_and_lowered_while_files_wait(world):
    for number in range(6):
        arrive(world, f"{number}.pdf")

    world.configure(max_running_files=3)
    sweep(world.stack, time.time())
    assert len(world.executions) == 3

    world.configure(max_running_files=1)
    for _ in range(3):
        world.run(world.executions.pop(0))
    assert finish_one_at_a_time(world) == ["3.pdf", "4.pdf", "5.pdf"]


def test_a_large_pool_is_filled_and_emptied(world):
    world.configure(max_running_files=1)
    for number in range(5):
        arrive(world, f"{number}.pdf")

    world.configure(max_running_files=500)
    sweep(world.stack, time.time())

    assert len(world.executions) == 5
    world.run_all()
    assert (world.stack.ledger.holders(), world.faults()) == ({}, [])


def test_an_execution_from_before_an_update_ends_and_its_run_starts_afresh(world):
    state = world.start("a.pdf", PDF, until="Normalize")
    world.stack.ledger.release(state["slots"][0], f"{state['document_id']}-{state['run_id']}")

    world.run({"document_id": state["document_id"], "run_id": state["run_id"], "next": "DescribeFigures", "scans": []})
    world.run_all()

    assert (world.record("a.pdf").status, world.faults()) == ("succeeded", [])
