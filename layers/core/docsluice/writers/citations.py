"""A chunk's place as the flat values that search indexes store."""

from docsluice.model import Chunk


def flat_place(chunk: Chunk) -> dict[str, str | int]:
    """Return `section`, `page`, `last_page`, `slide`, `sheet`, `cell_range`, `line` and `last_line`, where known."""
    locators = chunk.locators
    pages = [locator.page for locator in locators if locator.page]
    spans = [locator.span for locator in locators if locator.span]
    place = {
        "section": " > ".join(chunk.section_path),
        "page": min(pages, default=None),
        "last_page": max(pages, default=None),
        "slide": next((locator.slide for locator in locators if locator.slide), None),
        "sheet": next((locator.sheet for locator in locators if locator.sheet), None),
        "cell_range": ",".join(locator.cell_range for locator in locators if locator.cell_range),
        "line": min((span.start_line for span in spans), default=None),
        "last_line": max((span.end_line for span in spans), default=None),
    }
    return {name: value for name, value in place.items() if isinstance(value, str | int) and value}
