"""What an Office file says of itself: its core properties."""

from datetime import datetime

from lxml import etree

from docsluice.model import Metadata
from docsluice.readers.metadata import tidy_metadata
from docsluice.readers.office.package import Package


def metadata_of(package: Package) -> Metadata:
    """Return the core properties, which Word, Excel and PowerPoint all store alike, as python-docx reads them."""
    root = package.core_properties()
    if root is None or not str(root.tag).endswith("/2006/metadata/core-properties}coreProperties"):
        return Metadata()
    from docx.opc.coreprops import CoreProperties
    from docx.oxml.parser import parse_xml

    core = CoreProperties(parse_xml(etree.tostring(root)))  # type: ignore[arg-type]
    texts = {name: getattr(core, name) for name in ("title", "author", "subject", "keywords", "language")}
    return tidy_metadata(**texts, created=_date(core, "created"), modified=_date(core, "modified"))


def _date(core: object, name: str) -> str:
    try:
        date: datetime | None = getattr(core, name)
    except (OverflowError, TypeError, ValueError):  # python-docx trusts the date to be there, and in range
        return ""
    return date.isoformat() if date else ""
