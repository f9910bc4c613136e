"""Tables on one page."""

from docsluice.readers.pdf.page import PdfPage, Region


def mend_tables(page: PdfPage) -> list[Region]:
    return page.regions
