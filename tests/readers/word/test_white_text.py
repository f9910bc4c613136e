import pytest

from tests.readers.word.build import cell, docx, p, prop, read, row, run, style, table, texts
from tests.support import convert

WHITE = prop("color", "FFFFFF")
DARK = '<w:shd w:val="clear" w:fill="1F3864"/>'
SHAPE = '<w:r><w:drawing><wp:anchor behindDoc="1"/></w:drawing></w:r>'


def test_white_on_paper_is_left_out_and_the_warning_does_not_quote_it():
    body = p("Seen ", run("secret", WHITE)), p("also secret", style="Ghost"), table(row(cell(p("a", run("x", WHITE)))))
    styles = style("Ghost", look=WHITE)
    document = read(*body, styles=styles)
    assert [block.text for block in document.blocks] == ["Seen", "a"]
    assert [(warning.code, "secret" in warning.message) for warning in document.warnings] == [("hidden_skipped", False)]
    assert convert(docx(*body, styles=styles), "a.docx", include_hidden=True).document.blocks[0].text == "Seen secret"


@pytest.mark.parametrize(
    "body",
    [
        p(run("Shown", WHITE, DARK)),
        p(run("Shown", WHITE, prop("highlight", "black"))),
        p(run("Shown", WHITE), props=DARK),
        p("Shown", style="Band"),
        p(run("Shown", prop("color", "auto")), style="Ghost"),
        table(row(cell(p(run("Shown", WHITE)), DARK))),
        f"<w:tbl><w:tblPr>{prop('tblStyle', 'Derived')}</w:tblPr>{row(cell(p(run('Shown', WHITE))))}</w:tbl>",
        p(SHAPE) + p(run("Shown", WHITE)),
    ],
)
def test_white_on_anything_else_stays(body):
    styles = style("Band", props=DARK, look=WHITE) + style("Derived", based_on="Band") + style("Ghost", look=WHITE)
    assert texts(body, styles=styles) == ["Shown"]


def test_a_shape_in_a_header_may_be_behind_any_page():
    assert texts(p(run("Shown", WHITE)), header1=p(SHAPE)) == ["Shown"]
