import pytest

from tests.readers.powerpoint.decks import graphic, markdown, paragraph, read, run, shape, texts, title
from tests.support import rendered


def numbered(scheme="arabicPeriod", start=1):
    return f'<a:buAutoNum type="{scheme}" startAt="{start}"/>'


def cell(text="", attributes=""):
    return f"<a:tc {attributes}><a:txBody>{paragraph(text)}</a:txBody></a:tc>"


def table(*rows, flags=""):
    return graphic(f"<a:tbl><a:tblPr {flags}/>{''.join(f'<a:tr>{row}</a:tr>' for row in rows)}</a:tbl>")


@pytest.mark.parametrize(
    ("scheme", "expected"),
    [
        ("arabicPeriod", "4."),
        ("arabicPlain", "4"),
        ("alphaLcParenBoth", "(d)"),
        ("alphaUcParenR", "D)"),
        ("romanUcPeriod", "IV."),
        ("circleNumDbPlain", "④"),
        ("ea1ChsPeriod", "四."),
        ("ea1JpnChsDbPeriod", "四．"),
        ("arabicDbPeriod", "４．"),
    ],
)
def test_number_schemes(scheme, expected):
    assert texts(read(shape(paragraph("Item", numbered(scheme, 4))))) == [f"{expected} Item"]


def test_numbers_go_on_past_deeper_and_empty_items_and_restart_after_prose():
    letters = numbered("alphaLcPeriod")
    items = [("A", numbered(), 0), ("B", letters, 1), ("", numbered(), 0), ("C", numbered(), 0), ("D", letters, 1)]
    body = "".join(paragraph(*item) for item in [*items, ("Prose", "", 0), ("E", numbered(), 0)])
    blocks = read(shape(body)).blocks
    assert [(block.text, block.level) for block in blocks] == [
        ("1. A", 1),
        ("a. B", 2),
        ("2. C", 1),
        ("a. D", 2),
        ("Prose", None),
        ("1. E", 1),
    ]


@pytest.mark.parametrize("baseline", ["30000", "30%"])
def test_superscript_changes_no_number(baseline):
    assert markdown(shape(run("10") + run("6", f'baseline="{baseline}"'))) == "10<sup>6</sup>"


def test_emphasis_beside_chinese_punctuation():
    page = rendered(
        markdown(shape(run("请看") + run("《手册》", 'b="1"') + run("和") + run("旧版", 'strike="sngStrike"')))
    )
    assert (page.get_text().strip(), page.strong.text, page.s.text) == ("请看《手册》和旧版", "《手册》", "旧版")


def test_links_keep_their_address_unless_they_lead_to_a_slide_or_run_code():
    links = {
        "web": ("hyperlink", "https://example.com/a b"),
        "jump": ("slide", "slide1.xml"),
        "code": ("hyperlink", "javascript:alert(1)"),
    }
    runs = "".join(run(f"{key} ", properties=f'<a:hlinkClick r:id="{key}"/>') for key in (*links, "dangling"))
    assert markdown(shape(runs), links=links) == "[web](https://example.com/a%20b) jump code dangling"


def test_link_on_a_whole_shape():
    button = shape("Order").replace("<p:cNvPr />", '<p:cNvPr><a:hlinkClick r:id="web"/></p:cNvPr>')
    assert markdown(button, links={"web": ("hyperlink", "https://example.com")}) == "[Order](https://example.com)"


def test_symbol_fonts():
    arrow = run("Draft \uf0e0 5 ", properties='<a:sym typeface="Wingdings"/>')
    assert markdown(shape(arrow + run("m", properties='<a:latin typeface="Symbol"/>') + run("m"))) == "Draft → 5 μm"


def test_title_is_one_line_without_bold():
    assert markdown(title(paragraph(run("Annual", 'b="1"') + "<a:br/>" + run("report")) + paragraph("2031"))) == (
        "# Annual report 2031"
    )


def test_typed_markup_stays_text():
    typed = "# *a* [b](asset://c) &lt;script&gt;"
    assert rendered(markdown(shape(typed))).get_text().strip() == "# *a* [b](asset://c) <script>"


def test_equation_by_itself_is_a_formula():
    math = "<a14:m><m:oMathPara><m:oMath><m:r><m:t>𝐸=𝑚𝑐</m:t></m:r></m:oMath></m:oMathPara></a14:m>"
    (block,) = read(shape(math)).blocks
    assert (block.kind, block.text) == ("formula", "E=mc")


def test_merged_cells():
    covered = cell("unseen", 'vMerge="1"')
    (block,) = read(
        table(
            cell("Site", 'rowSpan="2"') + cell("Load", 'gridSpan="2"') + cell("", 'hMerge="1"'),
            covered + cell(run("Day", 'b="1"')) + cell("Night"),
            cell("North", 'rowSpan="2"') + cell("1") + cell("a|b"),
            covered + cell("3") + cell("4"),
        )
    ).blocks
    assert block.table.header_rows == 2
    assert block.text.splitlines()[2:] == ["| Site | Day | Night |", "| North | 1 | a\\|b |", "| North | 3 | 4 |"]


@pytest.mark.parametrize(("corner", "header_rows"), [("", 2), ("North", 1)])
def test_second_row_is_a_header_only_if_it_divides_the_first(corner, header_rows):
    first = cell("Site") + cell("Load", 'gridSpan="2"') + cell("", 'hMerge="1"')
    document = read(table(first, cell(corner) + cell("a") + cell("b"), cell("South") + cell("1") + cell("2")))
    assert document.blocks[0].table.header_rows == header_rows


def test_table_headed_down_its_side_has_no_header_row():
    document = read(table(cell("Owner") + cell("Finance"), cell("Due") + cell("May"), flags='firstCol="1"'))
    assert document.blocks[0].table.header_rows == 0


@pytest.mark.parametrize(
    ("first", "second", "header_rows"),
    [
        (cell() + cell("2023", 'gridSpan="2"') + cell("", 'hMerge="1"'), ["Site", "Plan", "Actual"], 2),
        (cell("Item", 'gridSpan="2"') + cell("", 'hMerge="1"') + cell("Note"), ["Tea", "Green", ""], 1),
    ],
)
def test_words_under_a_wide_cell(first, second, header_rows):
    document = read(table(first, "".join(map(cell, second)), cell("South") + cell("1") + cell("2")))
    assert document.blocks[0].table.header_rows == header_rows


def test_a_cross_for_a_bullet_is_kept():
    items = (("Backups", "ü"), ("Support", "û"))
    body = "".join(
        paragraph(text, f'<a:buFont typeface="Wingdings"/><a:buChar char="{mark}"/>') for text, mark in items
    )
    assert texts(read(shape(body))) == ["Backups", "✗ Support"]


@pytest.mark.parametrize("stamp", ["e7d195523061f1c0" * 8, "本素材由iSlide™ 提供"])
def test_a_template_makers_stamp_is_no_alt_text(stamp):
    assert texts(read(shape("<a:p></a:p>", attributes=f'descr="{stamp}"') + shape("Plan"))) == ["Plan"]
