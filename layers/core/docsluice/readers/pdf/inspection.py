"""Follow a page's stored content to the fonts, forms and images that it uses, and see that all of them are whole."""

import re
from dataclasses import dataclass, field
from typing import Any

from docsluice.readers.pdf.syntax import Objects, Reference, unescaped

MAX_DEPTH = 40

_FONT_USED = re.compile(rb"/([^\s/\[\]<>()]+)\s+[-+\d.]+\s+Tf")
_XOBJECT_USED = re.compile(rb"/([^\s/\[\]<>()]+)\s+Do\b")
_LAYER_USED = re.compile(rb"/OC\s*/")
_INLINE_IMAGE = re.compile(rb"\bBI\b")
_STILL_PACKED = re.compile(rb"x[\x01\x5e\x9c\xda]|H\x89|h\xde")  # zlib's usual headers
_WIPED = b"\0" * 64
_NUMBER = re.compile(rb"[-+]?[\d.]+")
_FONT_PARTS = ("ToUnicode", "Encoding", "DescendantFonts", "FontDescriptor", "FontFile", "FontFile2", "FontFile3")
_OWN_STREAMS = {"Thumb", "Metadata"}


@dataclass
class Findings:
    """About a page or a form, with all that it uses."""

    is_whole: bool = True
    has_layers: bool = False
    fonts: dict[int, dict[str, Any]] = field(default_factory=dict)
    """Each font's dictionary, once."""

    def add(self, inner: "Findings") -> None:
        self.is_whole &= inner.is_whole
        self.has_layers |= inner.has_layers
        self.fonts |= inner.fonts


class Inspector:
    """Checks each object once, however many pages use it. `objects` are PDFium's copy of those in `original`."""

    def __init__(self, objects: Objects, original: Objects) -> None:
        self._objects, self._original = objects, original
        self._xobjects: dict[int, Findings] = {}
        self._font_parts: dict[int, bool] = {}

    def page(self, page: dict[str, Any], resources: Any) -> Findings:
        objects = self._objects
        if "Contents" not in page:  # it may be blank, or the entry's name may be damaged
            has_stream = any(
                objects.stream(item) for key in page.keys() - _OWN_STREAMS for item in objects.items(page[key])
            )
            return Findings(page.get("Type") == "Page" and "Parent" in page and not has_stream)
        streams = [objects.stream(part) for part in objects.items(page["Contents"])]
        found = self._content(b"\n".join([stream.data for stream in streams if stream]), resources, 0)
        found.is_whole &= all(stream and stream.is_whole and not _STILL_PACKED.match(stream.data) for stream in streams)
        return found

    def _content(self, content: bytes, resources: Any, depth: int) -> Findings:
        objects = self._objects
        fonts, xobjects = (objects.dictionary(objects.dictionary(resources).get(kind)) for kind in ("Font", "XObject"))
        found = Findings(
            _WIPED not in content or bool(_INLINE_IMAGE.search(content)), bool(_LAYER_USED.search(content))
        )
        for name in dict.fromkeys(_FONT_USED.findall(content)):
            font = objects.dictionary(used := fonts.get(unescaped(name)))
            found.fonts[id(font)] = font
            found.is_whole &= "Subtype" in font and self._is_whole_font(used, 0)
        for name in dict.fromkeys(_XOBJECT_USED.findall(content) if b"Do" in content else ()):
            found.add(self._xobject(xobjects.get(unescaped(name)), resources, depth))
        return found

    def _xobject(self, reference: Any, outer_resources: Any, depth: int) -> Findings:
        if not isinstance(reference, Reference):
            return Findings(is_whole=False)
        if reference.number not in self._xobjects:
            entries, stream = self._objects.dictionary(reference), self._objects.stream(reference)
            is_whole = bool(stream and stream.is_whole) and entries.get("Subtype") in ("Form", "Image", "PS")
            found = self._xobjects[reference.number] = Findings(is_whole, "OC" in entries)  # a form may use itself
            if stream and entries.get("Subtype") == "Form" and depth < MAX_DEPTH:
                found.is_whole &= not _STILL_PACKED.match(stream.data)
                found.add(self._content(stream.data, entries.get("Resources", outer_resources), depth + 1))
        return self._xobjects[reference.number]

    def _is_whole_font(self, part: Any, depth: int) -> bool:
        """Whether a font, or a part of one, is all there."""
        key = part.number if isinstance(part, Reference) else -id(part)
        if key not in self._font_parts:
            self._font_parts[key] = True  # it may refer to itself
            value, stream = self._objects.value(part), self._objects.stream(part)
            entries = self._objects.dictionary(part)
            inner = value if isinstance(value, list) else [entries[name] for name in _FONT_PARTS if name in entries]
            self._font_parts[key] = (
                value is not None
                and not self._original.is_overwritten(key)
                and (not stream or stream.is_whole)
                and self._has_its_widths(entries)
                and (depth > MAX_DEPTH or all(self._is_whole_font(item, depth + 1) for item in inner))
            )
        return self._font_parts[key]

    def _has_its_widths(self, font: dict[str, Any]) -> bool:
        """Whether a font has a width for each of its characters. Without them its words fall apart."""
        first, last = (self._objects.value(font.get(name)) for name in ("FirstChar", "LastChar"))
        if not ("Widths" in font and isinstance(first, int) and isinstance(last, int)):
            return font.get("Subtype") not in ("TrueType", "Type1") or "+" not in str(font.get("BaseFont"))  # a subset
        widths = self._objects.items(font["Widths"])
        return len(widths) >= last - first and all(_NUMBER.fullmatch(w) for w in widths if isinstance(w, bytes))
