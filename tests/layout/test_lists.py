from tests.readers.pdf.pages import PROSE, blocks, markdown, read


def items(*lines, y=100):
    def draw(sheet):
        for number, (indent, text) in enumerate(lines):
            sheet.write(text, 72 + indent, y + 13 * number)

    return draw


def levels(*pages):
    return [(block.level, block.text) for block in read(*pages).blocks if block.kind == "list"]


def test_items_nest_by_indent():
    page = items((0, "1. Pack the goods"), (36, "a. in boxes"), (36, "b. in crates"), (0, "2. Ship them"))
    assert levels(page) == [(1, "1. Pack the goods"), (2, "a. in boxes"), (2, "b. in crates"), (1, "2. Ship them")]


def test_bullets_are_dropped_and_numbers_get_their_space():
    page = items((0, "• Apples"), (0, "• Pears"), (0, "9. Plums"), (0, "10.Quinces"))
    assert markdown(page) == "- Apples\n- Pears\n\n9. Plums\n10. Quinces\n"


def test_chinese_items_nest_by_their_kind_of_number():
    page = items((0, "第一条 费用包括："), (0, "（一）交通费；"), (0, "（二）住宿费。"), (0, "第二条 本办法即日施行。"))
    assert [level for level, _ in levels(page)] == [1, 2, 2, 1]


def test_depth_carries_over_a_page_with_another_margin():
    first = items((0, "1. Pack the goods"), (20, "(a) in boxes;"), y=600)
    second = items((50, "(b) in crates."), (30, "2. Ship them"))
    assert [level for level, _ in levels(first, second)] == [1, 2, 2, 1]


def test_a_numbered_heading_is_no_parent_item():
    def draw(sheet):
        sheet.write("1.1 Scope", size=16)
        sheet.rows(["• Apples", "• Pears"], x=100, y=130)
        sheet.prose(y=180)

    assert levels(draw) == [(1, "Apples"), (1, "Pears")]


def test_a_paragraph_under_an_item_stands_in_it():
    def draw(sheet):
        sheet.write("1. Pack the goods")
        sheet.prose(x=83, y=125)
        sheet.write("2. Ship them", y=170)

    assert markdown(draw) == f"1. Pack the goods\n\n   {PROSE}\n\n2. Ship them\n"


def test_drawn_bullets_start_items():
    def draw(sheet):
        sheet.rows(["Apples", "Pears"], x=90)
        for y in (703, 690):
            sheet.circle(80, y, 2, fill=1, stroke=0)

    assert markdown(draw) == "- Apples\n- Pears\n"


def test_check_boxes_are_no_bullets():
    assert blocks(items((0, "□ 是 √ 否"))) == [("paragraph", "□ 是 √ 否")]


def test_a_lone_asterisk_is_kept():
    assert blocks(items((0, "* Rates may change."))) == [("paragraph", r"\* Rates may change.")]


def test_a_wrapped_line_that_starts_with_a_citation_is_no_item():
    page = items(
        (0, "The method was first described in a paper by Jaderberg et al."),
        (0, "[21] and was later taken up by a good many other people."),
    )
    assert [kind for kind, _ in blocks(page)] == ["paragraph"]


def test_a_dash_item_under_a_wrapped_item_is_its_child():
    def draw(sheet):
        for x, y, text in [
            (72, 100, "•"),
            (86, 100, "Sales rose by a fifth in the year, and most of the"),
            (86, 113, "growth came from our new markets in the East"),
            (86, 126, "–"),
            (98, 126, "Japan"),
        ]:
            sheet.write(text, x, y)

    assert [level for level, _ in levels(draw)] == [1, 2]


def test_a_ring_is_a_bullet_in_large_type():
    def page(sheet):
        for y, item in ((100, "New wins"), (122, "Churn")):
            sheet.circle(86, 800 - y + 6, 3.5)
            sheet.write(item, 100, y, size=18)

    assert blocks(page) == [("list", "New wins"), ("list", "Churn")]
