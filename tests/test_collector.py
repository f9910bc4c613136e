import gc

import pytest

import docsluice
from docsluice.collector import collecting_seldom


def test_parsing_leaves_the_collector_alone():
    seen = []

    def reader(file):
        seen.append(gc.get_threshold())
        return docsluice.Reading(blocks=[docsluice.Block(kind="paragraph", text="Hello")])

    docsluice.parse(b"text", name="a.txt", readers=[reader])
    assert seen == [gc.get_threshold()]


def test_the_collector_is_held_back_only_inside_the_block():
    usual = gc.get_threshold()
    with pytest.raises(KeyError), collecting_seldom():
        assert gc.get_threshold()[0] > usual[0]
        raise KeyError
    assert gc.get_threshold() == usual
