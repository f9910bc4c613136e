"""Titles without a title placeholder, and what a layout shows on its slides."""

import pytest

from tests.readers.powerpoint.decks import group, paragraph, read, run, shape, sheet


def sized(text, size, top, left=40):
    return shape(paragraph(run(text, f'sz="{size}00"')), (left, top, 400, 40))


def on_layout(layout, *slides):
    parts = {"ppt/layout.xml": sheet(layout, "p:sldLayout")}
    document = read(*slides, links={"layout": ("slideLayout", "../layout.xml")}, parts=parts)
    return [(block.kind, block.text) for block in document.blocks]


@pytest.mark.parametrize(
    ("slide", "expected"),
    [
        (sized("ACME", 14, 20) + sized("2024年度总结", 48, 220) + sized("汇报人", 18, 330), ["2024年度总结"]),
        (group(sized("公司简介", 28, 20) + sized("Profile", 12, 60)) + sized("Text", 18, 200), ["公司简介"]),
        (sized("Our reach", 18, 20) + sized("3.1M users", 60, 220), []),
        (sized("Lead", 18, 20) + sized("A point", 24, 220), []),
    ],
)
def test_typed_title(slide, expected):
    blocks = read(slide).blocks
    assert [block.text for block in blocks if block.kind == "heading"] == expected
    assert len(blocks) == slide.count("<p:sp>")


def test_a_text_placeholder_in_a_titles_type_is_the_title():
    style = '<a:lstStyle><a:lvl1pPr><a:defRPr sz="2800"/></a:lvl1pPr></a:lstStyle>'
    layout = shape(style, (40, 20, 800, 50), 'type="body" idx="10"')
    slide = shape("Results", None, 'type="body" idx="10"') + shape("Sales grew")
    assert on_layout(layout, slide) == [("heading", "Results"), ("paragraph", "Sales grew")]


def test_a_placeholder_for_the_body_is_no_rival_to_a_typed_title():
    style = '<a:lstStyle><a:lvl1pPr><a:defRPr sz="3200"/></a:lvl1pPr></a:lstStyle>'
    slide = sized("Results", 24, 20) + shape("Sales grew", None, 'idx="1"')
    assert on_layout(shape(style, placeholder='idx="1"'), slide) == [
        ("heading", "Results"),
        ("paragraph", "Sales grew"),
    ]


def test_a_layouts_labels_stand_with_their_placeholders_on_every_slide():
    layout = "".join(
        shape(label, (left, 100, 400, 30)) + shape("Prompt", (left, 135, 400, 200), f'idx="{left}"')
        for label, left in (("Done", 40), ("Risks", 500))
    )
    slide = shape("Pilot", None, 'idx="40"') + shape("Costs", None, 'idx="500"')
    assert on_layout(layout, slide, slide) == [("paragraph", text) for text in ("Done", "Pilot", "Risks", "Costs")] * 2


def test_a_layouts_disclaimer_is_content_once_and_a_footer_in_the_margin():
    words = "These statements look forward, and what happens may differ from them greatly."
    assert on_layout(shape(words), "", shape("Next")) == [("paragraph", words), ("paragraph", "Next")]
    assert on_layout(shape(words, (40, 500, 800, 30)), shape("One")) == [("paragraph", "One"), ("footer", words)]
