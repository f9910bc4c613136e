import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import docsluice
from tests.support import convert


def texts(data, name, **settings):
    return [block.text for block in convert(data, name, **settings).document.blocks]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.json", '{"v": 1.10, "staff": [{"name": "\\u5f20\\u4e09", "in": "NO"}, {"name": "Ann", "in": "SE"},]}'),
        ("a.jsonl", '{\n"v": 1.10,\n"staff": [{"name": "张三", "in": "NO"},\n{"name": "Ann", "in": "SE"}]}'),
        ("a.yml", "v: 1.10\nstaff:\n- name: 张三\n  in: NO\n- {name: Ann, in: 'SE'}\n"),
    ],
)
def test_each_record_has_its_path_its_keys_and_its_values_as_typed(name, data):
    assert texts(data, name) == ["v: 1.10", "staff[0]:\n  name: 张三\n  in: NO", "staff[1]:\n  name: Ann\n  in: SE"]


@pytest.mark.parametrize(
    ("name", "data", "cited"),
    [
        ("a.json", '[{"名": "甲"},\r\n {"名": "乙"}]', '{"名": "乙"}'),
        ("a.jsonl", '{"名": "甲"}\n{"名": "乙"}\n', '{"名": "乙"}'),
        ("a.yaml", "- 名: 甲\n- 名: 乙\n", "名: 乙"),
        ("a.xml", "<r><i><名>甲</名></i>\n<i><名>乙</名></i></r>", "<i><名>乙</名></i>"),
    ],
)
def test_a_record_is_cited_by_its_bytes_and_lines(name, data, cited):
    span = convert(data, name).document.blocks[-1].locator.span
    assert (data.encode()[span.start : span.end].decode(), span.start_line, span.end_line) == (cited, 2, 2)


def test_xml_keeps_attributes_comments_and_sentences():
    data = """
        <?xml version="1.0" encoding="GBK"?>
        <shop xmlns="urn:x"><book id="1"><!-- new --><about>A <b>very</b> <i>good</i> read &amp; more</about></book>
        <book id="2"><price unit="EUR">4.50</price><sold/></book></shop>"""
    assert texts(data, "a.xml") == [
        "shop.book[0]:\n  @id: 1\n  # new\n  about: A very good read & more",
        "shop.book[1]:\n  @id: 2\n  price:\n    @unit: EUR\n    text: 4.50\n  sold:",
    ]


def test_xml_fetches_nothing_and_does_not_blow_up(tmp_path):
    (tmp_path / "secret").write_text("hunter2")
    assert texts(f'<!DOCTYPE a [<!ENTITY s SYSTEM "{tmp_path}/secret">]><a>x&s;</a>', "a.xml") == ["a: x"]
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    try:
        found = texts(f'<!DOCTYPE a [<!ENTITY e0 "ha ha ha ha">{laughs}]><a>&e9;</a>', "a.xml")
    except docsluice.ParseError as error:
        assert error.code == "too_large"
    else:  # a newer expat stops by itself, and the text is kept as typed
        assert len("".join(found)) < 1000


def test_yaml_keeps_comments_and_leaves_aliases_as_they_are():
    data = "# Shared\nbase: &b {port: 80}  # open\nweb: *b\nnote: 'no # comment'\n"
    assert texts(data, "a.yaml") == ["# Shared", "base:\n  # &b\n  port: 80", "# open\nweb: *b\nnote: no # comment"]


@pytest.mark.parametrize(
    ("name", "data"), [("a.json", '{"a": 1,\n"b": oops}'), ("a.yaml", "a: 1\nb: {{ x }}"), ("a.xml", "<a>\n<b></a>")]
)
def test_a_broken_file_is_kept_as_typed(name, data):
    document = convert(data, name).document
    assert [block.text for block in document.blocks] == [data]
    assert [(warning.code, "line 2" in warning.message) for warning in document.warnings] == [("damaged_part", True)]


def test_a_broken_line_costs_no_other():
    document = convert('{"a": 1}\n{"a": [2\n\n{"a": 3}', "a.ndjson").document
    assert [block.text for block in document.blocks] == ["[0]:\n  a: 1", '- {"a": [2', "[2]:\n  a: 3"]
    assert document.warnings[0].locator.span.start_line == 2


def test_records_stay_whole_in_chunks_and_a_large_one_keeps_its_path():
    orders = [{"id": f"start{n}", "about": "some words " * (n * 5), "end": f"stop{n}"} for n in range(30)]
    large = {f"key{n}": "more words " * 20 for n in range(40)}
    chunks = docsluice.chunk(convert(json.dumps({"orders": orders, "large": large}), "a.json").document)
    for n in range(30):
        assert any(f"orders[{n}]" in c.text and f"start{n}\n" in c.text and f"stop{n}\n" in c.text for c in chunks)
    assert all("large:" in c.text for c in chunks if "key" in c.text)


@pytest.mark.parametrize(("name", "data"), [("a.json", "[" * 500), ("a.yaml", "[" * 500), ("a.xml", "<a>" * 500)])
def test_deep_nesting_is_refused(name, data):
    with pytest.raises(docsluice.ParseError, match="MAX_DEPTH"):
        convert(data, name)


WORDS = st.text("abc张三", min_size=1, max_size=6)
VALUES = st.recursive(
    WORDS, lambda inner: st.lists(inner, min_size=1) | st.dictionaries(WORDS, inner, min_size=1), max_leaves=8
)


def words_in(value):
    if isinstance(value, str):
        return [value]
    return [
        word for inner in ([*value, *value.values()] if isinstance(value, dict) else value) for word in words_in(inner)
    ]


@given(st.dictionaries(WORDS, VALUES, min_size=1, max_size=3))
def test_json_and_yaml_agree_and_lose_no_key_or_value(value):
    found = texts(json.dumps(value), "a.json")
    assert found == texts(yaml.safe_dump(value, sort_keys=False), "a.yaml") or "&id" in yaml.safe_dump(value)
    assert all(word in "\n".join(found) for word in words_in(value))


def test_code_is_kept_as_typed_with_a_block_for_each_definition():
    data = "import os\r\n\r\n\r\ndef f():\r\n    a = '*b*'\r\n\r\n    return a\r\n"
    blocks = convert(data, "tool.PY").document.blocks
    assert [(block.text, block.language, block.locator.span.start_line) for block in blocks] == [
        ("import os", "py", 1),
        ("def f():\n    a = '*b*'\n\n    return a", "py", 4),
    ]
