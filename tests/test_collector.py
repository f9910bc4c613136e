import gc

import pytest

import docsluice


def test_the_collector_is_held_back_only_while_a_file_is_read():
    usual, seen = gc.get_threshold(), []

    def failing_reader(file):
        docsluice.parse(b"inner", name="b.txt")
        seen.append(gc.get_threshold()[0])
        raise docsluice.ParseError("corrupt", "No.")

    with pytest.raises(docsluice.ParseError):
        docsluice.parse(b"text", name="a.txt", readers=[failing_reader])
    assert seen[0] > usual[0]
    assert gc.get_threshold() == usual
