"""What a page's meta tags, or a Markdown file's front matter, say of the document."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime

from docsluice.model import Metadata
from docsluice.readers.html.page import WebPage
from docsluice.readers.metadata import tidy_metadata

# The names that HTML, Dublin Core, Open Graph and the site generators use, in the order they are trusted.
_AUTHOR = ("author", "authors", "creator")
_SUBJECT = ("description", "subject", "summary", "abstract")
_KEYWORDS = ("keywords", "tags", "tag")
_LANGUAGE = ("lang", "language", "contentlanguage")
_CREATED = ("created", "date", "publishedtime", "datepublished", "pubdate", "publishdate", "issued")
_MODIFIED = ("modified", "modifiedtime", "datemodified", "lastmod", "lastmodified", "lastmodifiedat", "updated")
_PREFIX = re.compile(r"^(?:dc|dcterms|og|article)[.:]|[-_ ]")
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)(?!\d)")
_SPELLED_DATES = ("%B %d %Y", "%b %d %Y", "%d %B %Y", "%d %b %Y", "%a %d %b %Y %H:%M:%S GMT")


def page_metadata(page: WebPage) -> Metadata:
    """Return the metadata of a page, from its title, its `lang` and its meta tags."""
    fields: dict[str, object] = {"title": page.title, "lang": page.root.get("lang") or page.root.get("xml:lang")}
    for meta in page.root.iter("meta"):
        name = meta.get("name") or meta.get("property") or meta.get("http-equiv") or meta.get("itemprop") or ""
        fields[name] = fields.get(name) or meta.get("content")
    return metadata_of(fields)


def metadata_of(fields: Mapping[str, object]) -> Metadata:
    """Return the metadata that these names and values give. A date that can be read in two ways is left out."""
    values: dict[str, list[str]] = {}
    for name, value in fields.items():
        if texts := _texts(value):
            values.setdefault(_PREFIX.sub("", name.lower()), texts)

    def first(*names: str) -> str:
        return next((", ".join(values[name]) for name in names if name in values), "")

    return tidy_metadata(
        title=first("title"),
        author=first(*_AUTHOR),
        subject=first(*_SUBJECT),
        keywords=first(*_KEYWORDS),
        language=first(*_LANGUAGE),
        created=_iso_date(first(*_CREATED)) or "",
        modified=_iso_date(first(*_MODIFIED)) or "",
    )


def _texts(value: object) -> list[str]:
    """Return the value's texts. Authors may be a list, and each may be a table with a name."""
    items = value if isinstance(value, list) else [value]
    names = (item.get("name") if isinstance(item, dict) else item for item in items)
    return [text for name in names if isinstance(name, str | int | float) and (text := str(name).strip())]


def _iso_date(text: str) -> str | None:
    if not text:
        return None
    for kind in (date, datetime):
        with suppress(ValueError):
            return kind.fromisoformat(text).isoformat()
    if parts := _YEAR_FIRST.match(text):
        with suppress(ValueError):
            return date(*map(int, parts.groups())).isoformat()
    for form in _SPELLED_DATES:
        with suppress(ValueError):
            return datetime.strptime(text.replace(",", ""), form).date().isoformat()
    return None
