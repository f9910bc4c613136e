"""What Document Mind takes, where it takes it, and how many pages we are willing to pay for."""

import re

from docsluice.errors import ParseError, too_large
from docsluice.settings import MB, Settings

MAX_PICTURE_BYTES = 20 * MB
MAX_PICTURE_SIDE = 8_192
_MAX_BYTES = 150 * MB
_MAX_PAGES = 15_000


def upload_region(settings: Settings) -> str:
    """Return the Region that an upload's grant is asked for: the one in the endpoint's name, or else Hangzhou.

    The file goes to whichever store the grant names, and not to the endpoint.
    """
    named = re.search(r"\.([a-z]{2}-[a-z0-9-]+)\.aliyuncs\.com\b", settings.docmind_endpoint.lower())
    return named[1] if named else "cn-hangzhou"


def check_bytes(size: int) -> None:
    if size > _MAX_BYTES:
        raise ParseError("too_large", f"Document Mind takes files of up to {_MAX_BYTES // MB} MB. Split the file.")


def check_pages(pages: int, settings: Settings) -> None:
    if pages > _MAX_PAGES:
        raise ParseError("too_large", f"Document Mind takes files of up to {_MAX_PAGES:,} pages. Split the file.")
    first, last = settings.docmind_page_range or (1, pages)
    if min(last, pages) - first + 1 > settings.max_provider_pages:
        raise too_large("pages to send to a provider", settings.max_provider_pages, "max_provider_pages")
