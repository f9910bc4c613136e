"""Put the words that OCR read where their pages and pictures stand in a reading."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import groupby

from pydantic import BaseModel, Field

from docsluice.geometry import Box, distance, enclosing_box, in_one_column
from docsluice.markup.inline import linked_assets
from docsluice.model import FURNITURE, Block, Locator, ParseWarning
from docsluice.ocr.figures import TRANSCRIPT, has_words, labelled, pictures_in, with_words_in_brackets
from docsluice.ocr.fitting import fitted_among_typed
from docsluice.ocr.pages import Sheet, scanned_blocks, with_boxes
from docsluice.ocr.regions import is_among, letters, typed_letters
from docsluice.ocr.scan import Scan, ScanLine
from docsluice.reading import Reading
from docsluice.tables.grid import cell_text

_SPARSE_LETTERS = 50  # a page with fewer is mostly a drawing or a photograph
_TEMPLATE_REPEATS = 4  # a picture that comes this often is a backdrop: its words are given once
# In a picture, leaves and bricks pass for lines of text.
_SURE_LINE, _SURE_SCRAP, _SCRAP_LETTERS = 0.75, 0.9, 3
_PRINTED_LINES = 5
_ILLEGIBLE_LINES = 3


class Transcript(BaseModel):
    """What an engine made of one page or picture: a task's answer. Its boxes are in pixels."""

    model_config = Reading.model_config

    size: tuple[int, int] = (1, 1)
    scan: Scan | None = None
    """From the local engine."""
    found: Reading = Field(default_factory=Reading)
    """A vision model's blocks, the photographs that were cut from a page, and warnings."""
    is_picture: bool = False
    """Whether a page stays as a figure, before its words."""

    @property
    def is_sparse(self) -> bool:
        text = "".join(line.text for line in self.scan.lines) if self.scan else cell_text(self.found.blocks)
        return len(letters(text)) < _SPARSE_LETTERS


def merged(
    reading: Reading, pages: Mapping[int, Transcript], pictures: Mapping[str, Transcript], image: Callable[[int], bytes]
) -> Reading:
    """Return the reading with the words of these pages and pictures. `image` draws a page, to explain it."""
    warnings = list(reading.warnings)
    blocks = list(_with_pictures(reading, pictures, warnings))
    if pages:
        blocks = _with_pages(reading, blocks, pages, image)
    for number, transcript in sorted(pages.items()):
        warnings += _warnings(transcript, Locator(page=number), fewest_illegible=1)
    sources = [reading, *(transcript.found for transcript in pages.values())]
    cut_out = {asset_id for source in sources[1:] for asset_id in source.assets}
    dropped = (_shown(reading.blocks) | cut_out) - _shown(blocks) if pages else set()
    return reading.model_copy(
        update={
            "blocks": fitted_among_typed(blocks),
            "unread_pages": [number for number in reading.unread_pages if number not in pages],
            "assets": {key: asset for found in sources for key, asset in found.assets.items() if key not in dropped},
            "asset_bytes": {k: data for found in sources for k, data in found.asset_bytes.items() if k not in dropped},
            "warnings": warnings,
        }
    )


def _with_pages(
    reading: Reading, blocks: list[Block], pages: Mapping[int, Transcript], image: Callable[[int], bytes]
) -> list[Block]:
    """Return the blocks with each scanned page's own in the place of its figure, and around its typed text."""
    own = _by_page(blocks)
    wholes = {page.number: Box(0, 0, page.width, page.height) for page in reading.pages}
    places = {n: Locator(page=n, bbox=wholes.get(n) or Box(0, 0, *found.size)) for n, found in pages.items()}
    sheets = [
        Sheet(number, _untyped(found.scan, found, places[number], own[number]), _photos(found), partial(image, number))
        for number, found in sorted(pages.items())
        if found.scan
    ]
    scanned = _by_page(scanned_blocks(sheets))
    new = {}
    for number, found in pages.items():
        read = [
            _placed(block, found, places[number]) for block in (scanned[number] if found.scan else found.found.blocks)
        ]
        figure = next((block for block in own[number] if block.kind == "figure"), None)
        for block in own[number]:
            if block is not figure:
                read.insert(_first_below(block, read), block)
        new[number] = [figure, *read] if figure and found.is_picture else read
    result: list[Block] = []
    for page, group in groupby(blocks, lambda block: block.locator.page or 0):
        result += new.pop(page, []) if page in pages else group
    if new:  # a custom reader need not keep a figure for an unread page
        result += (block for page in new.values() for block in page)
        result.sort(key=lambda block: block.locator.page or 0)
    return result


def _with_pictures(
    reading: Reading, pictures: Mapping[str, Transcript], warnings: list[ParseWarning]
) -> Iterator[Block]:
    """Yield the blocks with each picture's words: after its figure, or in brackets in a cell or a sentence."""
    own, keeps_headings = _by_page(reading.blocks), not has_words(reading)
    repeats = Counter(block.asset_id for block in reading.blocks)
    seen: set[str] = set()

    def words(asset_id: str, block: Block) -> list[Block]:
        found, place = pictures[asset_id], block.locator
        is_first = asset_id not in seen
        seen.add(asset_id)
        if is_first:
            warnings.extend(_warnings(found, place, _ILLEGIBLE_LINES))
        elif repeats[asset_id] >= _TEMPLATE_REPEATS:
            return []
        return _picture_blocks(found, place, own[place.page] if place.page else [], keeps_headings)

    for block in reading.blocks:
        if block.kind == "figure" and block.asset_id and block.asset_id in pictures:
            yield block
            if read := words(block.asset_id, block):
                yield Block(kind="paragraph", text=TRANSCRIPT, locator=block.locator, origin=read[0].origin)
                yield from read
        elif shown := [asset_id for asset_id in pictures_in(block) if asset_id in pictures]:
            texts = {asset_id: labelled(TRANSCRIPT, words(asset_id, block)) for asset_id in shown}
            yield with_words_in_brackets(block, {asset_id: text for asset_id, text in texts.items() if text})
        else:
            yield block


def _picture_blocks(found: Transcript, place: Locator, typed: list[Block], keeps_headings: bool) -> list[Block]:
    """Return a picture's words. They open no section of a document that has words of its own."""
    blocks = found.found.blocks
    if found.scan:
        blocks = scanned_blocks([Sheet(0, _without_junk(_untyped(found.scan, found, place, typed)), {})])
    plain = (*FURNITURE, *(() if keeps_headings else ("heading",)))
    return [
        _placed(
            block.model_copy(update={"kind": "paragraph", "level": None}) if block.kind in plain else block,
            found,
            place,
        )
        for block in blocks
    ]


def _without_junk(scan: Scan) -> Scan:
    """Return a picture's scan whole if it is plainly of print, and else only the lines that are beyond doubt."""
    sure = [line for line in scan.lines if line.confidence >= (_SURE_SCRAP if _is_scrap(line) else _SURE_LINE)]
    if all(map(_is_scrap, sure)) and len(sure) < _PRINTED_LINES:
        sure = []
    is_print = len(sure) >= _PRINTED_LINES and 3 * len(sure) > 2 * len(scan.lines)
    return scan if is_print else scan.model_copy(update={"lines": tuple(sure)})


def _is_scrap(line: ScanLine) -> bool:
    """Whether a line is so short that any shape could pass for it. An ideograph is as telling as three letters."""
    return len(letters(line.text).encode()) <= _SCRAP_LETTERS


def _untyped(scan: Scan, found: Transcript, place: Locator, blocks: list[Block]) -> Scan:
    """Return the scan without the lines that a typed block gives in the same place, as a form's field does."""
    typed = [
        (box, typed_letters([block])) for block in blocks if (box := block.locator.bbox) and block.kind != "figure"
    ]
    if not typed or not place.bbox:
        return scan

    def is_typed(line: ScanLine) -> bool:
        box = _on_page(scan.turned_back(enclosing_box(word.box for word in line.words)), found, place)
        return is_among(line.text, "".join(text for other, text in typed if distance(box, other) < 0))

    return scan.model_copy(update={"lines": tuple(line for line in scan.lines if not is_typed(line))})


def _placed(block: Block, found: Transcript, place: Locator) -> Block:
    """Return the block in the page's units. With no box of its own, or no page, it cites its whole picture."""
    if block.locator.bbox and place.bbox:
        block = with_boxes(block, lambda box: _on_page(box, found, place))
        return block.model_copy(update={"locator": place.model_copy(update={"bbox": block.locator.bbox})})
    table = block.table and block.table.model_copy(update={"cell_boxes": None})
    return block.model_copy(update={"locator": place, "table": table})


def _on_page(box: Box, found: Transcript, place: Locator) -> Box:
    frame = place.bbox or Box(0, 0, *found.size)
    left, right = (round(frame.left + x * frame.width / found.size[0], 1) for x in (box.left, box.right))
    top, bottom = (round(frame.top + y * frame.height / found.size[1], 1) for y in (box.top, box.bottom))
    return Box(left, top, right, bottom)


def _first_below(block: Block, others: list[Block]) -> int:
    box = block.locator.bbox
    below = (
        index
        for index, other in enumerate(others)
        if box and (own := other.locator.bbox) and own.top >= box.top and in_one_column(own, box)
    )
    return next(below, len(others))


def _warnings(found: Transcript, place: Locator, fewest_illegible: int) -> Iterator[ParseWarning]:
    yield from (warning.model_copy(update={"locator": place}) for warning in found.found.warnings)
    if found.scan and (count := len(found.scan.illegible)) >= fewest_illegible:
        message = f"OCR could not read {count} of the lines. They may be faint, handwritten, or in another script."
        yield ParseWarning(code="text_lost", message=message, locator=place)


def _photos(found: Transcript) -> dict[str, Box]:
    return {block.asset_id: block.locator.bbox for block in found.found.blocks if block.asset_id and block.locator.bbox}


def _by_page(blocks: list[Block]) -> defaultdict[int, list[Block]]:
    pages = defaultdict(list)
    for block in blocks:
        pages[block.locator.page or 0].append(block)
    return pages


def _shown(blocks: list[Block]) -> set[str]:
    return set(linked_assets(cell_text(blocks)))
