"""Files inside files: archives and embedded documents, under one budget."""

import struct
import subprocess
import sys
from io import BytesIO
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st

import docsluice
from docsluice import ParseError, Settings
from docsluice.parts import open_part
from docsluice.readers.office.embedded import packaged_file
from docsluice.reading import open_file
from tests.readers.word.build import docx, p, png
from tests.support import ROOT, convert

SAMPLES = ROOT / "samples"


def zipped(files, method=ZIP_DEFLATED):
    packed = BytesIO()
    with ZipFile(packed, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def test_each_inner_file_is_a_section_with_its_own_places():
    sheet = (SAMPLES / "budget.xlsx").read_bytes()
    data = zipped(
        {"z.md": "# Title\n\nText", "a/in.zip": zipped({"b.xlsx": sheet}), "__MACOSX/._z.md": "x", "e.txt": ""}
    )
    document = convert(data, "all.zip").document
    assert [part.path for part in document.parts] == ["a/in.zip", "a/in.zip/b.xlsx", "z.md"]
    assert [(block.text, block.level) for block in document.blocks[-3:]] == [("z.md", 1), ("Title", 2), ("Text", None)]
    assert document.blocks[-1].section_path == ("z.md", "Title")
    alone = convert(sheet, "b.xlsx").document.blocks
    inside = [block for block in document.blocks if block.locator.part == "a/in.zip/b.xlsx"][1:]
    assert [(b.text, b.locator.cell_range) for b in inside] == [(b.text, b.locator.cell_range) for b in alone]
    assert open_part(open_file(data, "all.zip", Settings()), "a/in.zip/b.xlsx").data == sheet
    assert document.warnings == ()


def test_a_file_that_cannot_be_read_is_a_warning_and_a_scan_makes_the_result_partial():
    document = convert(zipped({"a.pdf": "%PDF-1.7 cut", "b.txt": "Kept", "c.png": png()}), "all.zip").document
    assert [(w.code, w.locator.part) for w in document.warnings] == [
        ("damaged_part", "a.pdf"),
        ("page_unread", "c.png"),
    ]
    assert document.is_partial
    assert "Kept" in docsluice.to_markdown(document)


def test_an_archive_with_nothing_readable_is_no_success():
    with pytest.raises(ParseError, match="rare method") as refusal:
        convert(zipped({"a.txt": "Text"}, ZIP_BZIP2), "all.zip")
    assert refusal.value.code == "empty"


def test_inner_files_never_go_to_document_mind():
    keys = {"docmind_access_key_id": "id", "docmind_access_key_secret": "s", "routing": "docmind"}
    document = convert(zipped({"a.docx": docx(p("Text"))}), "all.zip", **keys).document
    assert document.blocks[-1].origin.reader == "word"


@pytest.mark.parametrize(("name", "encoding"), [("合同.txt", "gbk"), ("合同.txt", "utf-8"), ("Übersicht.txt", "cp437")])
def test_unmarked_names(name, encoding):
    raw = name.encode(encoding)
    data = zipped({"x" * len(raw): "Text"}).replace(b"x" * len(raw), raw)
    assert convert(data, "all.zip").document.parts[0].path == name


def nested(depth):
    return zipped({"in.zip": nested(depth - 1)} if depth else {"a.txt": "Text"})


@pytest.mark.parametrize(
    ("data", "settings", "limit"),
    [
        (nested(12), {}, "MAX_PART_DEPTH"),
        (zipped(dict.fromkeys("abc", zipped(dict.fromkeys("defg", "x")))), {"max_zip_entries": 10}, "MAX_ZIP_ENTRIES"),
        (zipped(dict.fromkeys("abc", zipped({"a.txt": "x " * 500}))), {"max_unzipped_bytes": 2500}, "UNZIPPED_BYTES"),
        (zipped(dict.fromkeys("abc", (SAMPLES / "report.pdf").read_bytes())), {"max_pages": 3}, "MAX_PAGES"),
        (zipped(dict.fromkeys(["a.csv", "b.csv", "c.csv"], "a,b\n1,2")), {"max_cells": 10}, "MAX_CELLS"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_limits_count_all_inner_files_together(data, settings, limit):
    with pytest.raises(ParseError, match=limit):
        convert(data, "all.zip", **settings)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the caps")
def test_an_archive_of_archives_of_gigabytes_is_refused_under_a_cap_on_memory_and_time(tmp_path):
    data = zipped({"a.txt": "word " * 1_000_000})
    for _ in range(4):
        data = zipped({f"{n}.zip": data for n in range(10)})
    (tmp_path / "bomb.zip").write_bytes(data)
    program = (
        "import resource as r, sys; r.setrlimit(r.RLIMIT_AS, (2**30, 2**30)); r.setrlimit(r.RLIMIT_CPU, (60, 60))\n"
        "import docsluice\ntry: docsluice.parse(sys.argv[1])\nexcept docsluice.ParseError as error: print(error.code)"
    )
    assert subprocess.check_output([sys.executable, "-c", program, tmp_path / "bomb.zip"], text=True) == "too_large\n"


@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=8), min_size=1, unique=True))
def test_any_names_give_distinct_paths_that_lead_back_to_their_files(names):
    data = zipped({f"{name}x.txt": f"Text {index}" for index, name in enumerate(names)})
    document, file = convert(data, "all.zip").document, open_file(data, "all.zip", Settings())
    texts = {block.locator.part: block.text for block in document.blocks if block.kind == "paragraph"}
    assert len(texts) == len(document.parts)
    assert all(open_part(file, path).data.decode() == text for path, text in texts.items())


def test_a_document_embedded_in_word_is_a_part_and_other_objects_are_warned_of():
    objects = [p(f'<w:r><w:object><o:OLEObject r:id="{name}"/></w:object></w:r>') for name in ("In.docx", "eq.bin")]
    data = docx(p("Outer"), *objects, objects[0], files={"In.docx": docx(p("Inner")), "eq.bin": b"\0\1\2"})
    document = convert(data, "a.docx").document
    assert [(block.text, block.locator.part) for block in document.blocks] == [
        ("Outer", None),
        ("In.docx", "In.docx"),
        ("Inner", "In.docx"),
    ]
    assert [warning.code for warning in document.warnings] == ["content_skipped"]


def test_a_packaged_file_keeps_its_own_name():
    path = "C:\\临时\\名单.txt"
    head = b"\0\0\0\0\2\0label\0C:\\??.txt\0\0\0\3\0" + struct.pack("<I", 2) + b"t\0" + struct.pack("<I", 4)
    assert packaged_file(head + b"Text" + struct.pack("<I", len(path)) + path.encode("utf-16-le")) == (
        "名单.txt",
        b"Text",
    )
