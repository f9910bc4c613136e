from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from docsluice.markup.inline import plain_text
from tests.readers.pdf.pages import BOLD, HEIGHT, WIDTH, read, texts

WORDS = st.sampled_from(
    ["cost", "Total", "the", "12", "3.", "•", "(a)", "Figure", "end.", "sub-", "*", "收入", "一、", "。"]
)
LINES = st.tuples(
    st.lists(WORDS, min_size=1, max_size=6).map(" ".join),
    st.integers(10, 200),
    st.sampled_from([6, 10, 10, 14]),
    st.sampled_from([None, None, BOLD, "Courier"]),
)


def letters(text):
    return Counter(filter(str.isalnum, text))


@settings(max_examples=120)
@given(
    st.lists(st.dictionaries(st.tuples(st.sampled_from([0, 290]), st.integers(1, 50)), LINES), min_size=1, max_size=3)
)
def test_every_letter_is_in_one_block_that_lies_on_its_page(pages):
    def draw(lines):
        def paint(sheet):
            for (column, row), (text, x, size, font) in lines.items():
                sheet.write(text, column + x / 8, 15 * row, size, font if text.isascii() else None)

        return paint

    pages[0][0, 52] = ("Report", 80, 10, None)
    document = read(*map(draw, pages))
    cells = [cell for block in document.blocks if block.table for row in block.table.rows for cell in row]
    prose = [
        block.text if block.kind == "code" else plain_text(block.text) for block in document.blocks if not block.table
    ]
    assert letters("".join([*map(plain_text, cells), *prose])) == letters(
        "".join(text for lines in pages for text, *_ in lines.values())
    )
    for block in document.blocks:
        left, top, right, bottom = block.locator.bbox
        assert 0 <= left < right <= WIDTH
        assert 0 <= top < bottom <= HEIGHT


@settings(max_examples=40)
@given(
    st.lists(
        st.lists(st.sampled_from(["we", "deliver", "each", "order", "within", "days"]), min_size=25, max_size=60),
        min_size=1,
        max_size=4,
    ),
    st.integers(200, 450),
    st.randoms(use_true_random=False),
)
def test_paragraphs_come_back_in_order_however_they_are_drawn(words, width, chance):
    paragraphs = [" ".join(some).capitalize() + "." for some in words]
    drawn = chance.sample(list(enumerate(paragraphs)), len(paragraphs))
    assert texts(lambda sheet: [sheet.prose(text, y=100 + 160 * at, width=width) for at, text in drawn]) == paragraphs
