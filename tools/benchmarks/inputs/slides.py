"""A long deck: titles, bullets, speaker notes, and a table on every fourth slide."""

from io import BytesIO

from pptx import Presentation
from pptx.util import Inches

from tools.benchmarks.inputs.prose import sentences


def slides_file(slides: int = 200) -> bytes:
    deck = Presentation()
    for number in range(slides):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text = f"Topic {number}"
        slide.placeholders[1].text = sentences(5, number).replace(". ", ".\n")
        slide.notes_slide.notes_text_frame.text = sentences(3, -number)
        if number % 4 == 0:
            grid = slide.shapes.add_table(5, 4, Inches(1), Inches(5), Inches(8), Inches(2)).table
            for index, cell in enumerate(grid.iter_cells()):
                cell.text = str(number * 20 + index)
    deck.save(buffer := BytesIO())
    return buffer.getvalue()
