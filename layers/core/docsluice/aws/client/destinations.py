"""Where a stack would send a file, as far as its name and size tell."""

from urllib.parse import urlsplit

from docsluice.detection import claimed_format
from docsluice.errors import ParseError
from docsluice.formats import IMAGE_FORMATS, Format
from docsluice.providers.vision import BAILIAN
from docsluice.reading import check_size
from docsluice.routes import DOCMIND, route_for
from docsluice.settings import Settings


def destination(name: str, size: int, settings: Settings) -> str:
    """Name every provider that could see the file, or a part of it."""
    format = claimed_format(name)
    try:
        check_size(size, settings)
        # Whatever its name, a file that holds a PDF is read as one.
        route = route_for(format or Format.PDF, settings)
    except ParseError as error:
        return f"would fail as {error.code}, and be sent nowhere"

    docmind = f"Alibaba Cloud Document Mind at {_host(settings.docmind_endpoint)}"
    vision = f"the vision endpoint at {_host(settings.vision_base_url or BAILIAN)}"
    vision_reads = settings.ocr_engine == "vision"
    if route[0] is DOCMIND or (format in IMAGE_FORMATS and DOCMIND in route and not vision_reads):
        steps = [f"to {docmind}"]
    elif format in IMAGE_FORMATS and vision_reads:
        steps = [f"to {vision}", *[f"if unreadable, to {docmind}"] * (DOCMIND in route)]
    else:
        steps = ["local, in your AWS account"]
        if vision_reads and format in (Format.PDF, None):
            steps.append(f"scanned pages to {vision}")
        if DOCMIND in route:
            unread = "scanned or unreadable" if format in (Format.PDF, None) and not vision_reads else "unreadable"
            steps.append(f"if {unread}, to {docmind}")
    if settings.describes_pictures and format not in (Format.TXT, Format.CSV, Format.TSV):
        steps.append(f"figures to {vision}")
    return "; ".join(steps) + ("" if format else " (no known suffix, so it may be refused)")


def _host(endpoint: str) -> str:
    return urlsplit(endpoint if "//" in endpoint else f"//{endpoint}").hostname or endpoint
