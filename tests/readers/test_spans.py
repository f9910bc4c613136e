import re

from hypothesis import given
from hypothesis import strategies as st

from docsluice.readers.spans import SourceText


@given(st.lists(st.sampled_from(["a" * 100, "中", "😀", "\n", "\r\nx", "\ry", "\u2028"])), st.data())
def test_a_position_is_that_of_the_text_before_it(pieces, data):
    before = "".join(pieces[: data.draw(st.integers(0, len(pieces)))])
    source = SourceText("".join(pieces))
    lines = re.split(r"\r\n|\r|\n", before)
    assert source.byte(len(before)) == len(before.encode())
    assert source.line_and_column(len(before)) == (len(lines), len(lines[-1]) + 1)
