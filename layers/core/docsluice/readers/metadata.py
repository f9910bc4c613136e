"""What a file says of itself, tidied the same way for every format."""

import re
from contextlib import suppress
from datetime import datetime

from docsluice.model import Metadata


def tidy_metadata(keywords: str = "", created: str = "", modified: str = "", **texts: str) -> Metadata:
    """Return the metadata with each text on one line, the keywords split, and blanks and false dates left out."""
    words = (" ".join(word.split()) for word in re.split("[,;，；、]", keywords))
    return Metadata.model_validate(
        {name: " ".join(text.split()) or None for name, text in texts.items()}
        | {"keywords": tuple(filter(None, words)) or None, "created": _date(created), "modified": _date(modified)}
    )


def _date(text: str) -> str | None:
    text = text.strip()
    with suppress(ValueError):
        moment = datetime.fromisoformat(text).replace(microsecond=0)
        if moment.year > 1601:  # Windows counts from 1601, so that year is no date
            return moment.isoformat() if "T" in text else moment.date().isoformat()
    return text if re.fullmatch(r"[12]\d{3}(-\d\d)?", text) else None
