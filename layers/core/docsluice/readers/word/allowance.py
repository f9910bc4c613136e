"""A bound on what a file may grow into, for the growth that the archive's own list of sizes does not show."""

from docsluice.errors import too_large
from docsluice.reading import File
from docsluice.settings import MB

_FREE_BYTES = 10 * MB


class Allowance:
    """Counts archives within the archive, entries with no listed size, and what is stored once but shown often."""

    def __init__(self, file: File) -> None:
        self._settings = file.settings
        self._by_ratio = _FREE_BYTES + len(file.data) * file.settings.max_zip_ratio
        self._spent = 0

    def spend(self, size: int) -> None:
        self._spent += size
        if self._spent > self._settings.max_unzipped_bytes:
            raise too_large("bytes when unzipped", self._settings.max_unzipped_bytes, "max_unzipped_bytes")
        if self._spent > self._by_ratio:
            raise too_large("unzipped bytes for each zipped byte", self._settings.max_zip_ratio, "max_zip_ratio")
