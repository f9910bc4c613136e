import pytest

from tests.readers.word.build import docx, markdown, p, prop, read, run, style, texts, warning_codes
from tests.support import convert

BOLD, ITALIC, HIDDEN = prop("b"), prop("i"), prop("vanish")
CONSOLAS = '<w:rFonts w:ascii="Consolas"/>'


@pytest.mark.parametrize(
    ("styles", "props", "level"),
    [
        (style("S", "章名", props=prop("outlineLvl", 1)), "", 2),
        (style("S", based_on="B") + style("B", props=prop("outlineLvl", 8)), "", 9),
        (style("S", "heading 3"), "", 3),
        (style("S", "标题 2"), "", 2),
        (style("S", "Heading 2,h2"), "", 2),
        (style("S"), prop("outlineLvl", 0), 1),
        (style("S", "heading 1"), prop("outlineLvl", 9), None),
        (style("S", "Plain", "H", prop("outlineLvl", 9)) + style("H", "heading 1"), "", None),
        (style("S", "toc 1", "H") + style("H", "heading 1"), "", None),
        (style("S", based_on="T") + style("T", based_on="S"), "", None),
    ],
)
def test_headings_go_by_outline_level(styles, props, level):
    (block,) = read(p("Scope", style="S", props=props), styles=styles).blocks
    assert (block.kind, block.level) == ("heading" if level else "paragraph", level)


def test_a_generator_may_name_a_heading_style_that_it_never_defines():
    assert markdown(p("Scope", style="Heading2")) == "## Scope"


def test_a_long_chain_of_styles_is_followed():
    chain = "".join(style(f"S{index}", based_on=f"S{index + 1}") for index in range(3000))
    assert markdown(p("Scope", style="S0"), styles=chain + style("S3000", "heading 1")) == "# Scope"


def test_a_title_stands_above_the_headings():
    document = read(p("Travel", style="Title"), p("policy", style="Title"), p("Scope", style="Heading1"), p("All."))
    assert [block.level for block in document.blocks] == [1, 2, None]
    assert document.blocks[-1].section_path == ("Travel policy", "Scope")
    assert document.metadata.title == "Travel policy"


def test_a_heading_is_not_bold_but_keeps_its_other_emphasis():
    heading = p(run("Using ", BOLD), run("in situ", ITALIC), style="H")
    assert markdown(heading, styles=style("H", "heading 1", look=BOLD + ITALIC)) == "# Using *in situ*"


@pytest.mark.parametrize(
    ("look", "shown"),
    [("", "*word*"), (prop("rStyle", "E"), "word"), (prop("rStyle", "E") + ITALIC, "*word*"), (prop("i", 0), "word")],
)
def test_styles_toggle_and_direct_formatting_wins(look, shown):
    assert texts(p(run("word", look), style="P"), styles=style("P", look=ITALIC) + style("E", look=ITALIC)) == [shown]


def test_hidden_text_is_left_out_with_a_warning_unless_it_is_asked_for():
    body = p("Price", run(" (floor: 8)", prop("rStyle", "Secret"))), p("Note to self", style="Secret")
    data = docx(*body, styles=style("Secret", look=HIDDEN))
    document = convert(data, "a.docx").document
    assert [block.text for block in document.blocks] == ["Price"]
    assert warning_codes(document) == ["hidden_skipped"]
    shown = convert(data, "a.docx", include_hidden=True).document
    assert [block.text for block in shown.blocks] == ["Price (floor: 8)", "Note to self"]


@pytest.mark.parametrize(
    ("name", "kind"),
    [("caption", "caption"), ("Intense Quote", "quote"), ("Source Code", "code"), ("Code of Conduct", "paragraph")],
)
def test_a_style_names_the_kind(name, kind):
    assert read(p("Text", style="S"), styles=style("S", name)).blocks[0].kind == kind


def test_lines_of_code_make_one_block_as_typed():
    lines = [p(line, style="Code") for line in ("", "if a_b *c:", "", "    go()", "")]
    assert markdown(*lines, p("Done.")) == "```\nif a_b *c:\n\n    go()\n```\n\nDone."


def test_a_programmers_font_marks_code_but_a_typewriters_does_not():
    body = p("Run ", run("make", CONSOLAS)), p(run("  ls", CONSOLAS)), p(run("Dear", '<w:rFonts w:ascii="Courier"/>'))
    assert markdown(*body) == "Run `make`\n\n```\n  ls\n```\n\nDear"
    assert markdown(p("Memo", style="Normal"), styles=style("Normal", look=CONSOLAS)) == "Memo"


def test_a_superscript_never_changes_a_number():
    raised = prop("position", 6)
    body = p("10", run("6", prop("rStyle", "Up"))), p("10", run("-3", raised)), p(run("20", raised), run("24", raised))
    styles = style("Up", look=prop("vertAlign", "superscript"))
    assert texts(*body, styles=styles) == ["10<sup>6</sup>", "10<sup>-3</sup>", "2024"]
