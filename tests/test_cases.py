"""Small files of our own, each after a fault that users report in other parsers."""

import json

import pytest

import docsluice
from tests.benchmarks.score.cases import faults
from tests.support import CASES

EXPECTED = json.loads((CASES / "expected.json").read_bytes())


@pytest.mark.parametrize("name", EXPECTED)
def test_case(name):
    assert faults(docsluice.to_markdown(docsluice.parse(CASES / name)), EXPECTED[name]) == []
