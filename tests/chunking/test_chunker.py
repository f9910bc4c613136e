import random
import re
import tracemalloc
from itertools import pairwise

import pytest

from docsluice import ParseError, Reading, chunk
from docsluice.chunking import chunks_with_starts
from docsluice.chunking.tokens import estimate_tokens
from docsluice.markup.inline import asset_image
from docsluice.model import Block, Locator, Merge
from tests.documents import block, document_of, heading, paragraph, table
from tests.support import convert
from tools.benchmarks.inputs.prose import sentences

ROWS = [("Item", "Price"), ("", "EUR"), *((f"part {n}", str(n)) for n in range(300))]


def test_a_short_section_is_one_chunk_under_its_path():
    document = document_of(
        heading("Guide"), heading("Setup", 2), paragraph("Plug it in."), heading("Use", 2), paragraph("Go.")
    )
    first, second = chunk(document)
    assert first.text == "# Guide\n\n## Setup\n\nPlug it in."
    assert (second.section_path, second.embed_text) == (("Guide", "Use"), "Guide (made) > Use\n\n## Use\n\nGo.")
    assert first.parent_id != second.parent_id


def test_the_chunks_of_a_section_share_a_parent():
    chunks = chunk(document_of(heading("Long"), paragraph(sentences(100))))
    assert len(chunks) > 1
    assert len({piece.parent_id for piece in chunks}) == 1


def test_headings_with_nothing_under_them_join_a_neighbour():
    [only] = chunk(document_of(heading("Empty"), heading("Full"), paragraph("Text."), heading("Last")))
    assert only.text == "# Empty\n\n# Full\n\nText.\n\n# Last"


def test_a_title_slide_is_embedded_with_the_next_but_not_cited():
    [only] = chunk(document_of(heading("Q3 review", slide=1), heading("Sales", slide=2), paragraph("Up.", slide=2)))
    assert only.embed_text.startswith("Q3 review (made) > Sales")
    assert only.locators == (Locator(slide=2),)


def test_untitled_slides_stay_apart_and_furniture_stays_out():
    document = document_of(paragraph("One", slide=1), block("footer", "Acme", slide=1), paragraph("Two", slide=2))
    assert [piece.text for piece in chunk(document)] == ["One", "Two"]


def test_a_document_of_headings_alone_is_not_lost():
    assert [piece.text for piece in chunk(document_of(heading("Only")))] == ["# Only"]


@pytest.mark.parametrize(
    ("text", "ending"),
    [(sentences(200), "."), ("".join(f"第{n}批设备已经通过验收，可以投入使用。" for n in range(200)), "。")],
)
def test_prose_is_cut_between_sentences(text, ending):
    chunks = chunk(document_of(paragraph(text)), overlap=0)
    assert len(chunks) > 3
    assert all(piece.text.endswith(ending) for piece in chunks)
    assert "".join(piece.text for piece in chunks).replace(" ", "") == text.replace(" ", "")


def test_a_chunk_starts_with_the_end_of_the_one_before():
    for before, after in pairwise(chunk(document_of(paragraph(sentences(200))))):
        shared = max(size for size in range(len(after.text)) if before.text.endswith(after.text[:size]))
        assert 0 < estimate_tokens(after.text[:shared]) <= 64


def test_links_and_characters_stay_whole():
    link, family = "[see this. And that](https://example.com/a.b)", "👨‍👩‍👧e\u0301🇨🇳"
    for unit in (link, family):
        chunks = chunk(document_of(paragraph(unit * 100)), max_tokens=40, overlap=0)
        whole = re.escape(link) if unit == link else "👨‍👩‍👧|e\u0301|🇨🇳"
        assert all(re.fullmatch(f"({whole})+", piece.text) for piece in chunks)


def test_own_separators_and_counter():
    document = document_of(paragraph(";".join(f"field {n:03}" for n in range(50))))
    chunks = chunk(document, max_tokens=50, overlap=0, separators=[";"], count_tokens=len)
    assert all(re.fullmatch(r"(field \d{3};?)+", piece.text) for piece in chunks)
    assert all(piece.tokens == len(piece.embed_text) <= 50 for piece in chunks)


def test_code_is_cut_at_lines_and_keeps_its_fence_and_indentation():
    lines = [f"    total_{n} = compute({n})" for n in range(200)]
    chunks = chunk(document_of(Block(kind="code", text="\n".join(lines), language="python")))
    assert len(chunks) > 1
    assert all(piece.text.startswith("```python\n") and piece.text.endswith("\n```") for piece in chunks)
    assert [line for piece in chunks for line in piece.text.splitlines()[1:-1]] == lines


def test_each_piece_of_a_table_has_caption_header_and_context():
    document = document_of(
        paragraph(sentences(14) + " Prices rose in May."),
        paragraph("Table 1: Prices"),
        table(ROWS, header_rows=2),
        paragraph("All include tax. " + sentences(14, seed=1)),
    )
    pieces = [piece for piece in chunk(document) if "| part" in piece.text]
    assert len(pieces) > 2
    for piece in pieces:
        assert "Table 1: Prices\n\n| Item | Price |\n| --- | --- |\n|  | EUR |\n| part" in piece.text
        assert "Prices rose in May." in piece.embed_text
        assert "All include tax." in piece.embed_text
    assert re.findall(r"part (\d+)", "".join(piece.text for piece in pieces)) == [str(n) for n in range(300)]


def test_a_merged_label_reaches_every_piece():
    rows = [("Region", "Town"), ("North", "t0"), *(("", f"t{n}") for n in range(1, 300))]
    chunks = chunk(document_of(table(rows, merges=(Merge(row=1, column=0, rows=300),))))
    assert sum(piece.text.count("| North | t") for piece in chunks) == 300


def test_a_piece_of_a_table_cites_its_own_pages_and_boxes():
    pages = tuple(1 + row // 50 for row in range(len(ROWS)))
    boxes = tuple(((0, row, 5, row + 1), (5, row, 9, row + 1)) for row in range(len(ROWS)))
    chunks = chunk(document_of(table(ROWS, Locator(page=1), header_rows=2, row_pages=pages, cell_boxes=boxes)))
    for piece in chunks[1:]:
        rows = [int(number) + 2 for number in re.findall(r"part (\d+)", piece.text)]
        assert [place.page for place in piece.locators] == sorted({pages[row] for row in rows})
        assert (piece.locators[0].bbox[1], piece.locators[-1].bbox[3]) == (rows[0], rows[-1] + 1)


def test_a_long_cell_goes_on_under_its_header_and_label():
    text = sentences(150)
    chunks = chunk(document_of(table([("Clause", "Wording"), ("7a", text)])))
    assert len(chunks) > 2
    assert all(piece.text.startswith("| Clause | Wording |\n| --- | --- |\n| 7a | ") for piece in chunks)
    assert " ".join(part for piece in chunks for part in re.findall(r"\| 7a \| (.*) \|", piece.text)) == text


def test_a_wide_table_is_cut_into_bands_that_keep_each_value_under_its_name():
    rows = [("id", *(f"c{n}" for n in range(400))), ("x", *(f"v{n}" for n in range(400)))]
    pairs = set()
    for piece in chunk(document_of(table(rows))):
        for part in piece.text.split("\n\n"):
            names, _, values = (line.strip("| ").split(" | ") for line in part.splitlines())
            assert (names[0], values[0]) == ("id", "x")
            pairs |= set(zip(names, values, strict=True))
    assert pairs == set(zip(*rows, strict=True))


def test_a_figure_stays_with_its_caption_and_description():
    reading = Reading()
    asset = reading.add_asset(b"picture", "image/png")
    figure = Block(kind="figure", text=f"{asset_image('Pump', asset)}\n\n{sentences(60)}", asset_id=asset)
    chunks = chunk(document_of(figure, paragraph("Figure 2. The pump"), assets=reading.assets))
    assert len(chunks) > 1
    for piece in chunks:
        assert piece.text.startswith("![Pump]")
        assert piece.text.endswith("Figure 2. The pump")
        assert piece.asset_ids == (asset,)


@pytest.mark.parametrize("headings", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_ids_survive_an_inserted_paragraph(headings, seed):
    generator = random.Random(seed)
    blocks = [
        heading(f"Part {n}") if headings and n % 30 == 0 else paragraph(sentences(generator.randint(1, 8), n + 1))
        for n in range(400)
    ]
    before = {piece.id for piece in chunk(document_of(*blocks))}
    after = {piece.id for piece in chunk(document_of(*blocks[:3], paragraph(sentences(5, 999)), *blocks[3:]))}
    assert len(before & after) >= 0.95 * len(before)


def test_ids_survive_a_row_inserted_in_a_long_csv():
    lines = [f"{n},part {n * 7},{n % 13}" for n in range(4000)]

    def ids(rows):
        return {piece.id for piece in chunk(convert("\n".join(["id,name,stock", *rows]), "parts.csv").document)}

    before = ids(lines)
    assert len(before & ids([*lines[:5], "new,part,1", *lines[5:]])) >= 0.95 * len(before)


def test_equal_chunks_get_different_ids():
    chunks = chunk(document_of(heading("A"), paragraph("Same."), heading("A"), paragraph("Same.")))
    assert len({piece.id for piece in chunks}) == 2


@pytest.mark.parametrize(("max_tokens", "overlap"), [(0, 0), (512, -1)])
def test_a_senseless_budget_is_refused(max_tokens, overlap):
    with pytest.raises(ParseError, match="must be at least"):
        chunk(document_of(paragraph("Text.")), max_tokens, overlap)


def test_a_tokenizer_that_pads_is_refused():
    with pytest.raises(ParseError, match="padding"):
        chunk(document_of(paragraph("Text.")), count_tokens=lambda text: 512)


def test_one_separator_may_be_given_as_a_string():
    document = document_of(paragraph("ab, cd;; " * 100))
    assert chunk(document, 32, 0, separators=";; ") == chunk(document, 32, 0, separators=[";; "])


@pytest.mark.parametrize(
    ("text", "name", "start"),
    [
        ("---\ntitle: Refunds\n---\n## Terms\n30 days.", "a.md", "Refunds > Terms\n"),
        ("退款办法\n\n第一章 总则\n三十天。", "a.txt", "退款办法 > 第一章 总则\n"),
        ("<title>Refunds</title><p>30 days.", "a.html", "Refunds\n"),
        ("<title>Refunds | Acme</title><h1>Refunds</h1>30 days.", "a.html", "Refunds | Acme\n"),
    ],
)
def test_a_page_is_embedded_with_its_title_once(text, name, start):
    assert chunk(convert(text, name).document)[-1].embed_text.startswith(start)


def test_the_text_around_a_table_is_embedded_on_its_own_side():
    middle = chunk(document_of(paragraph("Before."), table(ROWS), paragraph("After.")))[2]
    assert middle.embed_text == f"made\n\nBefore.\n\n{middle.text}\n\nAfter."


@pytest.mark.parametrize("budget", range(100, 140, 4))
def test_a_short_label_stays_with_its_table(budget):
    assert "| Item |" in chunk(document_of(heading("Costs"), paragraph("Unit: EUR"), table(ROWS)), budget)[0].text


@pytest.mark.parametrize("header", ["", "id,name,count\n"])
def test_ids_survive_a_row_inserted_in_a_long_table(header):
    rows = [f"{n},part {n * 7},{n * n}\n" for n in range(2000)]
    before, after = (
        {piece.id for piece in chunk(convert(header + "".join(body), "a.csv").document)}
        for body in (rows, [*rows[:5], "9,new,1\n", *rows[5:]])
    )
    assert len(before & after) >= 0.95 * len(before)


def test_a_name_over_many_columns_heads_each_band():
    months = "".join(f"<th>M{n}" for n in range(40))
    html = f"<table><tr><th>Area<th colspan=20>Sales<th colspan=20>Costs<tr><th>{months}<tr><td>N{'<td>1' * 40}"
    for piece in chunk(convert(html, "a.html").document, 128, 0):
        shown = {"Sales" if int(n) < 20 else "Costs" for n in re.findall(r"M(\d+)", piece.text)}
        assert set(re.findall("Sales|Costs", piece.text)) == shown


def unbroken(alphabet, size):
    return "".join(random.Random(0).choices(alphabet, k=size))


UNPUNCTUATED = {
    "one letter": "a" * 100_000,
    "base64": unbroken("ABCDEFGHabcdefgh0123456789+/", 60_000),
    "Chinese": unbroken([chr(code) for code in range(0x4E00, 0x5000)], 40_000),
    "a transcript": sentences(1500).lower().replace(".", ""),
}


@pytest.mark.parametrize("kind", UNPUNCTUATED)
def test_text_with_no_punctuation_gives_full_chunks_in_little_memory(kind):
    document = document_of(paragraph(text := UNPUNCTUATED[kind]))
    chunk(document_of(paragraph("The models are built on first use.")))
    tracemalloc.start()
    chunks = chunk(document, overlap=0)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert "".join(piece.text for piece in chunks).replace(" ", "") == text.replace(" ", "")
    assert sum(piece.tokens for piece in chunks) / len(chunks) > 512 * (0.65 if " " in text else 0.85)
    assert peak < 40 * len(text.encode())


@pytest.mark.parametrize("kind", ["base64", "Chinese", "a transcript"])
def test_ids_survive_an_edit_in_text_with_no_punctuation(kind):
    text = UNPUNCTUATED[kind]
    edits = [text[:place] + text[500:510] + text[place:] for place in range(0, 6000, 1000)]
    before, *afters = ({piece.id for piece in chunk(document_of(paragraph(each)))} for each in (text, *edits))
    assert sum(len(before & after) for after in afters) >= 0.9 * len(before) * len(afters)


def test_each_chunk_knows_where_its_own_text_starts():
    document = document_of(paragraph(text := sentences(100)), heading("Prices"), table(ROWS, header_rows=2))
    found = chunks_with_starts(document)
    offsets = [start.offset for _, start in found if start.block_id == document.blocks[0].id]
    assert len(offsets) > 2
    for (piece, _), start, end in zip(found, offsets, [*offsets[1:], None], strict=False):
        assert piece.text.endswith(text[start:end].strip())
    assert found[len(offsets)][1] == (document.blocks[1].id, 0)
    for piece, start in found[len(offsets) + 1 :]:
        assert re.search(r"part \d+", piece.text)[0] == ROWS[start.offset][0]


def test_in_a_form_with_no_header_each_row_is_somewhere_under_the_one_above():
    rows = [(f"row {n}", "10", "20") for n in range(200)]
    chunks = chunk(document_of(table(rows, header_rows=0)))
    assert len(chunks) > 2
    assert all(any(f"row {n} | 10 | 20 |\n| row {n + 1} |" in piece.text for piece in chunks) for n in range(199))
