"""What a PDF's stored objects tell before its pages are read: damage, hidden layers, glyph names and attached files."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any

import pypdfium2
from pypdfium2 import raw

from docsluice.readers.pdf.attachments import refuse_huge_attachments
from docsluice.readers.pdf.document import Salvaged
from docsluice.readers.pdf.inspection import MAX_DEPTH, Inspector
from docsluice.readers.pdf.repair import is_cut_short
from docsluice.readers.pdf.syntax import Objects, parse
from docsluice.reading import File

Ligatures = dict[str, dict[int, str]]
"""By a font's name, the letters that each code stands for."""

_LIGATURE = re.compile(r"([A-Za-z](?:_[A-Za-z])+)(?:\..*)?")
_HIDING = re.compile(rb"/(?:Base|View)State/OFF|/P/A(?:ll|ny)Off|/VE\[")


@dataclass
class Survey:
    fault: str | None = None
    """A message about damage that concerns no one page."""
    damaged_pages: set[int] = field(default_factory=set)
    layered_pages: set[int] = field(default_factory=set)
    """Those that use layers, if the file hides any."""
    ligatures: dict[int, Ligatures] = field(default_factory=dict)
    pages_with_files: list[int] = field(default_factory=list)


def survey_file(file: File, document: pypdfium2.PdfDocument) -> Survey:
    """Survey the copy that PDFium saves: it is decrypted and unpacked, and lacks just what PDFium cannot find."""
    data, copy, survey = file.data, BytesIO(), Survey()
    try:
        document.save(copy, flags=raw.FPDF_REMOVE_SECURITY)
    except pypdfium2.PdfiumError:
        return Survey("The PDF is damaged, so some of it may be missing.")
    objects = Objects(saved := copy.getvalue())
    catalog = objects.dictionary(
        objects.dictionary(parse(saved[saved.rfind(b"trailer") + len(b"trailer") :])).get("Root")
    )
    refuse_huge_attachments(objects, file.budget)
    pages = list(_pages(catalog.get("Pages"), None, objects, set(), 0))
    inspector, named = Inspector(objects, Objects(data)), dict[int, dict[int, str]]()
    hides_layers, has_files = _hides_layers(catalog, objects), b"/FileAttachment" in saved
    for number, (page, resources) in enumerate(pages, 1):
        if not file.settings.wants_page(number):
            continue
        found = inspector.page(page, resources)
        if not found.is_whole:
            survey.damaged_pages.add(number)
        if hides_layers and found.has_layers:
            survey.layered_pages.add(number)
        if ligatures := _ligatures(found.fonts.values(), objects, named):
            survey.ligatures[number] = ligatures
        annotations = objects.items(page.get("Annots")) if has_files else ()
        if any(objects.dictionary(annotation).get("Subtype") == "FileAttachment" for annotation in annotations):
            survey.pages_with_files.append(number)
    survey.fault = _fault(data, document, len(pages))
    return survey


def _fault(data: bytes, document: pypdfium2.PdfDocument, listed_pages: int) -> str | None:
    if is_cut_short(data):
        return f"The PDF is cut short. Any pages after page {len(document):,}, and any later edits, are lost."
    if isinstance(document, Salvaged):
        return f"The PDF is damaged. {len(document):,} pages were recovered, and any others are lost."
    if listed_pages > len(document):
        return f"The PDF is damaged: only {len(document):,} of its {listed_pages:,} pages can be found."
    return None


def _pages(node: Any, resources: Any, objects: Objects, seen: set[int], depth: int) -> Iterator[tuple[Any, Any]]:
    """Yield each page's dictionary, which is empty if it is lost, with the resources that it has or inherits."""
    entries = objects.dictionary(node)
    resources = entries.get("Resources", resources)
    if "Kids" not in entries:
        yield entries, resources
    elif depth < MAX_DEPTH and id(entries) not in seen:
        seen.add(id(entries))
        for kid in objects.items(entries["Kids"]):
            yield from _pages(kid, resources, objects, seen, depth + 1)


def _hides_layers(catalog: dict[str, Any], objects: Objects) -> bool:
    if "OCProperties" not in catalog:
        return False
    default_view = objects.dictionary(objects.dictionary(catalog["OCProperties"]).get("D"))
    return bool(objects.items(default_view.get("OFF")) or _HIDING.search(objects.data))


def _ligatures(fonts: Iterable[dict[str, Any]], objects: Objects, named: dict[int, dict[int, str]]) -> Ligatures:
    """Return those of a page's fonts. A code stays as it is if two fonts of one name disagree. `named` is a cache."""
    found: Ligatures = {}
    for font in filter(None, fonts):
        if id(font) not in named:
            named[id(font)] = dict(_named_ligatures(font, objects))
        for code, letters in named[id(font)].items():
            codes = found.setdefault(str(objects.value(font.get("BaseFont", ""))).rpartition("+")[2], {})
            codes[code] = letters if codes.get(code, letters) == letters else chr(code)
    return found


def _named_ligatures(font: dict[str, Any], objects: Objects) -> Iterator[tuple[int, str]]:
    code = 0
    for item in objects.items(objects.dictionary(font.get("Encoding")).get("Differences")):
        if isinstance(item, str) and 0 <= code < 256 and (name := _LIGATURE.fullmatch(item)):
            yield code, name[1].replace("_", "")
        code = item if isinstance(item, int) else code + 1
