"""Give each figure words by which a search can find it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

from PIL import Image

from docsluice.errors import ParseError
from docsluice.markup.inline import linked_assets
from docsluice.model import FURNITURE, Block, Locator, ParseWarning
from docsluice.ocr.engines import transcribe
from docsluice.ocr.labels import DESCRIPTION, TRANSCRIPT, labelled
from docsluice.ocr.vision import DESCRIBED, TRANSCRIBED_PIXELS, describe
from docsluice.readers import pictures
from docsluice.reading import Reading
from docsluice.settings import Settings

# Bullets, icons and rules are smaller than this, and a logo comes again and again and is not large.
_MIN_SIDE = 32
_MIN_PIXELS = 100 * 100
_LOGO_REPEATS = 4
_LOGO_PIXELS = 500 * 500
_LINK_END = re.compile(r"(?<!\\)\]\(asset://([0-9a-f]{24})\)(?:\]\([^)\s]*\))?")  # a picture may be a link's label


class _Outcome(NamedTuple):
    words: str
    warnings: list[ParseWarning]


def describe_figures(
    reading: Reading, settings: Settings, known: Mapping[str, str] | None = None
) -> tuple[Reading, dict[str, str]]:
    """Return the reading with descriptions, and those by asset id. Pass them as `known` and none is paid for again."""
    descriptions = dict(known or {})
    if not settings.describes_pictures:
        return reading, descriptions
    reading = reading.model_copy(update={"warnings": list(reading.warnings)})
    places = _figures_to_describe(reading, settings)
    chosen = list(places)[: settings.max_described_figures]
    missing = [asset_id for asset_id in chosen if asset_id not in descriptions]
    with ThreadPoolExecutor(1) as decoder, ThreadPoolExecutor(settings.vision_concurrency) as pool:
        describer = _Describer(settings, decoder)
        outcomes = pool.map(describer.outcome, (reading.asset_bytes[asset_id] for asset_id in missing))
        for asset_id, (words, warnings) in zip(missing, outcomes, strict=True):
            descriptions |= {asset_id: words} if words else {}
            reading.warnings += (warning.model_copy(update={"locator": places[asset_id]}) for warning in warnings)
    if left := len(places) - len(chosen):
        message = f"{left:,} more figures have no description. Raise DOCSLUICE_MAX_DESCRIBED_FIGURES to describe them."
        reading.warn("figure_undescribed", message)
    wanted = {asset_id: descriptions[asset_id] for asset_id in chosen if asset_id in descriptions}
    reading.blocks = [_described(block, wanted) if _may_describe(block, reading) else block for block in reading.blocks]
    reading.trace = {**reading.trace, "figures_described": len(wanted)}
    return reading, descriptions


@dataclass
class _Describer:
    settings: Settings
    decoder: ThreadPoolExecutor
    """One thread: a picture at the limit takes a gigabyte until it is scaled down, which each thread would keep."""
    outage: ParseError | None = None
    """Once the endpoint is down, the other figures do not wait for it in turn."""

    def outcome(self, data: bytes) -> _Outcome:
        try:
            picture = self.decoder.submit(_decoded, data, self.settings).result()
        except ParseError:
            return _undescribed("Its format cannot be shown to a model.")
        if pictures.is_blank(picture):
            return _Outcome("", [])
        failure = self.outage
        if not failure:
            try:
                description = describe(picture, self.settings)
                if description.blocks:
                    return _Outcome(labelled(DESCRIPTION, description), description.warnings)
            except ParseError as error:
                failure = error
        return self._from_ocr(picture, failure)

    def _from_ocr(self, picture: Image.Image, failure: ParseError | None) -> _Outcome:
        reason = failure.message if failure else "The model's answer was empty."
        if self.outage and self.settings.ocr_engine == "vision":
            return _undescribed(reason)
        try:
            transcript = transcribe(picture, self.settings)
        except ParseError as error:
            if failure and failure.code == "provider_unavailable" and error.code != "provider_failed":
                self.outage = failure
            return _undescribed(reason)
        words = labelled(TRANSCRIPT, transcript)
        return _Outcome(words, transcript.warnings) if words else _undescribed(reason)


def _decoded(data: bytes, settings: Settings) -> Image.Image:
    with pictures.opened(data, settings) as stored:
        return pictures.scaled_down(pictures.frame_as_seen(stored), TRANSCRIBED_PIXELS)


def _undescribed(reason: str) -> _Outcome:
    return _Outcome("", [ParseWarning(code="figure_undescribed", message=f"A figure has no description. {reason}")])


def _figures_to_describe(reading: Reading, settings: Settings) -> dict[str, Locator]:
    """Return where each picture that is no decoration first appears."""
    places: dict[str, Locator] = {}
    repeats: Counter[str] = Counter()
    for block in reading.blocks:
        for asset_id in _pictures_in(block) if _may_describe(block, reading) else ():
            places.setdefault(asset_id, block.locator)
            repeats[asset_id] += 1
    return {
        asset_id: place
        for asset_id, place in places.items()
        if asset_id in reading.asset_bytes
        and not _is_decoration(reading.asset_bytes[asset_id], repeats[asset_id], settings)
    }


def _may_describe(block: Block, reading: Reading) -> bool:
    if block.kind == "figure":
        has_words = block.origin == DESCRIBED or "\n\n" in block.text
        return not has_words and block.locator.page not in reading.unread_pages
    return block.kind not in (*FURNITURE, "code", "formula", "heading") and not (block.table and block.table.literal)


def _pictures_in(block: Block) -> Iterator[str]:
    for text in map(" ".join, block.table.rows) if block.table else (block.text,):
        yield from linked_assets(text)


def _is_decoration(data: bytes, repeats: int, settings: Settings) -> bool:
    try:
        with pictures.opened(data, settings) as picture:
            width, height = picture.size
    except ParseError:
        return repeats >= _LOGO_REPEATS
    return min(width, height) < _MIN_SIDE or width * height < (
        _LOGO_PIXELS if repeats >= _LOGO_REPEATS else _MIN_PIXELS
    )


def _described(block: Block, descriptions: Mapping[str, str]) -> Block:
    """A figure's description follows it after a blank line; that of a picture in a cell or a sentence, in brackets."""

    def with_words(link: re.Match[str]) -> str:
        words = descriptions.get(link[1])
        return f"{link[0]} ({' '.join(words.split())})" if words else link[0]

    if block.kind == "figure" and (words := descriptions.get(block.asset_id or "")):
        return block.model_copy(update={"text": f"{block.text}\n\n{words}"})
    if not any(asset_id in descriptions for asset_id in _pictures_in(block)):
        return block
    if table := block.table:
        rows = tuple(tuple(_LINK_END.sub(with_words, cell) for cell in row) for row in table.rows)
        return block.model_copy(update={"table": table.model_copy(update={"rows": rows})})
    return block.model_copy(update={"text": _LINK_END.sub(with_words, block.text)})
