import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import docsluice
from tests.support import convert, corpus_files


def document(html):
    return convert(html, "a.html").document


def cited(html, span):
    return html.encode()[span.start : span.end].decode()


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<H1>标题</H1>\r\n<p class=a>b <b>c</b></p>", ["<H1>标题</H1>", "<p class=a>b <b>c</b></p>"]),
        ("<ul><li>a<li>b</ul><pre>c</pre>", ["<li>a", "<li>b</ul>", "<pre>c</pre>"]),
        ("<div>a<p>b</p></div>", ["<div>a<p>b</p></div>", "<p>b</p>"]),
        ("<!-- <p> --><script>'<p>'</script><p title='<p>'>a</p>", ["<p title='<p>'>a</p>"]),
        ('<b title="<p>"></b>1 < 2 <p hidden>x</p><param><p>a</p>', [None, "<p>a</p>"]),
        ("<table><tr><td>a</td></tr><tr><td><p>b</p></table>", ["<tr><td>a</td></tr>", "<p>b</p>"]),
    ],
)
def test_a_block_is_cited_by_the_element_that_holds_it(html, expected):
    assert [cited(html, block.locator.span) for block in document(html).blocks] == [part or html for part in expected]


def test_a_piece_of_a_table_is_cited_by_its_rows():
    html = "<table>\n<tr><th>n<th>name\n" + "".join(f"<tr><td>{n}<td>item {n}</tr>\n" for n in range(60)) + "</table>"
    chunks = docsluice.chunk(document(html), max_tokens=64)
    assert len(chunks) > 3
    for chunk in chunks:
        [locator] = chunk.locators
        assert re.findall(r"item \d+", cited(html, locator.span)) == re.findall(r"item \d+", chunk.text)


TAGS = [
    "p",
    "div",
    "li",
    "ul",
    "table",
    "tr",
    "td",
    "h2",
    "span",
    "b",
    "pre",
    "blockquote",
    "form",
    "textarea",
    "tfoot",
]
PIECES = [
    *(f"<{tag}>" for tag in TAGS),
    *(f"</{tag}>" for tag in TAGS),
    "<br>",
    "<!--",
    "-->",
    "<a title='",
    "'>",
    "\n",
]


@given(st.lists(st.sampled_from(PIECES), max_size=25))
def test_however_tags_are_mixed_a_span_holds_its_text(pieces):
    html = "<p>start</p>" + "".join(f"{piece} 字{index}w " for index, piece in enumerate(pieces))
    for block in document(html).blocks:
        if span := block.locator.span:
            assert set(re.findall(r"字\d+w", block.text)) <= set(re.findall(r"字\d+w", cited(html, span)))


@pytest.mark.parametrize("path", corpus_files("office/html/*"), ids=lambda path: path.name)
def test_every_block_of_a_real_page_has_a_place(path):
    assert all(block.locator.span for block in docsluice.parse(path).blocks)


def test_a_tag_that_a_script_mentions_is_no_damage():
    assert document("<title>a</title><p>b</p><script>x = '<title>' + '<!--'</script>").warnings == ()


def test_a_page_drawn_by_scripts_says_so():
    [warning] = document("<noscript>Turn on scripts.</noscript><script>draw()</script>").warnings
    assert "drawn by scripts" in warning.message
