"""What an Office file says of itself: its core properties."""

import re
from datetime import datetime

from lxml import etree

from docsluice.model import Metadata
from docsluice.readers.office.package import Package


def metadata_of(package: Package) -> Metadata:
    """Return the core properties, which Word, Excel and PowerPoint all store alike, as python-docx reads them."""
    root = package.core_properties()
    if root is None or not str(root.tag).endswith("/2006/metadata/core-properties}coreProperties"):
        return Metadata()
    from docx.opc.coreprops import CoreProperties
    from docx.oxml.parser import parse_xml

    core = CoreProperties(parse_xml(etree.tostring(root)))  # type: ignore[arg-type]
    return Metadata(
        title=_on_one_line(core.title),
        author=_on_one_line(core.author),
        subject=_on_one_line(core.subject),
        keywords=tuple(filter(None, map(_on_one_line, re.split("[,;，；、]", core.keywords)))) or None,
        language=_on_one_line(core.language),
        created=_date(core, "created"),
        modified=_date(core, "modified"),
    )


def _on_one_line(text: str) -> str | None:
    return " ".join(text.split()) or None


def _date(core: object, name: str) -> str | None:
    try:
        date: datetime | None = getattr(core, name)
    except (OverflowError, TypeError, ValueError):  # python-docx trusts the date to be there, and in range
        return None
    return date.isoformat() if date and date.year > 1601 else None  # Windows counts from 1601, so that year is no date
