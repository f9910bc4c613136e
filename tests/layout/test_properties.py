"""What holds for any page, tried on pages made at random."""

import random
from itertools import chain

import pytest

from docsluice.geometry import Box, distance, holds
from docsluice.layout import blocks_of, lay_out
from docsluice.layout.page import Font, Page, Picture, Shape, Word

FONT = Font("Serif", 10)
VOCABULARY = ["river", "and", "mill", "the", "water", "of", "wheel", "turns", "slowly", "under", "bridge"]


def line(text, left, top, font=FONT):
    words = []
    for part in text.split():
        words.append(Word(part, left, top, left := left + 0.5 * font.size * len(part), top + font.size, font))
        left += 0.3 * font.size
    return words


def prose_line(rng, left, top, width):
    return [word for word in line(" ".join(rng.choices(VOCABULARY, k=40)), left, top) if word.right < left + width]


def columned_page(rng):
    """Return frames of lines in reading order: one to three columns under a line that spans them, and so again."""
    frames, top = [], 90.0
    for _ in range(rng.randint(1, 3)):
        frames.append([prose_line(rng, 40, top, 520)])
        count, height = rng.randint(1, 3), rng.randint(5, 9)
        width = (520 - 20 * (count - 1)) / count
        for column in range(count):
            start = top + rng.uniform(14, 20)
            left = 40 + column * (width + 20)
            frames.append([prose_line(rng, left, start + 13 * row, width) for row in range(height)])
        top += 13 * height + 35
        for *_, last in (frames[-1 - count], frames[-1]):
            last[-1] = last[-1]._replace(text=f"{last[-1].text}.")
    return frames


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.parametrize("drawn", ["in order", "row by row", "shuffled", "found by OCR"])
def test_columns_are_read_in_order_however_their_lines_come(seed, drawn):
    rng = random.Random(seed)
    frames = columned_page(rng)
    lines = list(chain(*frames))
    given = lines if drawn == "in order" else sorted(lines, key=lambda words: (words[0].top // 13, words[0].left))
    if drawn == "shuffled":
        given = list(chain(*rng.sample(frames, len(frames))))
    page = Page(1, 600, 800, [word for words in given for word in words], has_drawing_order=drawn != "found by OCR")
    read = " ".join(draft.text for draft in lay_out(page))
    assert read == " ".join(word.text for words in lines for word in words)


def scattered_box(rng):
    left, top = rng.uniform(0, 560), rng.uniform(0, 760)
    return Box(left, top, min(left + rng.expovariate(1 / 40) + 1, 600), min(top + rng.expovariate(1 / 30) + 1, 800))


@pytest.mark.parametrize("seed", range(30))
def test_every_word_picture_and_outline_is_accounted_for(seed):
    rng = random.Random(seed)
    page = Page(1 + seed % 2, 600, 800, has_drawing_order=bool(seed % 3))
    for index in range(rng.randint(0, 80)):
        text = rng.choice([f"word{index} goes{index} on{index}", f"Label{index}:", f"{index}", f"W{index} " * 9])
        page.words += line(text, rng.uniform(0, 300), rng.uniform(0, 780), Font("Serif", rng.choice([8, 10, 10, 18])))
    page.pictures = [Picture(scattered_box(rng), 90, 90) for _ in range(rng.choice([0, 5, 30, 300]))]
    page.outlines = [scattered_box(rng) for _ in range(rng.choice([0, 3, 40]))]
    page.shapes = [Shape(box, "ff000000", False, True) for box in page.outlines]
    letters = sorted(character for word in page.words for character in word.text if character.isalnum())

    lay_out(page)

    kept = [word.text for region in page.regions for word in region.words]
    assert sorted(filter(str.isalnum, "".join(kept))) == letters
    places = [region.box for region in page.regions if region.kind == "figure"] + page.decoration
    for box in [*page.outlines, *(picture.box for picture in page.pictures)]:
        # What may be a letter of a line is left for the reader's audit to warn of.
        follows_a_word = box in page.outlines and any(distance(word.box, box) < word.font.size for word in page.words)
        assert follows_a_word or any(holds(place, box.x, box.y) for place in places)


def test_a_sentence_goes_on_in_a_short_line_that_ocr_measured_too_large():
    body, large = (Font("", size, invisible=True) for size in (10, 13.5))
    words = [*line("the wheel turns slowly under the bridge and the water of the", 40, 100, body)]
    page = Page(1, 600, 800, [*words, *line("river.", 40, 112, large)], has_drawing_order=False)
    assert [block.text[-13:] for block in blocks_of(lay_out(page))] == ["of the river."]
