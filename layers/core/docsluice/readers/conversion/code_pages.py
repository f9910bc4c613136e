"""The encodings that old Office files and RTF name by number."""

from docsluice.readers.decoding import labelled_encoding

_NAMED = {1200: "utf-16-le", 10000: "mac_roman", 10007: "mac_cyrillic", 10008: "gb18030"}


def code_page_encoding(number: int) -> str:
    """Return the encoding that a Windows code page means, or Windows-1252 for an unknown one."""
    return labelled_encoding(_NAMED.get(number, f"cp{number}")) or "cp1252"
