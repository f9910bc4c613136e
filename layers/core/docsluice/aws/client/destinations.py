"""Where a stack would send a file, as far as its name and size tell."""

from urllib.parse import urlsplit

from docsluice.detection import claimed_format
from docsluice.errors import ParseError
from docsluice.formats import Format
from docsluice.providers.docmind.limits import upload_region
from docsluice.providers.vision import BAILIAN
from docsluice.reading import Reading, check_size
from docsluice.routes import DOCMIND, route_for
from docsluice.settings import Settings
from docsluice.stages import STAGES

_TEXT_WITH_PICTURES = (Format.MD, Format.HTML, Format.EML)


def destination(name: str, size: int, settings: Settings) -> str:
    """Name every provider that could see the file, or a part of it."""
    claimed = claimed_format(name)
    format = claimed or Format.PDF  # whatever its name, a file that holds a PDF is read as one
    try:
        check_size(size, settings)
        route = route_for(format, settings)
    except ParseError as error:
        return f"would fail as {error.code}, and be sent nowhere"

    docmind = (
        f"Alibaba Cloud Document Mind at {_host(settings.docmind_endpoint)}, "
        f"through its file store for {upload_region(settings)}"
    )
    if route[0] is DOCMIND:
        steps = [f"to {docmind}"]
    else:
        steps = ["local, in your AWS account", *[f"if it cannot be read there, to {docmind}"] * (DOCMIND in route)]
    if (not format.row.text or format in _TEXT_WITH_PICTURES) and (stages := _stages_at_a_provider(settings)):
        endpoint = _host(settings.vision_base_url or BAILIAN)
        steps.append(f"scans and pictures to the vision endpoint at {endpoint} ({', '.join(stages)})")
    return "; ".join(steps) + ("" if claimed else " (no known suffix, so it may be refused)")


def _stages_at_a_provider(settings: Settings) -> list[str]:
    """Return the names of the stages that would call a provider for a file with a scan and a picture."""
    reading = Reading(unread_pages=[1])
    reading.add_asset(b"", "image/png")
    return [stage.name for stage in STAGES if stage.calls_provider(settings) and stage.needed(reading, settings)]


def _host(endpoint: str) -> str:
    return urlsplit(endpoint if "//" in endpoint else f"//{endpoint}").hostname or endpoint
