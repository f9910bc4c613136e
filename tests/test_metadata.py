import json

import pytest

from docsluice import ParseError
from docsluice.inputs import described_file
from docsluice.metadata import custom_metadata, read_sidecar


def sidecar(**attributes):
    return json.dumps({"metadataAttributes": attributes}, ensure_ascii=False)


def test_both_of_bedrocks_forms_are_read_and_the_sidecar_wins():
    data = sidecar(
        year={"value": {"type": "NUMBER", "numberValue": 2024}, "includeForEmbedding": True},
        groups={"value": {"type": "STRING_LIST", "stringListValue": ["hr", "legal"]}},
        public={"value": {"type": "BOOLEAN", "booleanValue": False}},
        team="sales",
    )
    expected = {"groups": ["hr", "legal"], "public": False, "site": "Leeds", "team": "sales", "year": 2024}
    assert custom_metadata({"team": "all", "site": "Leeds"}, data.encode()) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_sidecar_may_be_saved_as_notepad_does(encoding):
    assert custom_metadata(sidecar=sidecar(部门="财务").encode(encoding)) == {"部门": "财务"}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not valid JSON at line 1"),
        (b'{"team": "hr"}', "must have the form"),
        (sidecar(部门="财务").encode("gbk"), "UTF-8"),
        (sidecar(team=None).encode(), "'team' must be a string"),
        (sidecar(team={"value": {"type": "STRING"}}).encode(), "'team' must be a string"),
        (sidecar(size=float("nan")).encode(), "'size' must be a string"),
        (sidecar(notes="x" * 9000).encode(), "more than 8,192 bytes"),
        (b'{"metadataAttributes": {"a": "\\ud800"}}', "not valid Unicode"),
    ],
)
def test_a_bad_sidecar_is_refused_with_the_cause(data, cause):
    with pytest.raises(ParseError, match=cause):
        custom_metadata(sidecar=data)


def test_a_sidecar_is_known_by_its_name():
    names = ["hr/a.pdf.metadata.json", "project.metadata.json", "v1.2/project.metadata.json", "a.json"]
    assert [described_file(name) for name in names] == ["hr/a.pdf", None, None, None]


def test_a_sidecar_that_cannot_be_read_is_not_taken_for_none(tmp_path):
    assert read_sidecar(tmp_path / "a.pdf") is read_sidecar(tmp_path / ("long" * 63)) is None
    (tmp_path / "a.pdf.metadata.json").symlink_to("gone")
    with pytest.raises(ParseError, match="cannot be read"):
        read_sidecar(tmp_path / "a.pdf")
