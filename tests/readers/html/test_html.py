import re
from base64 import b64encode

import pytest
from hypothesis import given
from hypothesis import strategies as st

import docsluice
from docsluice.model import Merge
from tests.support import convert

GIF = b"GIF89a\1\0\1\0\0\0\0;"


def document(html, **settings):
    return convert(html, "a.html", **settings).document


def markdown(html):
    return docsluice.to_markdown(document(html)).rstrip("\n")


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<div>a<div>b</div>c</div>", "a\n\nb\n\nc"),
        ("<p>a\n  <b> b </b> c<br>d<br><br>e", "a **b** c\nd\n\ne"),
        ("<p>第一行\n  第二行", "第一行第二行"),
        ("<p>10<sup>3</sup> 10<span style='vertical-align: super'>4</span>", "10<sup>3</sup> 10<sup>4</sup>"),
        ("<style>.c1{vertical-align:super}</style>10<span class=c1>3</span>", "10<sup>3</sup>"),
        ("10<sup style='vertical-align:baseline'>3</sup><pre>2<sup>8</sup></pre>", "10<sup>3</sup>\n\n```\n2^8\n```"),
        ("<table><tr><th><h1>A</h1>b<th>c</table>", "# A\n\nb\n\nc"),
        ("<p>&lt;b&gt; *a*", r"\<b> \*a\*"),
        ("<h2><b>A</b><br>b<a href='#a'>¶</a></h2>", "## A b"),
        ("<div role=heading aria-level=3>A</div>", "### A"),
        (
            "<base href='https://a.test/x/'><a href=y>A</a><a href=z>B</a>",
            "[A](https://a.test/x/y) [B](https://a.test/x/z)",
        ),
        ("<a href='javascript:x'>a</a> <img alt=b src='asset://aaaaaaaaaaaaaaaaaaaaaaaa'>", "a b"),
        ("<pre><code class='language-py'>if a:<br>  <b>b</b>\n</code></pre>", "```py\nif a:\n  b\n```"),
        ("<ol start=3><li>a<ul><li>b</ul><li><p>c<p>d</ol>", "3. a\n   - b\n4. c\n\n   d"),
        ("<ul><li>a</li><ul><li>b</ul></ul>", "- a\n  - b"),
        ("<ol type=a start=27><li>x</ol><ol type=I reversed><li>y<li>z</ol>", "- aa. x\n- II. y\n- I. z"),
        ("<blockquote>a<blockquote>b</blockquote></blockquote>", "> a\n\n> > b"),
        ("<math><mfrac><mi>a</mi><msup><mn>10</mn><mn>3</mn></msup></mfrac></math>", r"$\frac{a}{{10}^{3}}$"),
        ("<input type=checkbox checked>a<input type=password value=p><select><option>b<option selected>c", "[x] a c"),
        ("<ruby>汉<rp>(</rp><rt>hàn</rt><rp>)</rp></ruby>", "汉(hàn)"),
        ("<title>t</title><main>a</main>", "a"),
        ("<body>a</body></html><p>b", "a\n\nb"),
        ("<?xml version='1.0' encoding='utf-8'?><html><p>é", "é"),
        ("<div id=app></div><noscript><p>a</noscript>", "a"),
        ("<style>.tab{display:none}.tab.on{display:block}</style><p class=tab>a", "a"),
        ("<style>@media print{.x{display:none}}</style><body style='display:none'><p class=x>a", "a"),
    ],
)
def test_page(html, expected):
    assert markdown(html) == expected


@pytest.mark.parametrize(
    "hidden",
    [
        "<script>x</script>",
        "<!-- x -->",
        "<template><p>x</p></template>",
        "<noscript>x</noscript>",
        "<div hidden><p>x</p></div>",
        "<span style='DISPLAY : none !important'>x</span>",
        "<span style='visibility:hidden'>x</span>",
        "<style>/* c */ .a, #b {display:none}</style><i class='z a'>x</i><i id=b>x</i>",
    ],
)
def test_hidden_content_is_left_out_and_what_follows_is_kept(hidden):
    assert markdown(f"<div>a {hidden}b</div>") == "a b"


def test_title_picture_and_caption():
    source = f"data:image/png;base64,{b64encode(GIF).decode()}"
    result = convert(f"<title> A\n b</title><figure><img alt=x src='{source}'><figcaption>Plan</figure>", "a.html")
    figure, caption = result.document.blocks
    assert (result.document.metadata.title, figure.kind, caption.kind) == ("A b", "figure", "caption")
    assert (result.assets[figure.asset_id], result.document.assets[0].media_type) == (GIF, "image/gif")


@pytest.mark.parametrize(
    ("ending", "code"),
    [
        ("<iframe src=b></iframe>", "content_skipped"),
        ("<img src='data:image/png;base64,A'>", "image_missing"),
        ("<!-- b", "damaged_part"),
        ("<script>b", "damaged_part"),
        ("<a href='b", "damaged_part"),
    ],
)
def test_what_cannot_be_read_is_reported(ending, code):
    found = document(f"<p>a</p>{ending}")
    assert ([block.text for block in found.blocks], [warning.code for warning in found.warnings]) == (["a"], [code])


def test_spans_header_rows_and_caption():
    table = (
        document(
            "<table><caption>Sales</caption><tfoot><tr><td>all<td>3<td>4</tfoot>"
            "<thead><tr><th rowspan=9>Area<th colspan=2>Year<tr><th>23<th>24</thead>"
            "<tr hidden><td>x<tr><td>N<td><td><p>1<p>2</table>"
        )
        .blocks[-1]
        .table
    )
    assert table.rows == (("Area", "Year", ""), ("", "23", "24"), ("N", "", "1\n2"), ("all", "3", "4"))
    assert table.merges == (Merge(row=0, column=0, rows=2), Merge(row=0, column=1, columns=2))
    assert (table.header_rows, table.caption) == (2, "Sales")


@pytest.mark.parametrize(
    "rows",
    [
        "<tr><td><b>a</b><td>b<tr><td>c<td>d",
        "<tr><td><span>a<td><span>b<tr><td><div>c<td>d",
        "<form><tr><td>a<td><td>b</tr><tr><td></tr><tr><td>c<td><td>d</tr></form>",
        "<tr><td>a<td>b<tr><td>c<td><table><tr><td>d</table>",
    ],
)
def test_sloppy_tables_keep_their_shape(rows):
    assert markdown(f"<table>{rows}</table>") == "| a | b |\n| --- | --- |\n| c | d |"


def test_a_layout_table_without_a_role_is_unwrapped():
    assert markdown("<table>loose<tr><td>menu<td><h1>A</h1><p>b</table>") == "loose\n\nmenu\n\n# A\n\nb"


@pytest.mark.parametrize(
    ("html", "limit"),
    [
        ("<div>" * 201 + "a", {}),
        ("<p>a</p>" + "<div>" * 5000 + "b", {"max_depth": 10_000}),
        ("<p>a</p></html>" + "<span>" * 300 + "b", {}),
        ("<table><tr><td>a<td>b</table>" * 6, {"max_cells": 10}),
    ],
    ids=["ours", "libxml2", "after the end", "cells"],
)
def test_past_a_limit_the_page_is_refused(html, limit):
    with pytest.raises(docsluice.ParseError) as refusal:
        document(html, **limit)
    assert refusal.value.code == "too_large"


@pytest.mark.parametrize("opening", ["<div>" * 200, "<table><tr><td>" * 66, "<ul><li>" * 100], ids=len)
def test_nesting_up_to_the_limit_is_read(opening):
    assert document(f"{opening}a").blocks[0].text == "a"


@pytest.mark.parametrize("piece", ["<p><font>x", "<li><span>x", "x<wbr>"])
def test_tags_left_open_are_no_nesting(piece):
    assert markdown(piece * 300).count("x") == 300


def test_text_past_libxml2s_size_limit_is_kept():
    assert [len(block.text) for block in document(f"<pre>{'x' * 10_000_001}</pre><p>end").blocks] == [10_000_001, 3]


def test_a_repeated_address_cannot_blow_the_page_up():
    found = document(f"<a href='{'x' * 20_000}'>{'<p>a</p>' * 1000}")
    assert ({block.text for block in found.blocks}, found.warnings[0].code) == ({"a"}, "content_skipped")


TAGS = [
    "div",
    "p",
    "b",
    "sup",
    "ul",
    "ol",
    "li",
    "h2",
    "pre",
    "blockquote",
    "table",
    "tr",
    "td",
    "th",
    "thead",
    "caption",
]


@given(st.lists(st.tuples(st.sampled_from(["<{}>", "<{}>", "</{}>"]), st.sampled_from(TAGS)), max_size=25))
def test_in_any_tag_soup_each_word_appears_once(tags):
    html = "w0 " + "".join(f"{form.format(tag)} w{index} " for index, (form, tag) in enumerate(tags, 1))
    words = re.findall(r"w(\d+)", " ".join(block.text for block in document(html).blocks))
    assert sorted(map(int, words)) == list(range(len(tags) + 1))
