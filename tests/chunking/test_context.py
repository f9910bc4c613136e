from hashlib import sha256

import pytest

from docsluice import Reading, chunk, parse
from docsluice.chunking.changes import chunk_changes
from docsluice.chunking.titles import name_words, real_title
from docsluice.metadata import with_custom
from docsluice.model import Metadata
from docsluice.writers.citations import describe_place
from docsluice.writers.folder import load_chunks
from tests.documents import document_of, heading, paragraph
from tests.support import FIXTURES, convert
from tools.benchmarks.inputs.prose import sentences

POLICY = "# Travel policy\n\nBook early.\n\n## Trains\n\nSecond class.\n"


def chunks_of(text, name):
    return chunk(convert(text, name).document)


def test_a_chunk_names_its_document_and_hashes_what_is_embedded():
    document = convert(POLICY, "hr/acme-2024.md").document
    last = chunk(document)[-1]
    assert (last.document_id, last.source) == (document.id, "hr/acme-2024.md")
    assert last.embed_text.startswith("Travel policy (acme 2024) > Trains\n\n")
    assert last.embed_hash == sha256(last.embed_text.encode()).hexdigest()


@pytest.mark.parametrize("name", ["old/2019/travel.md", "Travel_Policy final v2 (1).md", "scan0001.md"])
def test_vectors_outlive_a_move_and_a_new_name_that_says_nothing_new(name):
    before, after = chunks_of(POLICY, "travel.md"), chunks_of(POLICY, name)
    assert [piece.embed_hash for piece in before] == [piece.embed_hash for piece in after]
    assert not {piece.id for piece in before} & {piece.id for piece in after}


@pytest.mark.parametrize(
    "stored",
    [
        "Microsoft Word - draft3",
        "lending_package2.docx",
        "PowerPoint Presentation",
        "Slide 1",
        "Untitled spreadsheet",
        "doi:10.1016/j.jhydrol.2005.01.006",
        "0000764478-17-000008",
        "Master_Agreement_V1",
        "标准网 www.example.org",
        "新建 Microsoft Word 文档",
        "C:\\Users\\li\\offer",
    ],
)
def test_a_leftover_is_no_title(stored):
    assert real_title(stored, "pdf", [paragraph("Text.")]) is None
    assert real_title(stored, "pdf", [heading("Supply terms", page=1), paragraph("Text.")]) == "Supply terms"


def test_a_templates_title_gives_way_to_the_one_on_the_page():
    blocks = [heading("Plans for the north", slide=1), paragraph(sentences(60) + " Sales kickoff.", slide=2)]
    assert real_title("Quarterly results of the south", "pptx", blocks) == "Plans for the north"
    assert real_title("Sales kickoff", "pptx", blocks) == "Sales kickoff"


@pytest.mark.parametrize(
    ("blocks", "title"),
    [
        ([heading("比亚迪"), heading("季度报告"), paragraph("正文"), heading("提示", 2)], "比亚迪季度报告"),
        ([heading("Acme", page=1), heading("Benefits", 2, page=1), heading("Dental", page=2)], "Acme Benefits"),
        ([heading("Handbook"), heading("Leave"), paragraph("Text."), heading("Pay")], "Handbook"),
        ([heading("Leave"), paragraph("Text."), heading("Pay"), paragraph("Text.")], None),
        (
            [heading("Form 10-K"), paragraph("No. 1"), heading("Acme"), *[paragraph("Text.")] * 12, heading("Part I")],
            "Form 10-K Acme",
        ),
        ([heading("2024 Annual Report"), paragraph("Text.")], "2024 Annual Report"),
        ([heading("1. Scope"), paragraph("Text.")], None),
        ([heading("Contents", page=1), paragraph("Text.", page=2)], None),
    ],
)
def test_the_first_heading_is_the_title_unless_it_is_a_sections(blocks, title):
    assert real_title(None, "pdf", blocks) == title


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("a/Kyndryl_MSA-2024 FINAL (2).pdf", "Kyndryl MSA 2024"),
        ("采购合同 - 副本.docx", "采购合同"),
        ("Microsoft Word - draft3.docx.pdf", ""),
        ("IMG_2034.jpg", ""),
        ("3f2b8c1e-0a4d-4e5f-9b6a-7c8d9e0f1a2b.pdf", ""),
    ],
)
def test_a_file_name_gives_only_its_telling_words(name, words):
    assert name_words(name) == words


def test_metadata_reaches_every_chunk_and_a_change_to_it_embeds_nothing():
    metadata = Metadata(title="Slide 1", author="Li", keywords=("a", "b"), front_matter={"group": "all"})
    document = document_of(paragraph(sentences(100)), metadata=metadata)
    before, after = (chunk(with_custom(document, {"group": group})) for group in ("staff", "board"))
    assert all(piece.metadata == {"author": "Li", "keywords": ["a", "b"], "group": "board"} for piece in after)
    assert chunk_changes(before, after, None) == {
        "previous": None,
        "added": [],
        "removed": [],
        "moved": [piece.id for piece in before],
    }


def test_no_chunk_crosses_from_one_inner_file_into_another():
    rows = "".join(f"part {n},{n}\n" for n in range(300))
    files = {"bare.md": "# Only a title", "parts.csv": f"name,size\n{rows}", "terms.md": POLICY}
    files = {"faq.html": "<title>Refunds</title><h2>When</h2>In May.<h2>How</h2>By card.", **files}

    def read_bundle(file):
        reading = Reading()
        for name, text in files.items():
            reading.attach(name, text.encode)
        return reading

    chunks = chunk(parse(b"bundle", name="bundle.txt", readers=[read_bundle]))
    assert {frozenset(place.part for place in piece.locators) for piece in chunks} == {
        frozenset({name}) for name in files
    }
    assert not any("Only a title" in piece.embed_text for piece in chunks if piece.locators[0].part != "bare.md")
    assert chunks[1].embed_text.startswith("bundle > faq.html > Refunds > How\n")
    assert describe_place(chunks[-1].locators) == "terms.md, lines 5-7"
    assert chunks[-1].metadata["title"] == "Travel policy"


def test_chunks_that_the_first_release_stored_still_open():
    chunks = load_chunks((FIXTURES / "stored/1/report.pdf/chunks.jsonl").read_bytes())
    assert chunks[0].text
    assert chunks[0].document_id is None
