"""Ids that name a place or a content, never a position, so that they survive edits."""

import re
import unicodedata
from collections import Counter
from hashlib import sha256
from pathlib import PurePosixPath

_SLUG_LENGTH = 40


def document_id(key: str, bucket: str = "") -> str:
    """Return a URL-safe id for an S3 object or, with no bucket, for a relative path or given name."""
    name = unicodedata.normalize("NFKD", PurePosixPath(key).name).encode("ascii", "ignore").decode()
    slug = re.sub(r"[^a-z0-9]+", "-", name.lower())[:_SLUG_LENGTH].strip("-")
    return f"{slug or 'document'}-{_digest(bucket, key)}"


class ContentIds:
    """Hands out the ids of one document's blocks, or of its chunks."""

    def __init__(self, document_id: str, scope: str) -> None:
        self._prefix = (document_id, scope)
        self._seen: Counter[str] = Counter()

    def next(self, section_path: tuple[str, ...], content: str) -> str:
        digest = _digest(*self._prefix, *section_path, content)
        earlier = self._seen[digest]
        self._seen[digest] += 1
        return _digest(digest, str(earlier)) if earlier else digest


def text_hash(text: str) -> str:
    """Return the SHA-256 of a text's UTF-8 bytes, in hex. Unlike an id, it is the same in every document."""
    return sha256(text.encode(errors="surrogatepass")).hexdigest()


def _digest(*parts: str) -> str:
    return sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()[:20]
