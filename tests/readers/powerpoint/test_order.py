from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.readers.powerpoint.decks import group, paragraph, picture, read, run, shape, texts, title

# Each in the order it should be read.
LAYOUTS = {
    "columns between a lead and a conclusion": {
        "Lead": (40, 90, 880, 30),
        "Left label": (40, 140, 400, 30),
        "Left text": (40, 180, 400, 200),
        "Right label": (500, 138, 400, 30),
        "Right text": (500, 180, 400, 200),
        "Conclusion": (40, 440, 880, 40),
    },
    "columns whose boxes overlap a little": {
        "Left label": (40, 140, 450, 45),
        "Left text": (40, 180, 450, 200),
        "Right label": (480, 140, 450, 45),
        "Right text": (480, 180, 450, 200),
    },
    "a longer left column": {
        "One": (40, 100, 400, 50),
        "Two": (40, 200, 400, 50),
        "Three": (40, 300, 400, 50),
        "Four": (500, 100, 400, 50),
    },
    "an agenda": {
        "01": (40, 100, 50, 40),
        "Budget": (100, 96, 600, 30),
        "What we spend": (100, 128, 600, 30),
        "02": (40, 200, 50, 40),
        "Hiring": (100, 196, 600, 30),
    },
    "a form": {
        "Owner:": (40, 100, 300, 30),
        "Finance": (350, 100, 300, 30),
        "期限：": (40, 150, 300, 30),
        "三月": (350, 150, 300, 30),
    },
    "a sidebar": {
        "Aside": (40, 100, 150, 30),
        "A remark that is too long to be a label": (40, 140, 150, 200),
        "Main": (220, 100, 700, 30),
        "Body": (220, 140, 700, 200),
    },
    "a box above and between two others": {
        "Chief": (400, 100, 160, 50),
        "Sales": (100, 250, 160, 50),
        "Works": (700, 250, 160, 50),
    },
    "cards above two columns": {
        "Card 1": (40, 100, 200, 50),
        "Card 2": (260, 100, 200, 50),
        "Card 3": (500, 100, 200, 50),
        "Card 4": (720, 100, 200, 50),
        "Left": (40, 200, 420, 200),
        "Right": (500, 200, 420, 200),
    },
    "numbered headings over their text": {
        "1": (40, 100, 40, 40),
        "Plan": (90, 100, 300, 40),
        "Plan text": (40, 160, 400, 200),
        "2": (500, 100, 40, 40),
        "Build": (550, 100, 300, 40),
        "Build text": (500, 160, 400, 200),
    },
    "cards numbered across": {
        "Step 1": (40, 100, 400, 30),
        "Plan": (40, 140, 400, 100),
        "Step 2": (500, 100, 400, 30),
        "Build": (500, 140, 400, 100),
        "Step 3": (40, 300, 400, 30),
        "Step 4": (500, 300, 400, 30),
    },
    "numbered options over other numbers": {
        "Option 1": (40, 100, 400, 30),
        "3 servers": (40, 140, 400, 100),
        "Option 2": (500, 100, 400, 30),
        "4 servers": (500, 140, 400, 100),
    },
    "a timeline across": {
        "2020": (110, 260, 100, 30),
        "Founded": (40, 140, 240, 100),
        "2021年3月": (260, 260, 100, 30),
        "首次融资": (190, 320, 240, 100),
        "Q1 2022": (410, 260, 100, 30),
        "Listed": (340, 140, 240, 100),
        "Source": (40, 480, 880, 30),
    },
    "a timeline down": {
        "Jan": (440, 110, 80, 30),
        "Plan": (60, 100, 340, 70),
        "Feb": (440, 210, 80, 30),
        "Build": (560, 200, 340, 70),
        "Mar": (440, 310, 80, 30),
        "Ship": (60, 300, 340, 70),
    },
    "numbered rows of a heading and its text": {
        "1": (40, 125, 50, 50),
        "Plan": (110, 120, 200, 60),
        "Plan text": (340, 110, 560, 90),
        "2": (40, 255, 50, 50),
        "Build": (110, 250, 200, 60),
        "Build text": (340, 240, 560, 90),
    },
    "a column that starts higher": {
        "Low": (40, 220, 400, 30),
        "Low text": (40, 255, 400, 70),
        "High": (500, 140, 400, 30),
        "High text": (500, 175, 400, 70),
    },
    "boxes drawn much wider than their text": {
        "Left label": (50, 110, 480, 50),
        "Left text": (50, 150, 480, 300),
        "Right label": (490, 110, 420, 50),
        "Right text": (490, 150, 420, 300),
    },
    "a note beside the slide": {"On the slide": (40, 300, 400, 50), "Parked": (-500, 0, 400, 50)},
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_order_does_not_depend_on_the_order_of_drawing(name):
    shapes = [shape(text, box) for text, box in LAYOUTS[name].items()]
    for drawn in [*list(permutations(shapes))[::71], shapes[::-1]]:
        assert texts(read("".join(drawn))) == list(LAYOUTS[name])


def test_title_comes_first_wherever_it_stands():
    assert texts(read(shape("Above", (40, 0, 400, 15)) + title("Title"))) == ["Title", "Above"]


def test_backdrop_does_not_hide_the_columns():
    layout = LAYOUTS["a longer left column"]
    shapes = "".join(shape(text, box) for text, box in layout.items())
    assert texts(read(shapes + picture(box=(0, 0, 960, 540))))[1:] == list(layout)


def test_group_stays_together():
    rows = [
        group(shape(f"{name} left", (40, top, 400, 50)) + shape(f"{name} right", (500, top, 400, 50)))
        for name, top in (("B", 300), ("A", 100))
    ]
    assert texts(read("".join(rows))) == ["A left", "A right", "B left", "B right"]


def test_group_gives_way_to_a_shape_among_its_members():
    ends = group(shape("First", (40, 100, 400, 50)) + shape("Third", (40, 300, 400, 50)))
    assert texts(read(ends + shape("Second", (40, 200, 400, 50)))) == ["First", "Second", "Third"]


def test_crowded_slide_loses_nothing():
    shapes = [shape(f"n{index}", (index % 900, index % 500, 300, 300)) for index in range(1500)]
    assert len(set(texts(read("".join(shapes))))) == 1500


BOXES = st.tuples(st.integers(-100, 1000), st.integers(-100, 600), st.integers(-50, 900), st.integers(0, 500))


@given(st.lists(st.lists(BOXES, min_size=1, max_size=3), min_size=1, max_size=10))
def test_every_shape_is_read_once(groups):
    names = [[f"s{outer}.{inner}" for inner in range(len(boxes))] for outer, boxes in enumerate(groups)]
    shapes = "".join(group("".join(map(shape, *pair))) for pair in zip(names, groups, strict=True))
    assert sorted(texts(read(shapes))) == sorted(name for row in names for name in row)


GRID = (("Plan", "Seats", "Price"), ("Free", "1", "$0"), ("Team", "10", "$90"))


def boxes(sizes):
    return "".join(
        shape(paragraph(run(text, f'sz="{size}"')), (40 + 250 * column, 120 + 50 * row, 240, 44))
        for row, (cells, size) in enumerate(zip(GRID, sizes, strict=True))
        for column, text in enumerate(cells)
    )


@pytest.mark.parametrize("wrap", [str, group])
def test_a_grid_of_text_boxes_is_a_table(wrap):
    slide = title("Prices") + shape("Before tax", (40, 400, 700, 30)) + wrap(boxes([1600, 1400, 1400]))
    _, table, after = read(slide).blocks
    assert (table.table.rows, table.locator.bbox, after.text) == (GRID, (40, 120, 780, 264), "Before tax")


def test_cards_with_lines_in_different_sizes_are_read_downwards():
    assert texts(read(title("Prices") + boxes([1400, 2800, 1200])))[1:4] == ["Plan", "Free", "Team"]


def test_the_alt_text_of_a_drawing_is_kept_once():
    arrow = shape("<a:p></a:p>", (40, 100, 100, 40), attributes='descr="Sales rose"')
    labelled = shape("Next", (40, 200, 100, 40), attributes='descr="A button"')
    members = shape("Order", (40, 320, 100, 40)) + shape("Invoice", (200, 320, 100, 40))
    drawing = group(members, (40, 300, 300, 80)).replace("<p:cNvPr/>", '<p:cNvPr descr="An order is billed"/>', 1)
    assert texts(read(arrow + labelled + drawing)) == ["Sales rose", "Next", "An order is billed", "Order", "Invoice"]


def test_an_imitated_table_may_have_nothing_over_its_labels():
    rows = (("", "Us", "Them"), ("Price", "low", "high"), ("Speed", "fast", "slow"))
    shapes = "".join(
        shape(text, (40 + 250 * column, 120 + 50 * row, 240, 44))
        for row, cells in enumerate(rows)
        for column, text in enumerate(cells)
    )
    assert [block.table.rows for block in read(shapes).blocks] == [rows]


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 3), st.sampled_from(["", "Step ", "w"])), max_size=16))
def test_shapes_on_a_grid_are_read_once_whatever_they_are_taken_for(places):
    names = [f"{words}{2000 + index}" for index, (_, _, words) in enumerate(places)]
    shapes = (shape(name, (180 * x, 100 + 60 * y, 170, 50)) for name, (x, y, _) in zip(names, places, strict=True))
    text = " ".join(texts(read(title("Plan") + "".join(shapes))))
    assert [text.count(name) for name in names] == [1] * len(names)
