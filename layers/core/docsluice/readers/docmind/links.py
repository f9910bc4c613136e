"""The links to pictures in Document Mind's results, and their signatures."""

import re
from collections.abc import Iterator
from typing import Any

_URL = r"""https?://[^\s"'<>()]{1,8000}"""
PICTURE = re.compile(
    rf"""!\[[^\]\n]{{0,999}}(?<!\\)\]\((?P<markdown>{_URL})(?: "[^"\n]{{0,999}}")?\)"""
    rf"""|<img\b[^<>]{{0,999}}?\bsrc=["']?(?P<html>{_URL})[^<>]{{0,999}}>"""
)
_QUERY = re.compile(r"\?[\w%&=+/.,:;~*-]+", re.ASCII)
_SIGNED = re.compile(r"(?i)(?:OSSAccessKeyId|x-oss-signature|security-token)=")


def picture_links(content: object) -> Iterator[str]:
    """Yield the address of each picture that any text in a JSON value shows."""
    if isinstance(content, str):
        for match in PICTURE.finditer(content):
            yield (match["markdown"] or match["html"]).replace("&amp;", "&")
    elif isinstance(content, dict | list):
        for part in content.values() if isinstance(content, dict) else content:
            yield from picture_links(part)


def unsigned(content: Any) -> Any:
    """Return a JSON value with the query taken off each signed link in it."""
    if isinstance(content, str):
        text = content.encode(errors="replace").decode()  # JSON can carry half a character, which UTF-8 cannot
        return _QUERY.sub(lambda query: "" if _SIGNED.search(query[0]) else query[0], text)
    if isinstance(content, dict):
        return {key: unsigned(part) for key, part in content.items()}
    if isinstance(content, list):
        return [unsigned(part) for part in content]
    return content
