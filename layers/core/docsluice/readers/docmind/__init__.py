"""Document Mind's results as a reading. Nothing here uses the network, so a saved reply can be read again for free."""

from collections.abc import Iterable, Mapping, Sequence

from pydantic import ValidationError

from docsluice.errors import ParseError
from docsluice.model import FURNITURE
from docsluice.readers.docmind.blocks import LayoutReader, is_body
from docsluice.readers.docmind.figures import keep_figure, link_figures
from docsluice.readers.docmind.layout import Layout
from docsluice.readers.docmind.reply import Batch, Reply, Status
from docsluice.readers.provider_markdown import recognised_reading
from docsluice.reading import Reading
from docsluice.result import DOCMIND_REPLY
from docsluice.settings import Settings


def needs_markdown(batches: Iterable[Batch]) -> bool:
    """Whether no layout holds anything of the document's body."""
    return not any(is_body(Layout.model_validate(layout)) for batch in batches for layout in batch.layouts)


def read_batches(status: Status, batches: Sequence[Batch], settings: Settings) -> Reading:
    copies = Reading()
    reply = Reply(
        status=status,
        layouts=[layout for batch in batches for layout in batch.layouts],
        markdown=next((batch.markdown for batch in batches if batch.markdown), None),
        figures={link: keep_figure(data, copies) for batch in batches for link, data in batch.figures.items()},
    )
    reading = _read_reply(reply, copies.asset_bytes, settings)
    reading.trace["batches"] = sum(1 for batch in batches if batch.layouts)
    return reading


def read_saved_reply(saved: bytes, assets: Mapping[str, bytes], settings: Settings) -> Reading:
    """Read a result folder's `DOCMIND_REPLY` again, with the folder's pictures by asset id."""
    try:
        reply = Reply.model_validate_json(saved)
    except ValidationError:
        raise ParseError("corrupt", f"The saved {DOCMIND_REPLY} is damaged. Parse the file again.") from None
    return _read_reply(reply, assets, settings)


def _read_reply(reply: Reply, assets: Mapping[str, bytes], settings: Settings) -> Reading:
    status = reply.status
    reading = _from_markdown(reply.markdown, settings) if reply.markdown else _from_layouts(reply, settings)
    link_figures(reading, {link: assets[asset_id] for link, asset_id in reply.figures.items() if asset_id in assets})
    if all(block.kind in FURNITURE for block in reading.blocks):
        raise _nothing_found(reply)
    if status.page_range:
        reading.warn("page_range", f"Only pages {status.page_range} were read, as DOCSLUICE_DOCMIND_PAGES asks.")
    reading.attachments[DOCMIND_REPLY] = reply.model_dump_json(exclude_none=True).encode()
    reading.trace |= {"job_id": status.job_id, "layouts": len(reply.layouts)}
    return reading


def _from_markdown(markdown: str, settings: Settings) -> Reading:
    reading = recognised_reading(markdown, settings)
    reading.warn("provider_markdown", "Document Mind gave no usable layout, so blocks have no pages or boxes.")
    return reading


def _from_layouts(reply: Reply, settings: Settings) -> Reading:
    status, layouts = reply.status, [Layout.model_validate(layout) for layout in reply.layouts]
    skipped = _skipped_pages(status, layouts)
    reading = Reading(pages=[page.model_copy(update={"number": page.number + skipped}) for page in status.pages])
    reader = LayoutReader(reading, settings, first_page=skipped + 1)
    reading.blocks = [block for layout in layouts for block in reader.blocks(layout)]
    if len(layouts) < status.layout_count:
        message = f"Document Mind counted {status.layout_count:,} layouts but gave {len(layouts):,}."
        reading.warn("text_lost", message)
    return reading


def _skipped_pages(status: Status, layouts: list[Layout]) -> int:
    """It is not documented whether pages count from the file's start or the range's, so the numbers must tell."""
    first = int(status.page_range.partition("-")[0]) if status.page_range else 1
    numbers = [layout.page_num + 1 for layout in layouts if layout.page_num is not None]
    return first - 1 if min([*numbers, *(page.number for page in status.pages)], default=first) < first else 0


def _nothing_found(reply: Reply) -> ParseError:
    job = f"Document Mind job {reply.status.job_id}"
    if len(reply.layouts) < reply.status.layout_count:
        return ParseError("provider_failed", f"{job} succeeded but gave neither layouts nor Markdown. Try again.")
    return ParseError("empty", f"{job} found no content in the file. Check that it is the right file.")
