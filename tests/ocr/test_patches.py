import pytest
from hypothesis import given
from hypothesis import strategies as st

numpy = pytest.importorskip("numpy")
pytestmark = pytest.mark.slow


def flooded(cells):
    """The groups of cells that touch, found the slow way."""
    left, groups = set(cells), set()
    while left:
        group = [left.pop()]
        for y, x in group:
            near = left & {(y + dy, x + dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1)}
            left -= near
            group += near
        groups.add(frozenset(group))
    return groups


@given(st.sets(st.tuples(st.integers(0, 7), st.integers(0, 7)), max_size=40))
def test_patches_are_the_groups_of_pixels_that_touch(cells):
    from docsluice.ocr.local.patches import patches

    mask = numpy.array([[(y, x) in cells for x in range(8)] for y in range(8)])
    found = {
        frozenset((y, x) for y, start, end in zip(*patch, strict=True) for x in range(start, end))
        for patch in patches(mask)
    }
    assert found == flooded(cells)
