"""Small files of our own, each after a fault that users report in other parsers."""

import json

import pytest

import docsluice
from tests.support import CASES
from tools.benchmarks.score.cases import faults

EXPECTED = json.loads((CASES / "expected.json").read_bytes())


@pytest.mark.parametrize("name", EXPECTED)
def test_case(name):
    assert faults(docsluice.to_markdown(docsluice.parse(CASES / name)), EXPECTED[name]) == []
