import pytest
from hypothesis import given
from hypothesis import strategies as st

from docsluice import ParseError
from tests.readers.office.packages import root
from tests.readers.powerpoint.decks import graphic, paragraph, read


def outline(names, connections):
    """Points whose text is their id, unless it starts with "_"; connections as (parent, child, order)."""
    points = "".join(
        f'<dgm:pt modelId="{name}"><dgm:t>{paragraph("" if name[0] == "_" else name)}</dgm:t></dgm:pt>'
        for name in names
    )
    lines = "".join(f'<dgm:cxn srcId="{one}" destId="{other}" srcOrd="{order}"/>' for one, other, order in connections)
    model = f'<dgm:ptLst>{points}<dgm:pt modelId="root" type="doc"/></dgm:ptLst><dgm:cxnLst>{lines}</dgm:cxnLst>'
    document = read(
        graphic('<dgm:relIds r:dm="data"/>'),
        links={"data": ("diagramData", "../data.xml")},
        parts={"ppt/data.xml": root("dgm:dataModel", model)},
    )
    return [(block.text, block.level) for block in document.blocks]


def test_order_and_depth_come_from_the_connections():
    connections = [("root", "Last", 10), ("root", "First", 2), ("First", "_blank", 0), ("_blank", "Detail", 0)]
    assert outline(["Loose", "Last", "Detail", "_blank", "First"], connections) == [
        ("First", 1),
        ("Detail", 2),
        ("Last", 1),
        ("Loose", 1),
    ]


def test_deck_with_only_a_blank_diagram_is_refused_with_the_cause():
    with pytest.raises(ParseError, match="SmartArt diagram that has no text"):
        outline(["_blank"], [])


def test_depth_is_bounded():
    names = [f"n{index}" for index in range(300)]
    with pytest.raises(ParseError, match="MAX_DEPTH"):
        outline(names, zip(["root", *names], names, range(300), strict=False))


NAMES = st.sampled_from(["root", "gone", *"abcde"])


@given(st.lists(st.tuples(NAMES, NAMES, st.integers(0, 3)), max_size=12))
def test_each_point_is_read_once_whatever_the_connections(connections):
    assert sorted(text for text, _ in outline("abcde", connections)) == list("abcde")
