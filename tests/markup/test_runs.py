import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docsluice.markup.blocks import prose
from docsluice.markup.inline import asset_image, escape, link, linked_assets, plain_text
from docsluice.markup.runs import Run, Style, render_runs
from tests.support import rendered

AWKWARD = st.lists(
    st.sampled_from([*"ab1 *_`~[]()<>&;!#\\|-+=.:注意：。“”\n", "&amp;", "<b>", "](x)", "1. ", "    "]), max_size=8
).map("".join)
STYLES = st.builds(
    Style,
    markdown=st.just(False),
    bold=st.booleans(),
    italic=st.booleans(),
    strike=st.booleans(),
    code=st.booleans(),
    script=st.sampled_from([None, None, "sup"]),
    link=st.sampled_from([None, None, "https://example.com/a b"]),
)
BOLD = Style(bold=True)


def shown(markdown):
    return "".join(rendered(prose(markdown)).get_text().split())


@settings(max_examples=1000)
@given(AWKWARD)
def test_escaped_text_renders_as_itself(text):
    assert shown(escape(text)) == "".join(text.split())


@settings(max_examples=1000)
@given(st.lists(st.builds(Run, AWKWARD, STYLES | st.just(Style())), max_size=4))
def test_styles_change_no_character(runs):
    assert shown(render_runs(runs)) == "".join("".join(run.text for run in runs).split())


@pytest.mark.parametrize("text", ["snake_case", "2 * 3", r"C:\Users\me", "a < b & c", "[1]", "1~3", "$5 | $6"])
def test_harmless_text_gets_no_backslashes(text):
    assert escape(text) == text


@pytest.mark.parametrize(
    ("runs", "markdown"),
    [
        ([Run("注意：", BOLD), Run("请先签字。")], "**注意**：请先签字。"),
        ([Run("见"), Run("“附件”", BOLD), Run("一")], "见<strong>“附件”</strong>一"),
        ([Run("un", BOLD), Run("safe ", BOLD), Run("pump")], "**unsafe** pump"),
        ([Run("10"), Run("3", Style(script="sup"))], "10<sup>3</sup>"),
        ([Run("Go!"), Run("here", Style(link="https://a.example"))], "Go\\![here](https://a.example)"),
    ],
)
def test_runs(runs, markdown):
    assert render_runs(runs) == markdown


@pytest.mark.parametrize("url", ["asset://" + "0" * 24, " JavaScript:alert(1)", "data:text/html,x"])
def test_a_files_own_link_cannot_run_code_or_name_an_asset(url):
    assert link("label", url) == "label"


def test_only_our_own_asset_links_count():
    ours = asset_image("a [b]", "1" * 24)
    assert linked_assets(escape(f"![x](asset://{'0' * 24})") + ours) == ["1" * 24]


def test_plain_text_keeps_a_power_apart_from_its_base():
    assert plain_text("**10**<sup>3</sup> [m](https://a.example) \\*") == "10^3 m *"
