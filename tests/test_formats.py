from io import BytesIO
from zipfile import ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docsluice import Block, ParseError, Reading, Settings, parse
from docsluice.reading import open_file
from tests.support import CASES, corpus_files

PDF = b"%PDF-1.7\n"
DOCX = (CASES / "footnotes.docx").read_bytes()
BINARY = bytes(range(256)) * 8


def format_of(data, name, **declared):
    return open_file(data, name, Settings(), **declared).format


def zip_of(*names):
    with ZipFile(buffer := BytesIO(), "w") as archive:
        for name in names:
            archive.writestr(name, "x")
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("data", "name", "declared", "expected"),
    [
        (b"# Hi", "NOTES.MD", {}, "md"),
        (b"a,b", "x.txt", {"file_type": ".CSV"}, "csv"),
        (b"a,b", "x.md", {"mime_type": "text/csv"}, "md"),
        (b"a,b", "upload", {"mime_type": "Text/CSV; charset=utf-8"}, "csv"),
        (b"Read me", "README", {}, "txt"),
        (PDF, "x.docx", {}, "pdf"),
        (PDF, "x.txt", {}, "pdf"),
        (b"\r\n" + PDF, "x.pdf", {}, "pdf"),
        (b"Files start with " + PDF, "x.md", {}, "md"),
        (b"BMW sales rose in the third quarter", "x.txt", {}, "txt"),
        (DOCX, "x.xls", {}, "docx"),
        (b"<html><table></table>", "export.xls", {}, "html"),
        (b"<!-- report --><style></style><table></table>", "export.xls", {}, "html"),
        ("<html><table></table>".encode("utf-16"), "export.xls", {}, "html"),
        (b"<table><tr><td>a</table>", "export.csv", {}, "html"),
        (b"a\tb\n1\t2", "export.xls", {}, "csv"),
    ],
)
def test_the_bytes_have_the_last_word(data, name, declared, expected):
    assert format_of(data, name, **declared) == expected


@pytest.mark.parametrize(
    ("data", "name", "code", "cause"),
    [
        (b"", "x.pdf", "empty", "no bytes"),
        (BINARY, "x.txt", "unsupported_format", "binary"),
        (BINARY, "x.pdf", "corrupt", "PDF"),
        (b"Access denied", "x.docx", "corrupt", "holds text"),
        (b'<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">', "x.xls", "unsupported_format", "XLSX"),
        (b"print(1)", "x.py", "unsupported_format", "'.py'"),
        (b"{\\rtf1 Hi}", "x.doc", "unsupported_format", "RTF"),
        (zip_of("a.txt"), "x.docx", "unsupported_format", "zip"),
        (zip_of("xl/workbook.bin"), "x.xlsx", "unsupported_format", "XLSB"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(2000), "x.doc", "corrupt", "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(data, name, code, cause):
    with pytest.raises(ParseError, match=cause) as refusal:
        format_of(data, name)
    assert (refusal.value.code, refusal.value.status) == (code, 422)


@pytest.mark.parametrize("limit", [{"max_file_bytes": 100}, {"max_zip_entries": 2}])
def test_a_limit_names_its_setting(limit):
    with pytest.raises(ParseError, match=f"DOCSLUICE_{next(iter(limit)).upper()}") as refusal:
        open_file(DOCX, "x.docx", Settings(**limit))
    assert (refusal.value.code, refusal.value.status) == ("too_large", 413)


@pytest.mark.parametrize("path", corpus_files("office/legacy/*"), ids=lambda path: path.name)
def test_an_old_binary_file_is_known_under_a_new_suffix(path):
    assert format_of(path.read_bytes(), path.name + "x") == path.suffix[1:]


@pytest.mark.parametrize("path", corpus_files("office/encrypted/*"), ids=lambda path: path.name)
def test_a_password_is_found_before_any_reader_runs(path):
    with pytest.raises(ParseError) as refusal:
        format_of(path.read_bytes(), path.name)
    assert refusal.value.code == "encrypted"


@given(st.sampled_from([b"", b"PK\x03\x04", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"]), st.binary(max_size=600), st.text())
def test_any_bytes_under_any_name_give_a_format_or_a_refusal(start, rest, name):
    try:
        assert format_of(start + rest * 4, name)
    except ParseError as error:
        assert error.status == 422


def test_names_that_the_locale_could_not_decode_stay_apart():
    names = ["中.txt".encode(encoding).decode("ascii", "surrogateescape") for encoding in ("utf-8", "gbk")]
    assert [open_file(b"a", name, Settings()).name for name in names] == ["中.txt", r"\xd6\xd0.txt"]


def test_the_users_own_reader_is_given_text_of_any_suffix():
    def read_json(file):
        return Reading(blocks=[Block(kind="code", text=file.data.decode())])

    assert parse(bytearray(b"[1]"), name="a.json", readers=[read_json]).blocks[0].text == "[1]"
