"""The one budget of a file and of all that is inside it."""

from collections.abc import Sequence
from zipfile import ZipInfo

from docsluice.errors import ParseError, too_large
from docsluice.settings import MB, Settings

_RATIO_APPLIES_OVER = 10 * MB
_BLANKS_PER_CELL = 5


class Budget:
    """Counts what a file grows into as it is read, and raises `too_large` as soon as a total passes its limit."""

    def __init__(self, settings: Settings, file_size: int) -> None:
        self.settings = settings
        self._bytes_by_ratio = _RATIO_APPLIES_OVER + file_size * settings.max_zip_ratio
        self._bytes = self._entries = self._pages = self._cells = self._blank_cells = self._characters = 0

    @property
    def cells_left(self) -> int:
        return self.settings.max_cells - self._cells

    def spend_bytes(self, size: int) -> None:
        """Count bytes that are unpacked, and those that are stored once but shown again."""
        self._bytes += size
        if self._bytes > self.settings.max_unzipped_bytes:
            raise too_large("bytes when unzipped", self.settings.max_unzipped_bytes, "max_unzipped_bytes")
        if self._bytes > self._bytes_by_ratio:
            raise self._too_dense()

    def spend_on_archive(self, entries: Sequence[ZipInfo]) -> None:
        """Count a zip archive by its own list of sizes, before anything is unpacked."""
        if len(entries) > self.settings.max_zip_entries:
            raise too_large("zip entries", self.settings.max_zip_entries, "max_zip_entries")
        self.spend_bytes(sum(entry.file_size for entry in entries))
        ratio = self.settings.max_zip_ratio
        if any(entry.file_size > max(_RATIO_APPLIES_OVER, entry.compress_size * ratio) for entry in entries):
            raise self._too_dense()

    def spend_inner_files(self, count: int) -> None:
        self._entries += count
        if self._entries > self.settings.max_zip_entries:
            raise too_large("files inside it", self.settings.max_zip_entries, "max_zip_entries")

    def spend_pages(self, count: int) -> None:
        self._pages += count
        if self._pages > self.settings.max_pages:
            raise too_large("pages", self.settings.max_pages, "max_pages")

    def spend_cells(self, count: int) -> None:
        self._cells += count
        if self._cells > self.settings.max_cells:
            raise too_large("cells", self.settings.max_cells, "max_cells")

    def spend_blank_cells(self, count: int) -> None:
        """Count the cells that a few bytes can bring about: those of a range, and the blanks in a table."""
        self._blank_cells += count
        if self._blank_cells > self.settings.max_cells * _BLANKS_PER_CELL:
            raise too_large("cells in its tables and ranges", self.settings.max_cells, "max_cells")

    def spend_characters(self, count: int) -> None:
        """Count a string or formula for every cell that shows it, although it is stored once."""
        self._characters += count
        if self._characters > self.settings.max_unzipped_bytes:
            raise too_large("characters in its cells", self.settings.max_unzipped_bytes, "max_unzipped_bytes")

    def _too_dense(self) -> ParseError:
        return too_large("unzipped bytes for each zipped byte", self.settings.max_zip_ratio, "max_zip_ratio")
