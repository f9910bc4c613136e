"""Which keys may be uploaded to."""

from itertools import accumulate

from docsluice.aws.sources import MAX_KEY_BYTES, is_ignored, sidecar_key
from docsluice.errors import ParseError


def check_key(key: str) -> None:
    """Refuse a key that S3 cannot hold, or that would never get a record."""
    if key != key.encode(errors="replace").decode() or "\0" in key:
        raise ParseError("invalid_request", "The name is not valid text. Rename the file.")
    if len(key.encode()) > MAX_KEY_BYTES:
        raise ParseError("invalid_request", f"The key would be over {MAX_KEY_BYTES:,} bytes. Use a shorter name.")
    if min(accumulate({"..": -1, ".": 0, "": 0}.get(part, 1) for part in key.split("/"))) < 0:
        raise ParseError("invalid_request", "S3 takes no key whose ../ leads out of the bucket. Leave it out.")
    if is_ignored(key):
        raise ParseError(
            "invalid_request", "The name is that of a folder, a lock file, a system file or a sidecar: no document."
        )


def checked_sidecar_key(key: str) -> str:
    """Return the key of a file's sidecar, or refuse a file that can have none."""
    if sidecar := sidecar_key(key):
        return sidecar
    raise ParseError("invalid_request", "Metadata needs a key that ends in a suffix and has at most 1,010 bytes.")
