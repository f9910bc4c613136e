"""Inline Markdown."""

import pytest

from docsluice.markup.inline import has_text, plain_text


@pytest.mark.parametrize(
    "markdown", ["a", "**1**", r"\[a] b", "—", "", " ", "<b></b>", "&nbsp;", "![](asset://abc)", "[](a)", "![a](b)"]
)
def test_has_text_agrees_with_plain_text(markdown):
    assert has_text(markdown) == bool(plain_text(markdown).strip())
