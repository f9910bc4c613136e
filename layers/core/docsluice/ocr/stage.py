"""OCR as a stage: one task for each page that a reader left unread."""

from collections.abc import Mapping

from docsluice.ocr.scans import check_page_limit, merge_scanned_pages, read_scanned_page
from docsluice.reading import Answer, File, Reading


class OcrWork:
    def __init__(self, file: File, reading: Reading) -> None:
        check_page_limit(reading, file.settings)
        self._file, self._reading = file, reading
        self.concurrency = file.settings.vision_concurrency if file.settings.ocr_engine == "vision" else 1

    def tasks(self) -> list[str]:
        return [str(number) for number in self._reading.unread_pages]

    def answer(self, task: str) -> Answer:
        return Answer(body=read_scanned_page(self._file, int(task)).model_dump_json())

    def merge(self, answers: Mapping[str, Answer]) -> Reading:
        pages = {int(task): Reading.model_validate_json(answer.body) for task, answer in answers.items()}
        merged = merge_scanned_pages(
            self._reading,
            pages,
            bool(self._file.depth or self._reading.parts or self._file.settings.describes_pictures),
        )
        if self._file.settings.ocr_engine == "rapidocr" and len(pages) > 1:  # only its blocks have boxes
            from docsluice.ocr.furniture import with_furniture

            merged.blocks = with_furniture(merged, pages)
        return merged
