"""What holds for any document, budget and tokenizer. Every word of a made document is unique, so it can be traced."""

import re
from itertools import count

from hypothesis import given, settings
from hypothesis import strategies as st

from docsluice import chunk
from docsluice.chunking.tokens import estimate_tokens
from tests.documents import block, document_of, table
from tests.support import convert

WORD = re.compile(r"w\d+")
COUNTERS = st.sampled_from(
    [
        estimate_tokens,
        lambda text: len(text.split()) + 2,
        lambda text: len(text.encode()) // 3,
        lambda text: estimate_tokens(text) + 3 * text.count("\n\n") ** 2,  # a whole costs more than its pieces
    ]
)
BUDGETS = st.tuples(st.sampled_from([16, 40, 128, 512]), st.sampled_from([0, 8, 64]))
KINDS = ["heading", "paragraph", "paragraph", "list", "quote", "code", "formula", "caption", "note", "figure", "table"]
SIZES = st.sampled_from([1, 2, 5, 30, 200])
JOINTS = st.sampled_from([" ", "。", ". X ", "，中文", "\n"])


def words(numbers, size, joint=" "):
    return joint.join(f"w{next(numbers)}" for _ in range(size))


@st.composite
def documents(draw):
    numbers, blocks, slide = count(), [], 1
    for kind in draw(st.lists(st.sampled_from(KINDS), min_size=1, max_size=12)):
        slide += draw(st.integers(0, 5)) == 5
        if kind == "table":
            width, height, size = draw(st.sampled_from([(1, 1, 1), (3, 40, 1), (40, 2, 1), (2, 3, 80)]))
            rows = [[words(numbers, size) for _ in range(width)] for _ in range(height)]
            place = block("table", "", slide=slide).locator
            blocks.append(table(rows, place, header_rows=draw(st.integers(0, min(2, height)))))
        else:
            text = words(numbers, 2 if kind == "heading" else draw(SIZES), draw(JOINTS))
            blocks.append(block(kind, text, draw(st.integers(1, 3)), slide=slide))
    return document_of(*blocks)


@settings(max_examples=150)
@given(documents(), BUDGETS, COUNTERS)
def test_no_chunk_is_over_budget_and_no_text_is_lost(document, budget, counter):
    chunks = chunk(document, *budget, count_tokens=counter)
    assert all(piece.tokens == counter(piece.embed_text) <= budget[0] for piece in chunks)
    assert len({piece.id for piece in chunks}) == len(chunks)
    shown = set(WORD.findall(" ".join(piece.text for piece in chunks)))
    embedded = set(WORD.findall(" ".join(piece.embed_text for piece in chunks)))
    for source in document.blocks:
        assert set(WORD.findall(source.text)) <= (embedded if source.kind == "heading" else shown)


@settings(max_examples=100)
@given(documents(), st.sampled_from([128, 512]))
def test_a_chunk_keeps_to_its_section_and_names_its_blocks(document, max_tokens):
    blocks = {source.id: source for source in document.blocks}
    for piece in chunk(document, max_tokens):
        own = [blocks[block_id] for block_id in piece.block_ids]
        body = [source for source in own if source.kind != "heading"]
        slide = {source.locator.slide for source in own}
        assert len(slide) == 1
        assert all(source.section_path == piece.section_path for source in body)
        assert set(WORD.findall(piece.text)) <= {word for source in own for word in WORD.findall(source.text)}
        if max_tokens == 512:
            assert body or all(other.kind == "heading" for other in blocks.values() if other.locator.slide in slide)


@settings(max_examples=60)
@given(
    st.lists(st.tuples(SIZES, JOINTS), min_size=1, max_size=6),
    st.sampled_from(["a.txt", "a.md"]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_spans_hold_exactly_the_chunks_words(paragraphs, name, newline):
    numbers = count()
    data = "\n\n".join(words(numbers, *shape) for shape in paragraphs).replace("\n", newline).encode()
    for piece in chunk(convert(data, name).document, 64, 8):
        cited = " ".join(data[place.span.start : place.span.end].decode() for place in piece.locators)
        assert WORD.findall(cited) == WORD.findall(piece.text)
        for span in (place.span for place in piece.locators):
            assert span.start_line == data[: span.start].count(b"\n") + 1


@settings(max_examples=20)
@given(st.integers(1, 350), st.sampled_from([64, 512]))
def test_cell_ranges_hold_exactly_the_chunks_rows(rows, max_tokens):
    data = "name,size\n" + "".join(f"w{row},{row}\n" for row in range(2, rows + 2))
    for piece in chunk(convert(data, "a.csv").document, max_tokens):
        ranges = [re.fullmatch(r"A(\d+):B(\d+)", place.cell_range).groups() for place in piece.locators]
        cited = [f"w{row}" for top, bottom in ranges for row in range(max(2, int(top)), int(bottom) + 1)]
        assert cited == WORD.findall(piece.text)
