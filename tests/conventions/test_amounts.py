import pytest

from docsluice.conventions.amounts import (
    LEADING_SIGN,
    TRAILING_SIGN,
    is_amount,
    is_figure,
    is_period,
    is_value,
)


@pytest.mark.parametrize(
    "text", ["7", "1,234", "$ 1,234", "$(1,234)", "(12.5 )%", "HK$3.20", "RMB 40", "—", "$ —", "n/a", "-0.5％", "3万"]
)
def test_figures(text):
    assert is_figure(text)


@pytest.mark.parametrize("text", ["2021", "2020/21", "2019 (a)", "2025/3/31", "31.12.2024"])
def test_a_period_is_a_value_but_no_figure(text):
    assert (is_value(text), is_period(text), is_figure(text)) == (True, True, False)


@pytest.mark.parametrize("text", ["", "Total", "$", "3 months", "Level 1", "USD"])
def test_words_are_no_values(text):
    assert not is_value(text)


def test_an_amount_has_separators_or_decimals():
    assert [text for text in ("12", "2021", "1,200", "$ (3.50)", "4.1%") if is_amount(text)] == [
        "1,200",
        "$ (3.50)",
        "4.1%",
    ]


def test_signs_that_stand_apart():
    assert all(map(LEADING_SIGN.fullmatch, ["$", "US$", "$(", "(", "€"]))
    assert all(map(TRAILING_SIGN.fullmatch, [")", "%", ")%", "%)"]))
