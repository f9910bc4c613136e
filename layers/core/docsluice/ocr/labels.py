"""Labels that tell a reader which words a model made up, and which it copied."""

from docsluice.reading import Reading
from docsluice.tables.grid import cell_text

DESCRIPTION = "Description:"
TRANSCRIPT = "Text in the picture:"


def labelled(label: str, reading: Reading) -> str:
    """Return all of a reading as inline Markdown after the label, or nothing if it is empty."""
    text = cell_text(reading.blocks)
    return text and f"{label} {text}"
