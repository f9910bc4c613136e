"""HTML as a browser shows it with scripts off. Nothing is fetched or run."""

from docsluice.model import Block, Metadata
from docsluice.readers.decoding import decode
from docsluice.readers.html.page import Page, parse_page
from docsluice.readers.html.places import Places
from docsluice.readers.html.walk import read_page
from docsluice.reading import File, Reading
from docsluice.settings import Settings


def read_html(file: File) -> Reading:
    reading = Reading()
    html = decode(file.data)
    page = parse_page(html, reading, file.settings)
    page.places = Places(html, page.root)
    reading.blocks = read_page(page) or _read_noscript(page)
    reading.metadata = Metadata(title=page.title)
    return reading


def read_fragment(html: str, reading: Reading, settings: Settings) -> list[Block]:
    """Return the blocks of HTML that stands inside another format. Pictures and warnings go to `reading`."""
    return read_page(parse_page(html, reading, settings))


def _read_noscript(page: Page) -> list[Block]:
    """<noscript> mostly repeats the page or asks for scripts, but a page drawn by scripts has nothing else."""
    if page.root.find(".//script") is not None:
        page.reading.warn(
            "content_skipped", "The page is drawn by scripts, which are not run. Print it to PDF instead."
        )
    for element in page.root.iter("noscript"):
        element.tag = "div"
    return read_page(page)
