"""What a PDF's stored objects tell before its pages are read: damage, hidden layers, glyph names and attached files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any

import pypdfium2
from pypdfium2 import raw

from docsluice.readers.pdf.document import Salvaged
from docsluice.readers.pdf.repair import is_cut_short
from docsluice.readers.pdf.syntax import Objects, Reference, parse, unescaped

_USED = {
    "Font": re.compile(rb"/([^\s/\[\]<>()]+)\s+[-+\d.]+\s+Tf"),
    "XObject": re.compile(rb"/([^\s/\[\]<>()]+)\s+Do\b"),
}
_FONT_PARTS = ("ToUnicode", "Encoding", "DescendantFonts", "FontDescriptor", "FontFile", "FontFile2", "FontFile3")
_INLINE_IMAGE = re.compile(rb"\bBI\b")
_WIPED = b"\0" * 64
_LIGATURE = re.compile(r"([A-Za-z](?:_[A-Za-z])+)(?:\..*)?")
_HIDES_LAYERS = re.compile(rb"/OFF\s*(?:\[\s*)?\d|State\s*/OFF|/OCMD")
_MAX_DEPTH = 40


@dataclass
class Survey:
    fault: str | None = None
    """A message about damage that concerns no one page."""
    damaged_pages: set[int] = field(default_factory=set)
    has_hidden_layers: bool = False
    ligatures: dict[int, dict[str, dict[int, str]]] = field(default_factory=dict)
    """By page and by font, the letters that a code stands for."""
    pages_with_files: list[int] = field(default_factory=list)


def survey_file(data: bytes, document: pypdfium2.PdfDocument) -> Survey:
    """Survey the copy that PDFium saves: it is decrypted and unpacked, and lacks just what PDFium cannot find."""
    copy, survey = BytesIO(), Survey()
    try:
        document.save(copy, flags=raw.FPDF_REMOVE_SECURITY)
    except pypdfium2.PdfiumError:
        return Survey("The PDF is damaged, so some of it may be missing.")
    objects = Objects(saved := copy.getvalue())
    catalog = objects.dictionary(objects.dictionary(parse(saved[saved.rfind(b"trailer") + 7 :])).get("Root"))
    inspector, number = _Inspector(objects), 0
    has_files = b"/FileAttachment" in saved
    for number, (page, resources) in enumerate(_pages(catalog.get("Pages"), None, objects, set(), 0), 1):
        if not inspector.is_whole_page(page, resources):
            survey.damaged_pages.add(number)
        if ligatures := inspector.ligatures():
            survey.ligatures[number] = ligatures
        annotations = objects.items(page.get("Annots")) if has_files else ()
        if any(objects.dictionary(annotation).get("Subtype") == "FileAttachment" for annotation in annotations):
            survey.pages_with_files.append(number)
    survey.has_hidden_layers = "OCProperties" in catalog and bool(_HIDES_LAYERS.search(saved))
    if is_cut_short(data):
        survey.fault = f"The PDF is cut short. Any pages after page {len(document):,}, and any later edits, are lost."
    elif isinstance(document, Salvaged):
        survey.fault = f"The PDF is damaged. {len(document):,} pages were recovered, and any others are lost."
    elif number > len(document):
        survey.fault = f"The PDF is damaged: only {len(document):,} of its {number:,} pages can be found."
    return survey


def _pages(node: Any, resources: Any, objects: Objects, above: set[Any], depth: int) -> Iterator[tuple[Any, Any]]:
    """Yield each page's dictionary, which is empty if it is lost, with the resources that it has or inherits."""
    entries = objects.dictionary(node)
    resources = entries.get("Resources", resources)
    if "Kids" not in entries:
        yield entries, resources
    elif depth < _MAX_DEPTH and id(entries) not in above:
        above.add(id(entries))
        for kid in objects.items(entries["Kids"]):
            yield from _pages(kid, resources, objects, above, depth + 1)


class _Inspector:
    """Follows a page's content to the fonts, forms and images that it uses. Each object is checked once."""

    def __init__(self, objects: Objects) -> None:
        self._objects = objects
        self._verdicts: dict[int, bool] = {}
        self._fonts: list[dict[str, Any]] = []
        self._fonts_in_form: dict[int, list[dict[str, Any]]] = {}
        self._ligatures: dict[int, dict[int, str]] = {}

    def is_whole_page(self, page: dict[str, Any], resources: Any) -> bool:
        self._fonts = []
        if "Contents" not in page:  # a blank page may have none, but it has a type and no other entry for it
            return (
                page.get("Type") == "Page"
                and "Parent" in page
                and not any(map(self._objects.stream, map(page.get, page.keys() - {"Thumb", "Metadata"})))
            )
        streams = [self._objects.stream(part) for part in self._objects.items(page["Contents"])]
        content = b"\n".join([stream.data for stream in streams if stream])
        return self._is_whole_content(content, resources, 0) and all(stream and stream.is_whole for stream in streams)

    def ligatures(self) -> dict[str, dict[int, str]]:
        """Return those of the last page's fonts. A code is left out if two fonts of one name disagree on it."""
        found: dict[str, dict[int, str]] = {}
        for font in self._fonts:
            if id(font) not in self._ligatures:
                self._ligatures[id(font)] = dict(self._named_ligatures(font))
            for code, letters in self._ligatures[id(font)].items():
                codes = found.setdefault(str(self._objects.value(font.get("BaseFont", ""))).rpartition("+")[2], {})
                codes[code] = letters if codes.get(code, letters) == letters else chr(code)
        return found

    def _named_ligatures(self, font: dict[str, Any]) -> Iterator[tuple[int, str]]:
        code = 0
        for item in self._objects.items(self._objects.dictionary(font.get("Encoding")).get("Differences")):
            if isinstance(item, str) and 0 <= code < 256 and (name := _LIGATURE.fullmatch(item)):
                yield code, name[1].replace("_", "")
            code = item if isinstance(item, int) else code + 1

    def _is_whole_content(self, content: bytes, resources: Any, depth: int) -> bool:
        objects = self._objects
        verdicts = [_WIPED not in content or bool(_INLINE_IMAGE.search(content))]
        for kind, pattern in _USED.items():
            named = objects.dictionary(objects.dictionary(resources).get(kind))
            for name in dict.fromkeys(pattern.findall(content)):
                used = named.get(unescaped(name))
                if kind == "Font":
                    self._fonts.append(font := objects.dictionary(used))
                    verdicts.append("Subtype" in font and self._is_whole_font(used, depth))
                else:
                    verdicts.append(self._is_whole_xobject(used, resources, depth))
        return all(verdicts)

    def _is_whole_xobject(self, reference: Any, outer_resources: Any, depth: int) -> bool:
        if not isinstance(reference, Reference):
            return False
        number, entries = reference.number, self._objects.dictionary(reference)
        if number not in self._verdicts:
            self._verdicts[number], first_font = True, len(self._fonts)  # a form may refer to itself
            stream = self._objects.stream(reference)
            is_whole = bool(stream and stream.is_whole) and entries.get("Subtype") in ("Form", "Image", "PS")
            if stream and entries.get("Subtype") == "Form" and depth < _MAX_DEPTH:
                is_whole &= self._is_whole_content(stream.data, entries.get("Resources", outer_resources), depth + 1)
            self._verdicts[number] = is_whole
            self._fonts_in_form[number] = list({id(font): font for font in self._fonts[first_font:]}.values())
        else:
            self._fonts += self._fonts_in_form.get(number, ())
        return self._verdicts[number]

    def _is_whole_font(self, part: Any, depth: int) -> bool:
        """Whether a font, or a part of one, is all there."""
        is_shared = isinstance(part, Reference)
        if is_shared and part.number in self._verdicts:
            return self._verdicts[part.number]
        if is_shared:
            self._verdicts[part.number] = True
        value, stream = self._objects.value(part), self._objects.stream(part)
        inner = (
            value
            if isinstance(value, list)
            else [value[key] for key in _FONT_PARTS if key in value]
            if isinstance(value, dict)
            else []
        )
        is_whole = value is not None and (not stream or stream.is_whole)
        is_whole = is_whole and (depth > _MAX_DEPTH or all(self._is_whole_font(item, depth + 1) for item in inner))
        if is_shared:
            self._verdicts[part.number] = is_whole
        return is_whole
