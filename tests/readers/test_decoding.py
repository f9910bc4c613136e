import pytest

import docsluice
from tests.support import convert, corpus_files

SUFFIXES = ["txt", "md", "html", "csv", "tsv"]
TEXT = "会议改到周三下午，地点不变。请各部门准时参加。"


def refusal(data, suffix):
    with pytest.raises(docsluice.ParseError) as error:
        convert(data, f"a.{suffix}")
    return error.value.code


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_the_encoding_changes_nothing(suffix, encoding):
    assert convert(TEXT.encode(encoding), f"a.{suffix}").document.blocks == convert(TEXT, f"a.{suffix}").document.blocks


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf", b" \r\n\t\n"])
def test_a_file_with_nothing_in_it_is_empty(suffix, data):
    assert refusal(data, suffix) == "empty"


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gb18030"])
def test_a_file_cut_inside_a_character_is_corrupt(suffix, encoding):
    assert refusal(TEXT.encode(encoding)[:-1], suffix) == "corrupt"


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("encoding", ["utf-8", "gb18030"])
def test_one_broken_byte_never_garbles_a_chinese_file(suffix, encoding):
    line = f"{TEXT}\n".encode(encoding)
    assert refusal(line * 5 + line[1:] + line * 5, suffix) == "corrupt"


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_an_encoding_that_is_only_a_guess_is_named(suffix):
    [warning] = convert(("1,2,3\n" * 90 + "4,5,23°\n").encode("cp1252"), f"a.{suffix}").document.warnings
    assert warning.code == "ambiguous_input"
    assert "UTF-8" in warning.message


@pytest.mark.parametrize(
    "path", [path for kind in SUFFIXES for path in corpus_files(f"office/{kind}/*")], ids=lambda path: path.name
)
def test_public_files_are_not_garbled(path):
    document = docsluice.parse(path)
    markdown = docsluice.to_markdown(document)
    if "umlauts" in path.name:  # seven letters, which several encodings share
        assert "äöüß" in markdown
    else:  # a short file in a code page cannot be told from UTF-8 with a broken byte
        codes = [warning.code for warning in document.warnings if warning.code != "picture_unread"]
        assert codes == ["ambiguous_input"] * ("cp1252" in path.name)
    assert not {"\ufffd", "\ufeff", "\0"} & set(markdown)
    if "zh" in path.name:
        assert "的" in markdown or "姓名" in markdown


@pytest.mark.parametrize("suffix", [*SUFFIXES, "py"])
def test_a_broken_byte_in_english_gets_a_message_and_the_setting_reads_the_rest(suffix):
    data = "The warden said “Don’t feed the geese”.\nA".encode() + b"\xff" + " path — closed — opens soon.\n".encode()
    assert "DOCSLUICE_ENCODING" in convert(data, f"a.{suffix}").document.warnings[0].message
    document = convert(data, f"a.{suffix}", encoding="utf-8").document
    assert "“Don’t feed the geese”" in docsluice.to_markdown(document)
    assert [warning.message for warning in document.warnings] == [
        "Characters that are broken in utf-8: 1, from line 2 on."
    ]


def test_an_unknown_encoding_is_refused():
    with pytest.raises(ValueError, match="names no encoding"):
        docsluice.Settings(encoding="base64")
