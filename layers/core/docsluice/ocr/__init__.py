"""Words for what a file holds only as pixels. The work, with its heavy libraries, is in `stage`."""

from docsluice.reading import Reading
from docsluice.settings import Settings


def needs_ocr(reading: Reading, settings: Settings) -> bool:
    return bool(reading.unread_pages and settings.ocr_engine)
