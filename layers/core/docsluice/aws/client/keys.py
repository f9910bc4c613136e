"""Which keys may be uploaded to."""

from itertools import accumulate

from docsluice.aws.sources import is_ignored
from docsluice.errors import ParseError

_MAX_KEY_BYTES = 1_024


def check_key(key: str) -> None:
    """Refuse a key that S3 cannot hold, or that would never get a record."""
    if key != key.encode(errors="replace").decode() or "\0" in key:
        raise ParseError("invalid_request", "The name is not valid text. Rename the file.")
    if len(key.encode()) > _MAX_KEY_BYTES:
        raise ParseError("invalid_request", f"The key would be over {_MAX_KEY_BYTES:,} bytes. Use a shorter name.")
    if min(accumulate({"..": -1, ".": 0, "": 0}.get(part, 1) for part in key.split("/"))) < 0:
        raise ParseError("invalid_request", "S3 takes no key whose ../ leads out of the bucket. Leave it out.")
    if is_ignored(key):
        raise ParseError(
            "invalid_request", "The name is that of a folder, a lock file or a system file, which the stack ignores."
        )
