"""Small files of our own, each after a fault that users report in other parsers."""

import json
import re

import pytest

import docsluice
from tests.support import CASES
from tools.benchmarks.score.cases import faults

EXPECTED = json.loads((CASES / "expected.json").read_bytes())


@pytest.mark.parametrize("name", EXPECTED)
def test_case(name):
    assert faults(docsluice.to_markdown(docsluice.parse(CASES / name)), EXPECTED[name]) == []


def cases(folder):
    """Return each file with its expectations. Those that need OCR are slow."""
    found = json.loads((CASES / folder / "expected.json").read_bytes())
    return [
        pytest.param(CASES / folder / name, expected, id=name, marks=[pytest.mark.slow] * ("OCR" in expected["why"]))
        for name, expected in found.items()
    ]


@pytest.mark.parametrize(("path", "expected"), [*cases("structure"), *cases("seen")])
def test_structure_and_what_is_seen(path, expected):
    document = docsluice.parse(path, ocr="rapidocr" if "OCR" in expected["why"] else "off")
    assert faults(docsluice.to_markdown(document), expected) == []


@pytest.mark.parametrize(("path", "expected"), cases("told"))
def test_a_file_is_read_right_or_the_user_is_told_why_not(path, expected):
    try:
        document = docsluice.parse(path)
    except docsluice.ParseError as error:
        is_right, messages = False, [error.message]
    else:
        is_right = not faults(docsluice.to_markdown(document), expected)
        messages = [warning.message for warning in document.warnings]
    cause = "damaged|cut short" if path.suffix == ".pdf" else "DOCSLUICE_ENCODING"
    assert is_right or any(re.search(cause, message) for message in messages)
