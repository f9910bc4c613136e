"""Scanned pages among typed ones."""

from docsluice.model import Block, Locator, Origin
from docsluice.ocr.fitting import fitted_among_typed

OCR = Origin(reader="rapidocr", type="ocr")


def heading(text, level, origin=None):
    return Block(kind="heading", text=text, level=level, origin=origin)


def levels(*blocks):
    return [block.level for block in fitted_among_typed(list(blocks))]


def test_a_scanned_heading_takes_the_level_of_typed_ones_that_are_numbered_alike():
    typed = heading("Manual", 1), heading("1 Scope", 2), heading("1.1 Terms", 3)
    scanned = heading("1.2 Units", 1, OCR), heading("Metric", 2, OCR), heading("2 Safety", 1, OCR)
    assert levels(*typed, *scanned) == [1, 2, 3, 3, 4, 2]


def test_other_scanned_headings_stand_beside_the_sections_and_below_the_title():
    typed = heading("Manual", 1), heading("Scope", 2), heading("Terms", 3), heading("Safety", 2)
    assert levels(*typed, heading("Certificate", 1, OCR), heading("Signatures", 2, OCR)) == [1, 2, 3, 2, 2, 3]


def test_scans_alone_keep_their_levels():
    assert levels(heading("Certificate", 1, OCR), heading("Signatures", 2, OCR)) == [1, 2]


def test_the_typed_pages_running_header_is_one_on_a_scan_too():
    def line(kind, text, page, top, origin=None):
        return Block(kind=kind, text=text, locator=Locator(page=page, bbox=(50, top, 200, top + 10)), origin=origin)

    blocks = [
        line("header", "Acme, page 1", 1, 20),
        *(line("paragraph", "Acme, page 12", 12, y, OCR) for y in (24, 400)),
    ]
    assert [block.kind for block in fitted_among_typed(blocks)] == ["header", "header", "paragraph"]


def test_a_scans_footnote_does_not_take_a_typed_ones_label():
    blocks = [
        Block(kind=kind, text=text, locator=Locator(page=page), origin=origin)
        for page, origin in ((1, None), (2, OCR))
        for kind, text in (("paragraph", "Fees[^1]"), ("note", "[^1]: Monthly."))
    ]
    texts = [block.text for block in fitted_among_typed(blocks)]
    assert texts == ["Fees[^1]", "[^1]: Monthly.", "Fees[^1-s2]", "[^1-s2]: Monthly."]
