"""What a PDF says of itself."""

import re
from datetime import datetime

import pypdfium2
from pypdfium2 import raw

from docsluice.model import Metadata
from docsluice.readers.pdf.source.strings import wide_string

_DATE = re.compile(r"(?:D:)?(\d{4})(\d\d)?(\d\d)?(?:(\d\d)(\d\d)?(\d\d)?(?:(Z)0*|([+-]\d\d)'?(\d\d)?)?)?(?![\d/-])")


def read_metadata(document: pypdfium2.PdfDocument) -> Metadata:
    def entry(key: bytes) -> str:
        return wide_string(raw.FPDF_GetMetaText, document, key)

    keywords = filter(None, map(str.strip, re.split("[,;，；、]", entry(b"Keywords"))))
    return Metadata(
        title=entry(b"Title") or None,
        author=entry(b"Author") or None,
        subject=entry(b"Subject") or None,
        keywords=tuple(keywords) or None,
        language=wide_string(raw.FPDFCatalog_GetLanguage, document) or None,
        created=iso_date(entry(b"CreationDate")),
        modified=iso_date(entry(b"ModDate")),
    )


def iso_date(written: str) -> str | None:
    """Return a date such as "D:20240131093000+01'00'" in ISO 8601, or None if it is no date."""
    if not (found := _DATE.match(written)):
        return None
    year, month, day, hour, minute, second, utc, zone_hours, zone_minutes = found.groups()
    zone = "Z" if utc else f"{zone_hours}:{zone_minutes or '00'}" if zone_hours else ""
    try:
        date = f"{year}-{month or '01'}-{day or '01'}"
        moment = datetime.fromisoformat(f"{date}T{hour or '00'}:{minute or '00'}:{second or '00'}{zone}")
    except ValueError:
        return None
    return moment.isoformat() if hour else date
