"""A page of words, rulings and pictures becomes blocks. Nothing here knows PDFium or OCR.

`lay_out` turns each page into drafts, by itself. `blocks_of` then settles what only the whole document shows.
"""

from collections.abc import Callable, Sequence

from docsluice.geometry import Box
from docsluice.layout.document import DOCUMENT_STEPS
from docsluice.layout.drafts import Draft, aside_drafts, draft_at, table_draft, text_draft
from docsluice.layout.frame import Frame
from docsluice.layout.page import Page, Picture, Region, Shape
from docsluice.layout.steps import PAGE_STEPS
from docsluice.layout.text import plain_of
from docsluice.layout.trace import PageTrace, Seen, Trace, current_trace, in_points, traced_step
from docsluice.markup.inline import asset_image
from docsluice.model import Block, Table

KeepFigure = Callable[[Region], str | None]
"""Stores the picture of a figure and returns its asset's id, or None to leave the figure out."""


def lay_out(
    page: Page,
    frame: Frame | None = None,
    keep_figure: KeepFigure = lambda figure: None,
    image: Callable[[], bytes] | None = None,
) -> list[Draft]:
    """Run the page steps, which change the page in place, and return its drafts in reading order.

    `frame` converts boxes for locators; without one they stay as the page has them. `image` gives a JPEG of the
    upright page, and is called only to explain it.
    """
    frame = frame or Frame((0, 0, page.width, page.height), 0, 0)
    trace = current_trace()
    if trace and trace.number == page.number:
        trace.pages.append(PageTrace(page, frame, _marks(page), image=image() if image else None))
        _trace_page_steps(page, trace)
    else:
        for step in PAGE_STEPS:
            step(page)
    drafts = [_draft(region, page, frame, keep_figure) for region in page.regions]
    return [draft for draft in drafts if draft] + aside_drafts(page, frame)


def blocks_of(drafts: list[Draft]) -> list[Block]:
    """Run the document steps over the drafts of all pages, in order, and return them as blocks."""
    trace = current_trace()
    if trace and trace.pages:
        _trace_document_steps(drafts, trace)
    else:
        for step in DOCUMENT_STEPS:
            step(drafts)
    return [draft.block() for draft in drafts]


def figure_draft(figure: Region, asset_id: str, page: Page, frame: Frame) -> Draft:
    alt_text = page.alt_texts.get(figure.picture.mark, "") if figure.picture else ""
    draft = draft_at("figure", asset_image(alt_text, asset_id), figure.box, page, frame)
    draft.asset_id = asset_id
    return draft


def _draft(region: Region, page: Page, frame: Frame, keep_figure: KeepFigure) -> Draft | None:
    if region.table:
        return table_draft(region.table, region, page, frame)
    if region.kind != "figure":
        return text_draft(region, page, frame)
    asset_id = keep_figure(region)
    return figure_draft(region, asset_id, page, frame) if asset_id else None


def _trace_page_steps(page: Page, trace: Trace) -> None:
    for step in PAGE_STEPS:
        with traced_step(trace, step) as traced:
            step(page)
        traced.regions = [Seen(region.kind, region.box, _plain(region)) for region in page.regions]


def _marks(page: Page) -> list[Seen]:
    drawn: dict[str, Sequence[Picture | Shape]] = {
        "picture": page.pictures,
        "shape": page.shapes,
        "ruling": page.rulings,
    }
    words = [Seen("word", word.box, f"{word.text} ({word.font.name}, {word.font.size:.1f})") for word in page.words]
    return [Seen(kind, Box(*mark.box), "") for kind, marks in drawn.items() for mark in marks] + words


def _plain(region: Region) -> str:
    return (
        _cells(region.table) if region.table else plain_of(region.lines) or " ".join(word.text for word in region.words)
    )


def _cells(table: Table) -> str:
    return " / ".join(" | ".join(row) for row in table.rows)


def _trace_document_steps(drafts: list[Draft], trace: Trace) -> None:
    page = trace.pages[-1].page
    for step in DOCUMENT_STEPS:
        with traced_step(trace, step) as traced:
            step(drafts)
        traced.regions = [
            Seen(
                f"{draft.kind} {draft.level or ''}".strip(),
                in_points(draft.box, page),
                _cells(draft.table) if draft.table else draft.plain or draft.text,
            )
            for draft in drafts
            if draft.page == trace.number
        ]
