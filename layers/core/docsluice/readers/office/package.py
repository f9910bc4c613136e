"""The one way into an Office file: its parts, their XML, and the relationships between them."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple

from lxml import etree

from docsluice.errors import ParseError, too_large
from docsluice.model import Locator
from docsluice.readers.office.archive import Archive, damaged, entry_key
from docsluice.readers.office.xml import Element, choose_alternatives, deeper_than
from docsluice.reading import File, Reading

_USUAL_MAIN_PARTS = ("word/document.xml", "xl/workbook.xml", "ppt/presentation.xml")
_MAX_ADDRESS_LENGTH = 8192  # no server takes more, and one address can be repeated on every word
_STRICT_NAMESPACE = re.compile(rb"""(=\s*["'])http://purl\.oclc\.org/ooxml/(\w+)/""")
_TRANSITIONAL_NAMESPACE = rb"\1http://schemas.openxmlformats.org/\2/2006/"
_PARSER_OPTIONS: dict[str, Any] = {
    "resolve_entities": False,
    "remove_comments": True,
    "remove_pis": True,
    "collect_ids": False,
    "huge_tree": True,  # the settings bound size and depth instead
}


class Relationship(NamedTuple):
    kind: str
    """The last step of its type, such as "styles" or "hyperlink"."""
    target: str
    """A part's name or, if `external`, an address."""
    external: bool


class Package:
    """An opened DOCX, XLSX or PPTX. Every zip or XML fault in it is raised as a `ParseError`."""

    def __init__(self, file: File) -> None:
        self.file, self.settings = file, file.settings
        self.archive = Archive(file)
        self._parts = {name: Part(self, name) for name in self.archive.entries}
        self._root = Part(self, "")
        self.asset_ids: dict[Part, dict[tuple[float, ...], str]] = {}
        """The pictures read so far, by how they are cropped: a logo on every page is unpacked once."""
        self.attached: set[Part] = set()
        """The embedded documents met so far."""

    def part(self, name: str) -> "Part | None":
        return self._parts.get(name) or self._parts.get(entry_key(name))

    @cached_property
    def main(self) -> "Part":
        """The document, workbook or presentation."""
        main = self._root.first("officeDocument") or next(filter(None, map(self.part, _USUAL_MAIN_PARTS)), None)
        if main is None:
            raise damaged("its main part is missing")
        return main

    def app_properties(self) -> Element | None:
        return _optional_xml(self.part("docProps/app.xml"))

    def core_properties(self) -> Element | None:
        return _optional_xml(self.part("docProps/core.xml") or self._root.first("core-properties"))

    @cached_property
    def content_types(self) -> dict[str, str]:
        """Media types by part name, and by suffix."""
        root = _optional_xml(self.part("[Content_Types].xml"))
        return {
            entry_key(entry.get("PartName") or entry.get("Extension", "")): entry.get("ContentType", "").lower()
            for entry in (() if root is None else root)
        }


class Part:
    """One entry of the package. There is one object for each, so it can be a key."""

    def __init__(self, package: Package, name: str) -> None:
        self.package = package
        self.name = name

    @property
    def content_type(self) -> str:
        types = self.package.content_types
        return types.get(self.name) or types.get(self.name.rpartition(".")[2], "")

    def read(self) -> bytes:
        return b"".join(self.package.archive.chunks(self.name))

    def xml(self) -> Element:
        """Parse the part anew, with Transitional namespaces and one branch of each `mc:AlternateContent`."""
        parser = etree.XMLParser(**_PARSER_OPTIONS)
        with self._xml_faults():
            for chunk in self.xml_chunks():
                parser.feed(chunk)
            root: Element = parser.close()
        self._check_tree(root)
        choose_alternatives(root)
        return root

    def stream(self, *tags: str) -> Iterator[Element]:
        """Yield each element with one of these tags as it ends, then free it. Alternatives are left as they are."""
        parser = etree.XMLPullParser(events=("end",), tag=tags, **_PARSER_OPTIONS)
        with self._xml_faults():
            for chunk in self.xml_chunks():
                parser.feed(chunk)
                ended = [element for _, element in parser.read_events()]
                if ended:
                    self._check_tree(ended[0])
                    yield from ended
                    _free(ended)
            self._check_tree(parser.close())

    def xml_chunks(self) -> Iterator[bytes]:
        """Yield the XML's bytes with Transitional namespaces, in pieces that end at a ">"."""
        pending: list[bytes] = []
        for chunk in self.package.archive.chunks(self.name):
            head, bracket, rest = chunk.rpartition(b">")
            if bracket:
                yield _transitional(b"".join((*pending, head, bracket)))
                pending.clear()
            pending.append(rest)
        if rest := b"".join(pending):
            yield rest

    @cached_property
    def relationships(self) -> dict[str, Relationship]:
        """The part's relationships, by id. A target may be missing from the package."""
        folder, name = posixpath.split(self.name)
        listing = self.package.part(posixpath.join(folder, "_rels", f"{name}.rels"))
        entries = () if listing is None else listing.xml()
        return {entry.get("Id", ""): _relationship(entry, folder) for entry in entries}

    def related(self, relationship_id: str | None) -> "Part | None":
        found = self.relationships.get(relationship_id) if relationship_id else None
        return self.package.part(found.target) if found and not found.external else None

    def address(self, relationship_id: str | None) -> str | None:
        """Return where a link or a linked picture points, if that is outside the file."""
        found = self.relationships.get(relationship_id) if relationship_id else None
        return found.target if found and found.external and len(found.target) <= _MAX_ADDRESS_LENGTH else None

    def all(self, kind: str) -> list["Part"]:
        """Return the related parts of a kind, each once."""
        parts = (self.related(key) for key, found in self.relationships.items() if found.kind == kind)
        return list(dict.fromkeys(filter(None, parts)))

    def first(self, kind: str) -> "Part | None":
        return next(iter(self.all(kind)), None)

    def _check_tree(self, element: Element) -> None:
        if element.getroottree().docinfo.doctype:
            raise damaged("its XML declares a document type, which Office forbids")
        if deeper_than(self.package.settings.max_depth)(element):
            raise self._too_deep()

    def _too_deep(self) -> ParseError:
        return too_large("levels of nesting", self.package.settings.max_depth, "max_depth")

    @contextmanager
    def _xml_faults(self) -> Iterator[None]:
        try:
            yield
        except etree.XMLSyntaxError as error:
            if "Excessive depth" in str(error):
                raise self._too_deep() from None
            raise damaged(f"the XML of {self.name[:80]!r} is cut short or garbled") from None


@contextmanager
def tolerating_damage(reading: Reading, what: str, locator: Locator | None = None) -> Iterator[None]:
    """Turn damage in one part, e.g. "A chart", into a warning. Limits still end the reading."""
    try:
        yield
    except ParseError as error:
        if error.code != "corrupt":
            raise
        reading.warn("damaged_part", f"{what} could not be read. {error.message}", locator)


def _optional_xml(part: Part | None) -> Element | None:
    """Return a part's XML, or None if it is missing or damaged. It is for the parts that only describe the file."""
    try:
        return part.xml() if part else None
    except ParseError as error:
        if error.code != "corrupt":
            raise
        return None


def _relationship(entry: Element, folder: str) -> Relationship:
    kind, target = entry.get("Type", "").rpartition("/")[2], entry.get("Target", "")
    if entry.get("TargetMode", "").lower() == "external":
        return Relationship(kind, target, external=True)
    path = posixpath.join("/", folder, target.replace("\\", "/"))
    return Relationship(kind, posixpath.normpath(path).lstrip("/"), external=False)


def _transitional(xml: bytes) -> bytes:
    return _STRICT_NAMESPACE.sub(_TRANSITIONAL_NAMESPACE, xml) if b"purl.oclc.org" in xml else xml


def _free(elements: list[Element]) -> None:
    for element in elements:
        element.clear()
    # The parser may still add text after the last one, so that one stays.
    parent = elements[-1].getparent()
    if parent is not None:
        del parent[: parent.index(elements[-1])]
