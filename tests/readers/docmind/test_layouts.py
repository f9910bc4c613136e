"""Document Mind's layouts as blocks."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic.alias_generators import to_camel

from docsluice import ParseError, Settings
from docsluice.markup.inline import linked_assets
from docsluice.model import Merge, Page
from docsluice.readers.docmind import read_batches
from docsluice.readers.docmind.layout import Layout, LayoutCell
from docsluice.readers.docmind.links import unsigned
from docsluice.readers.docmind.reply import Batch, Status
from tests.pictures import drawing, saved
from tests.support import rendered
from tools.fakes.docmind import SIGNATURE, cell, corners, table_layout, text_layout

SETTINGS = Settings()
LINK = "http://files.test/a1.jpeg"
MERGED_HTML = '```html\n<table><tr><td colspan="2">Sales</td></tr><tr><td>1</td><td>2</td></tr></table>\n```'


def reading_of(*layouts, **status):
    batch = Batch(layouts=list(layouts), figures={LINK: saved(drawing())})
    return read_batches(Status(job_id="job", state="success", **status), [batch], SETTINGS)


def block_of(layout):
    """The first block, beside some body text."""
    return reading_of(layout, text_layout("Body")).blocks[0]


def test_a_block_has_its_page_box_confidence_and_origin():
    skewed = [{"x": 11, "y": 20}, {"x": 300, "y": 22}, {"x": 299, "y": 61}, {"x": 10, "y": 60}]
    page = Page(number=3, width=1190, height=1684)
    reading = reading_of(text_layout("Words", page=2, pos=skewed, layoutConf=0.6), pages=(page,))
    [block] = reading.blocks
    assert (block.locator.page, block.locator.bbox, block.confidence) == (3, (10, 20, 300, 61), 0.6)
    assert (block.origin.reader, block.origin.type, reading.pages) == ("docmind", "text", [page])


@pytest.mark.parametrize(
    ("type", "subtype", "kind"),
    [
        ("title", "doc_title", "heading"),
        ("contents_title", "none", "heading"),
        ("table_name", "none", "caption"),
        ("text", "pic_title", "caption"),
        ("table_note", "none", "note"),
        ("head", "none", "header"),
        ("foot_pagenum", "page", "footer"),
        ("side", "sidebar", "paragraph"),
    ],
)
def test_types_map_exactly(type, subtype, kind):
    assert block_of(text_layout("Words", type=type, subType=subtype)).kind == kind


def test_an_unknown_type_keeps_its_text_with_a_warning():
    reading = reading_of(text_layout("Words", type="table_of_wonders"))
    assert [(block.kind, block.text) for block in reading.blocks] == [("paragraph", "Words")]
    assert [warning.code for warning in reading.warnings] == ["unknown_layout"]


def test_rules_and_empty_stamps_leave_nothing():
    rule = text_layout("", type="split_line", markdownContent="---")
    reading = reading_of(rule, text_layout("[empty]", type="stamp"), text_layout("Body"))
    assert ([block.text for block in reading.blocks], reading.warnings) == (["Body"], [])


@pytest.mark.parametrize(
    ("fields", "level"), [({"level": 0}, 1), ({"level": 2}, 3), ({}, 1), ({"markdownContent": "## T"}, 2)]
)
def test_heading_levels(fields, level):
    assert block_of(text_layout("T", type="title", **fields)).level == level


def test_arrival_order_is_kept_though_the_index_restarts():
    layouts = [text_layout("a", 0, index=0), text_layout("b", 0, index=1), text_layout("c", 1, index=0)]
    assert [block.text for block in reading_of(*layouts).blocks] == ["a", "b", "c"]


@pytest.mark.parametrize("first", [0, 4], ids=["from the range", "from the file"])
def test_pages_in_a_range_are_those_of_the_file(first):
    reading = reading_of(text_layout("a", first), text_layout("b", first + 1), page_range="5-6")
    assert [block.locator.page for block in reading.blocks] == [5, 6]


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        ("a_1 * b <T> from $5 to $6", "a_1 * b \\<T> from $5 to $6"),
        ("energy $E_{k}=\\frac{1}{2}m*v^2$ here", "energy $E_{k}=\\frac{1}{2}m*v^2$ here"),
        ("<b>Total</b> m<sup>2</sup>", "**Total** m<sup>2</sup>"),
    ],
)
def test_text_stays_text_and_maths_stays_maths(text, markdown):
    assert block_of(text_layout(text)).text == markdown


@pytest.mark.parametrize("wrap", ["{}", "$x_1 {}$", "<b>{}</b>"])
def test_a_documents_own_words_make_no_link_or_tag(wrap):
    text = block_of(text_layout(wrap.format(f"![](asset://{'a' * 24}) <script>"))).text
    assert not linked_assets(text)
    assert not rendered(text).find(["img", "script"])


def test_a_formula_is_bare_latex():
    block = block_of(text_layout("E = mc2", type="formula", markdownContent="$$E = mc^2$$  \n\n"))
    assert (block.kind, block.text) == ("formula", "E = mc^2")


def test_a_bullet_makes_a_list_item():
    block = block_of(text_layout("• First"))
    assert (block.kind, block.text, block.level) == ("list", "First", 1)


def test_cells_keep_their_spans_and_boxes():
    cells = [
        cell("地区", 0, 0, rows=2, pos=[[0, 0, 10, 0, 10, 20, 0, 20]]),
        cell("收入", 0, 1, columns=2, pos=corners(10, 0, 30, 10)),
        *(cell(text, 1, column) for column, text in enumerate(["2024", "2025"], start=1)),
        *(cell(text, 2, column) for column, text in enumerate(["华东", "", "a|b"])),
    ]
    table = block_of(table_layout([["x"]], cells=cells)).table
    assert table.rows == (("地区", "收入", ""), ("", "2024", "2025"), ("华东", "", "a|b"))
    assert table.merges == (Merge(row=0, column=0, rows=2), Merge(row=0, column=1, columns=2))
    assert (table.header_rows, table.cell_boxes[0]) == (2, ((0, 0, 10, 20), (10, 0, 30, 10), None))


def test_merges_that_vlm_mode_repeats_come_from_the_html():
    table = block_of(table_layout([["Sales", "Sales"], ["1", "2"]], llmResult=MERGED_HTML)).table
    assert (table.rows, table.merges) == ((("Sales", ""), ("1", "2")), (Merge(row=0, column=0, columns=2),))


def test_html_that_lacks_rows_is_not_trusted():
    rows = (("Sales", "Sales"), ("1", "2"), ("3", "4"))
    assert block_of(table_layout(rows, llmResult=MERGED_HTML)).table.rows == rows


@pytest.mark.parametrize("cells", [None, [], [{"rowIndex": 0}], "odd"], ids=str)
def test_without_cells_the_pipe_table_is_read(cells):
    block = block_of(table_layout([["a", "b"], ["1", "2"]], page=1, cells=cells))
    assert (block.table.rows, block.locator.page, block.locator.span) == ((("a", "b"), ("1", "2")), 2, None)


def test_columns_of_text_are_no_table():
    layout = text_layout("", page=3, type="multicolumn", cells=[cell("Left", 0, 0), cell("Right", 0, 1)])
    assert [(block.kind, block.text) for block in reading_of(layout).blocks] == [
        ("paragraph", "Left"),
        ("paragraph", "Right"),
    ]


def test_a_chart_has_its_picture_description_and_table():
    chart = text_layout(
        "Sales rise", type="figure", markdownContent=f"![a1.jpeg]({LINK})", llmResult="|Q|n|\n|-|-|\n|1|5|"
    )
    figure, table = reading_of(chart).blocks
    assert figure.text == f"![](asset://{figure.asset_id})\n\nSales rise"
    assert table.table.rows == (("Q", "n"), ("1", "5"))


def test_only_signatures_are_taken_off_links():
    text = f"见![]({LINK}?{SIGNATURE})和{LINK}?{SIGNATURE}，以及 https://example.com/?q=1"
    assert unsigned({"a": [text, 1]}) == {"a": [f"见![]({LINK})和{LINK}，以及 https://example.com/?q=1", 1]}


NAMES = [*map(to_camel, Layout.model_fields | LayoutCell.model_fields), "x", "y"]
ODD = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(NAMES), inner, max_size=5),
    max_leaves=8,
)


@given(st.dictionaries(st.sampled_from(["level", "pageNum", "pos", "layoutConf", "subType", "blocks"]), ODD))
def test_an_odd_field_never_costs_the_text(fields):
    assert block_of({**text_layout("Words"), **fields}).text == "Words"


@given(
    st.sampled_from(["text", "table", "figure", "formula", "multicolumn"]),
    st.dictionaries(st.sampled_from(NAMES), ODD, max_size=4),
)
def test_any_layout_gives_blocks_with_content_or_a_parse_error(type, fields):
    with suppress(ParseError):
        assert all(block.table or block.text.strip() for block in reading_of({"type": type, **fields}).blocks)
