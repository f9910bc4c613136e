"""OCR as a stage: one task for each page that a reader left unread, and one for each picture that may hold words."""

from collections.abc import Mapping
from functools import partial
from io import BytesIO

from PIL import Image

from docsluice.errors import ParseError
from docsluice.model import Locator
from docsluice.ocr import check_page_limit
from docsluice.ocr.drawings import drawn_text, may_hold_words
from docsluice.ocr.figures import has_words
from docsluice.ocr.fitting import fitted_among_typed
from docsluice.ocr.looks import looks_printed, pictures_to_read
from docsluice.ocr.page_words import with_page_words
from docsluice.ocr.photos import add_photos
from docsluice.ocr.picture_words import with_picture_words
from docsluice.ocr.regions import page_pixels, picture_pixels
from docsluice.ocr.transcript import Transcript
from docsluice.readers.pictures import is_blank
from docsluice.reading import Answer, File, Reading


class OcrWork:
    """A task is named `page-<number>` or `picture-<asset id>`. Only `answer` needs the engine."""

    def __init__(self, file: File, reading: Reading) -> None:
        settings = file.settings
        check_page_limit(reading, settings)
        self._file, self._reading = file, reading
        self._pictures = pictures_to_read(reading, settings) if settings.ocr_pictures else {}
        self._is_paid = settings.ocr_engine == "vision"
        self._outage: ParseError | None = None
        self.concurrency = settings.vision_concurrency if self._is_paid else 1

    def tasks(self) -> list[str]:
        pages = [f"page-{number}" for number in self._reading.unread_pages]
        room = max(getattr(self._file.settings, self._limit) - len(pages), 0)
        return pages + [f"picture-{asset_id}" for asset_id in self._pictures][:room]

    def answer(self, task: str) -> Answer:
        kind, _, name = task.partition("-")
        return self._page(int(name)) if kind == "page" else self._picture(name)

    def merge(self, answers: Mapping[str, Answer]) -> Reading:
        pages, pictures = {}, {}
        for task, answer in answers.items():
            kind, _, name = task.partition("-")
            if kind == "page":
                pages[int(name)] = Transcript.model_validate_json(answer.body)
            else:
                pictures[name] = Transcript.model_validate_json(answer.body)
        reading = with_page_words(
            with_picture_words(self._reading, pictures), pages, partial(self._upright_jpeg, pages)
        )
        reading.blocks = fitted_among_typed(reading.blocks)
        if left := [block for asset_id, block in self._pictures.items() if asset_id not in pictures]:
            message = f"{len(left):,} more pictures were not read. Raise DOCSLUICE_{self._limit.upper()} to read them."
            reading.warn("picture_unread", message, left[0].locator)
        engine = self._file.settings.ocr_engine
        reading.trace = {**reading.trace, "ocr_pages": len(pages), "ocr_pictures": len(pictures), "ocr_engine": engine}
        return reading

    @property
    def _limit(self) -> str:
        return "max_provider_pages" if self._is_paid else "max_pages"

    def _page(self, number: int) -> Answer:
        picture = page_pixels(self._file, self._reading, number)
        if is_blank(picture):  # a model would make something up
            return _NOTHING
        try:
            transcript = self._transcribe(picture, may_skip=False)
        except ParseError as error:
            raise ParseError(error.code, f"Page {number} could not be read. {error.message}", error.retryable) from None
        # A picture file, and a page with few words, are kept whole.
        is_picture_file = len(self._reading.pages) == 1 and self._reading.reader == "image"
        transcript.is_picture = is_picture_file or transcript.is_sparse
        if not transcript.is_picture:
            add_photos(transcript.found, picture)
        return Answer(body=transcript.model_dump_json())

    def _picture(self, asset_id: str) -> Answer:
        """Return a picture's words, or a warning. Only a file that has no other words fails."""
        block = self._pictures[asset_id]
        try:
            picture = picture_pixels(self._file, self._reading, asset_id, block)
        except ParseError:
            return _drawing(self._reading.asset_bytes[asset_id])
        is_all_there_is = not (self._file.depth or self._reading.parts or has_words(self._reading))
        if is_blank(picture) or (self._is_paid and not is_all_there_is and not looks_printed(picture)):
            return _NOTHING
        failure = self._outage  # once the endpoint is down, the other pictures do not wait for it in turn
        if not failure:
            try:
                return Answer(body=self._transcribe(picture, may_skip=True).model_dump_json())
            except ParseError as error:
                if not error.code.startswith("provider_"):
                    raise
                failure, self._outage = error, error if error.code == "provider_unavailable" else None
        if is_all_there_is:
            raise failure
        return _unread(f"A picture that may hold words was not read. {failure.message}", final=False)

    def _transcribe(self, picture: Image.Image, may_skip: bool) -> Transcript:
        settings = self._file.settings
        if self._is_paid:
            from docsluice.ocr.vision import transcribe

            return Transcript(size=picture.size, found=transcribe(picture, settings))
        try:
            from docsluice.ocr.local import may_hold_text, scan_picture

            if may_skip and not looks_printed(picture) and not may_hold_text(picture, settings):
                return Transcript(size=picture.size)
            return Transcript(size=picture.size, scan=scan_picture(picture, settings))
        except ModuleNotFoundError:
            raise ParseError("ocr_required", "Local OCR is not installed. Install docsluice's extra 'ocr'.") from None

    def _upright_jpeg(self, pages: Mapping[int, Transcript], number: int) -> bytes:
        scan, buffer = pages[number].scan, BytesIO()
        picture = page_pixels(self._file, self._reading, number).convert("RGB")
        picture.rotate(scan.turn if scan else 0, expand=True, fillcolor="white").save(buffer, "JPEG")
        return buffer.getvalue()


_NOTHING = Answer(body="{}")


def _drawing(data: bytes) -> Answer:
    """Return the answer for a picture that has no pixels to read."""
    if not may_hold_words(data):
        return _NOTHING
    if scan := drawn_text(data):
        return Answer(body=Transcript(size=scan.size, scan=scan).model_dump_json())
    return _unread("A picture was not read: it is damaged, too large, or a drawing without plain text.", final=True)


def _unread(message: str, final: bool) -> Answer:
    transcript = Transcript()
    transcript.found.warn("picture_unread", message, Locator())
    return Answer(body=transcript.model_dump_json(), final=final)
