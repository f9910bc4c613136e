"""Link addresses, which a small file can repeat into gigabytes through a definition, a <base> or a wrapping link."""

from contextlib import suppress
from urllib.parse import urljoin

from docsluice.reading import Reading

_FREE_LENGTH = 5_000_000
_MAX_GROWTH = 20


class Addresses:
    def __init__(self, source_length: int, reading: Reading, base: str = "") -> None:
        self._left = _FREE_LENGTH + _MAX_GROWTH * source_length
        self._reading = reading
        self._base = base

    def resolve(self, url: str, uses: int = 1) -> str:
        """Return the whole address, or "" once addresses have far outgrown the file."""
        if self._left < 0:
            return ""
        self._left -= (len(self._base) + len(url)) * uses
        if self._left < 0:
            self._reading.warn("content_skipped", "Links repeat very long addresses; the later ones keep only a label.")
            return ""
        with suppress(ValueError):
            return urljoin(self._base, url)
        return url
