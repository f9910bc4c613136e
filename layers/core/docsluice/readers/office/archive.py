"""The zip archive around an Office file, held to the limits."""

import struct
import zlib
from collections import Counter
from collections.abc import Iterator
from io import BytesIO
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from docsluice.errors import ParseError, too_large
from docsluice.settings import MB, Settings

_CHUNK_BYTES = 256 * 1024
_RATIO_APPLIES_OVER = 10 * MB
_FREE_READS = 3  # a reader may pass over a part more than once
_ZIP_FAULTS = (BadZipFile, zlib.error, struct.error, EOFError, NotImplementedError, ValueError, OverflowError, OSError)


def damaged(cause: str) -> ParseError:
    return ParseError("corrupt", f"The file is damaged: {cause}. Open it in Office and save it again.")


def entry_key(name: str) -> str:
    """Office finds an entry whatever its letter case, slashes or percent signs."""
    return unquote(name).replace("\\", "/").lstrip("/").lower()


class Archive:
    """Refuses an archive that is past a limit before anything is unpacked."""

    def __init__(self, data: bytes, settings: Settings) -> None:
        try:
            self._zip = ZipFile(BytesIO(data))
        except _ZIP_FAULTS:
            raise damaged("its zip archive is cut short or garbled") from None
        self.settings = settings
        self.entries = {entry_key(entry.filename): entry for entry in self._zip.infolist() if not entry.is_dir()}
        self._reads: Counter[str] = Counter()
        self._spare_bytes = min(settings.max_unzipped_bytes, _RATIO_APPLIES_OVER + len(data) * settings.max_zip_ratio)
        self._check_limits(len(data))

    def chunks(self, key: str) -> Iterator[bytes]:
        """Unpack an entry in pieces. zipfile stops at the size that was checked, however much more there is."""
        entry = self.entries[key]
        if entry.flag_bits & 1:
            raise ParseError("encrypted", "The file is a zip archive with a password. Remove it and save again.")
        # The other methods cannot be unpacked piece by piece, and Office does not open them.
        if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise damaged("it is packed by a method that Office does not use")
        self._count_read(key)
        try:
            with self._zip.open(entry) as stream:
                while chunk := stream.read(_CHUNK_BYTES):
                    yield chunk
        except _ZIP_FAULTS:
            raise damaged("a part of it cannot be unpacked") from None

    def _count_read(self, key: str) -> None:
        """A small file must not grow huge by using one part over and over."""
        self._reads[key] += 1
        if self._reads[key] > _FREE_READS:
            self._spare_bytes -= self.entries[key].file_size
            if self._spare_bytes < 0:
                raise self._too_dense()

    def _too_dense(self) -> ParseError:
        return too_large("unzipped bytes for each zipped byte", self.settings.max_zip_ratio, "max_zip_ratio")

    def _check_limits(self, size: int) -> None:
        entries, settings = self._zip.infolist(), self.settings
        if len(entries) > settings.max_zip_entries:
            raise too_large("zip entries", settings.max_zip_entries, "max_zip_entries")
        if sum(entry.file_size for entry in entries) > settings.max_unzipped_bytes:
            raise too_large("bytes when unzipped", settings.max_unzipped_bytes, "max_unzipped_bytes")
        for entry in entries:
            if entry.file_size > max(_RATIO_APPLIES_OVER, entry.compress_size * settings.max_zip_ratio):
                raise self._too_dense()
        if sum(entry.compress_size for entry in entries) > size:
            raise damaged("its zip entries claim more bytes than it has")
