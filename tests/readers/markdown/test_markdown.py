from base64 import b64encode

import pytest

import docsluice
from docsluice.markup.inline import plain_text
from tests.support import convert, corpus_files, rendered

GIF = b"GIF89a\1\0\1\0\0\0\0;"


def document(text, **settings):
    return convert(text, "a.md", **settings).document


def markdown(text):
    return docsluice.to_markdown(document(text)).rstrip("\n")


@pytest.mark.parametrize(
    "text",
    [
        "a *b* __c__ `d` ~~e~~ &amp; \\* [f]",
        "3. a\n\n   b\n\n   ```py\n   c\n   ```\n\n4. d\n   - e\n     1. f",
        "- [x] done\n- [ ] see [a](b)",
        "> a\n\n> > b",
        "a[^n_1] [b](c)\n\n[^n_1]: note",
        "$\\{a_{1}\\} < b$ costs $5 or $6, see [a](b)\n\n$$\nx^2\n$$",
        "````md\n```\n# a\n```\n````",
        "| a | b |\n| --- | --- |\n| `x\\|y` | 1<br>2 |",
        "10<sup>3</sup> [![a](b.png)](c)",
        "a\n    ```\nb",
    ],
)
def test_round_trip(text):
    assert markdown(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[a][r] [r]\n\n[R]: <http://a.test/b c>", "[a](http://a.test/b%20c) [r](http://a.test/b%20c)"),
        ("1. a\n1. b", "1. a\n2. b"),
        ("2019. a\n2023. b", "2019. a\n\n<!-- -->\n\n2023. b"),
        ("<br>\n## A\nb `c<d>`", "## A\n\nb `c<d>`"),
        ("<aside>\n**a** [b](c)\n\n</aside>", "**a** [b](c)"),
        ("<details><summary>a</summary>\n- b\n```\nc<d\n```\n</details>\n# E", "a\n\n- b\n\n```\nc<d\n```\n\n# E"),
        ("<div hidden>\nx\n</div>\na", "a"),
        ("<div>\n<pre>\n<br>\n*a*\n</pre>\n</div>", "```\n*a*\n```"),
        ("!!! note\n\n    a **b**\n\n    - c\n\nd\n\n    e", "!!! note\n\na **b**\n\n- c\n\nd\n\n```\ne\n```"),
        ("**注意：**见[此](a)", "**注意**：见[此](a)"),
        ("a|b\n-|:-:\n1|2|3\n4|", "| a | b |  |\n| --- | --- | --- |\n| 1 | 2 | 3 |\n| 4 |  |  |"),
        ("where\n$$\na\n- b\n$$", "where\n\n$$\na - b\n$$"),
        ("cp <source> List<T> <script src=x> end", r"cp \<source> List\<T> \<script src=x> end"),
        ("<your name>\n**a**", "\\<your name>\n**a**"),
        ("a<!-- x --><b onclick=x>b</b>", "a**b**"),
        ("<details><summary>a</summary>\n\nb\n\n</details>", "a\n\nb"),
        ("<div hidden>\n\nx\n\n</div>\n\na", "a"),
        ("<table>\n<tr><td>a<td>b\n\n    <tr><td>\n\n*c*\n\n<td>d</table>", "| a | b |\n| --- | --- |\n| *c* | d |"),
        ("<table>\n\n# a", "# a"),
        ("---\nJust a line\n---\na", "## Just a line\n\na"),
        ("word " * 99 + "end\n---", "word " * 99 + "end"),
    ],
)
def test_normal_form(text, expected):
    assert markdown(text) == expected


def test_a_base64_picture_becomes_an_asset():
    result = convert(f"![Plan][p]\n\n[p]: data:image/gif;base64,{b64encode(GIF).decode()}", "a.md")
    (figure,) = result.document.blocks
    assert (figure.kind, figure.text) == ("figure", f"![Plan](asset://{figure.asset_id})")
    assert result.assets == {figure.asset_id: GIF}


@pytest.mark.parametrize(
    "form",
    [
        "![a]({})",
        "[a]({})",
        "<{}>",
        "![a][r]\n\n[r]: {}",
        "<img src='{}'>",
        "![a]<i></i>({})",
        "$![a]({})$",
        "$$![a]({})$$",
    ],
)
def test_the_files_own_asset_links_never_resolve(form):
    page = rendered(markdown("b\n\n" + form.format("asset://" + "a" * 24)))
    assert not page.select("[src], [href]")


@pytest.mark.parametrize(
    "head",
    [
        "---\r\ntitle: 指南\r\nday: 2024-01-02\r\ntags: [1]\r\n---",
        '+++\ntitle = "指南"\nday = 2024-01-02\ntags = [1]\n+++',
    ],
)
def test_front_matter_is_metadata(head):
    found = document(f"{head}\nbody")
    assert found.metadata.title == "指南"
    assert found.metadata.front_matter == {"title": "指南", "day": "2024-01-02", "tags": [1]}
    assert [(block.text, block.locator.span.start_line) for block in found.blocks] == [("body", 6)]


@pytest.mark.parametrize("yaml", ["title: a: b", "a: &x [1]\nb: *x", "a: !!set {b}"])
def test_front_matter_that_is_not_plain_is_kept_as_code(yaml):
    found = document(f"---\n{yaml}\n---\nbody")
    assert ([block.text for block in found.blocks], found.warnings[0].code) == ([yaml, "body"], "damaged_part")


def test_front_matter_values_stay_as_typed():
    found = document("---\nno: NO\nversion: 1.10\ncode: 010\nat: 12:30\nrate: 1.5\ndraft: true\nby:\n---\nbody")
    expected = {"no": "NO", "version": "1.10", "code": "010", "at": "12:30", "rate": 1.5, "draft": True, "by": None}
    assert found.metadata.front_matter == expected


def test_markdown_inside_a_wrapper_cites_the_wrapper():
    [_, table] = document("a\n\n<div>\n|b|\n|-|\n|c|\n</div>").blocks
    assert (table.locator.span.start_line, table.locator.span.end_line, table.table.row_spans) == (3, 7, None)


def test_blocks_and_rows_cite_their_bytes():
    text = "# 标题\r\n\r\n> 引用\r\n> 续\r\n\r\n- 甲\r\n  - 乙\r\n\r\n|名|\r\n|-|\r\n|值|\r\n"
    found = document("\ufeff" + text).blocks
    spans = [*(block.locator.span for block in found[:-1]), *found[-1].table.row_spans]
    assert [(text.encode()[span.start : span.end].decode(), span.start_line, span.end_line) for span in spans] == [
        ("# 标题", 1, 1),
        ("引用\r\n> 续", 3, 4),
        ("- 甲", 6, 6),
        ("- 乙", 7, 7),
        ("|名|", 9, 9),
        ("|值|", 11, 11),
    ]


@pytest.mark.parametrize("marker", ["> ", "- ", "<div>"])
def test_nesting_is_read_up_to_the_limit_and_refused_past_it(marker):
    assert [block.text for block in document(f"{marker * 200}a\n\nb").blocks] == ["a", "b"]
    for depth, limit in ((201, 200), (3000, 10_000)):
        with pytest.raises(docsluice.ParseError) as refusal:
            document(f"{marker * depth}a", max_depth=limit)
        assert refusal.value.code == "too_large"


def test_a_file_cut_inside_a_fence_keeps_the_code():
    assert [(block.kind, block.text) for block in document("```\na\nb").blocks] == [("code", "a\nb")]


@pytest.mark.slow
@pytest.mark.parametrize("path", corpus_files("retrieval/*.md"), ids=lambda path: path.name)
def test_long_prose_keeps_its_letters(path):
    def letters(text):
        return "".join(filter(str.isalpha, text))

    assert letters(docsluice.to_markdown(docsluice.parse(path))) == letters(path.read_text())


@pytest.mark.parametrize(
    "sentence",
    [
        "Put your code between <script> and </script> tags.",
        "Try <script>alert(1)</script> in the field.",
        "Open it with <table>, and close it with </table> when done.",
        "Wrap it in <b> and </b> for bold.",
        "Use <p> for paragraphs and the <br> tag for breaks.",
        "代码写在<div>和</div>之间。",
        "<script> tags go last.",
        "<style> must come before the body.",
    ],
)
def test_a_tag_that_prose_mentions_stays_text(sentence):
    found = document(f"{sentence}\n\n## Next\n\nEnd.")
    assert [plain_text(block.text) for block in found.blocks] == [sentence, "Next", "End."]
    assert not found.warnings


def test_spaces_inside_formatting_do_not_make_it_a_mention():
    assert "<" not in markdown("A <b> loud </b> word <br> next")


def test_an_open_script_is_reported_with_its_line():
    (warning,) = document("# A\n\ntext\n\n<script>\nrun()\n\n## B\n").warnings
    assert "<script> on line 5 is never closed" in warning.message
    assert warning.locator.span.start_line == 5


@pytest.mark.parametrize("day", ["2024-03-05", "2024/3/5", "March 5, 2024", "5 Mar 2024", "2024年3月5日"])
def test_front_matter_fills_the_metadata(day):
    fields = f"Authors: [Ann, {{name: Bo}}]\ntags: a, b\nlang: en\ndescription: Rules\ndate: {day}\nlastmod: 03/04/2024"
    found = document(f"---\n{fields}\n---\ntext").metadata
    assert (found.author, found.keywords, found.language, found.subject) == ("Ann, Bo", ("a", "b"), "en", "Rules")
    assert (found.created, found.modified) == ("2024-03-05", None)


def test_a_list_and_code_in_a_quote_stay_in_it():
    assert markdown("> Two:\n> - a\n>   - b\n>\n> ```\n> x\n> ```\n\n- c") == (
        "> Two:\n>\n> - a\n>   - b\n>\n> ```\n> x\n> ```\n\n- c"
    )
