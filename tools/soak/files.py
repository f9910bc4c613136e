"""The files of a soak. Each holds a word of its own, so a result shows which upload it was made from."""

from base64 import b64encode
from collections.abc import Callable
from io import BytesIO
from typing import NamedTuple

import docx
import openpyxl
import pptx

from tools.fakes.docmind import text_layout
from tools.fakes.files import damaged_docx, mail, png, scanned_pdf, text_pdf

_UNREADABLE = b"unreadable"


class Kind(NamedTuple):
    suffix: str
    share: int
    make: Callable[[str], bytes]
    error: str | None = None
    shows_word: bool = True


def _saved(document):
    document.save(buffer := BytesIO())
    return buffer.getvalue()


def _docx(word):
    document = docx.Document()
    document.add_paragraph(word)
    return _saved(document)


def _xlsx(word):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Word", word])
    return _saved(workbook)


def _pptx(word):
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = word
    return _saved(deck)


def _illustrated(word):
    return f"{word}\n\n![chart](data:image/png;base64,{b64encode(png(word)).decode()})\n".encode()


def _mail_with_a_pdf(word):
    return mail("See the attachment.", {"terms.pdf": text_pdf([f"This attachment holds the word {word}."])})


KINDS = [
    Kind("md", 24, lambda word: f"# Notes\n\n{word}\n\n## 附录\n\n每次都一样。\n".encode()),
    Kind("html", 12, lambda word: f"<h1>Page</h1><p>{word}</p>".encode()),
    Kind("csv", 10, lambda word: f"name,count\n{word},1\n".encode()),
    Kind("txt", 10, lambda word: f"第一章 总则\n\n本办法适用于所有仓库。{word}\n".encode()),
    Kind("docx", 5, _docx),
    Kind("xlsx", 3, _xlsx),
    Kind("pptx", 3, _pptx),
    Kind("pdf", 10, lambda word: text_pdf([f"This page holds the word {word}."])),
    Kind("scan.pdf", 2, lambda word: scanned_pdf(2, word), shows_word=False),
    Kind("picture.md", 2, _illustrated),
    Kind("eml", 4, _mail_with_a_pdf),
    Kind("scan.eml", 1, lambda word: mail(word, {"scan.pdf": scanned_pdf(1, word)})),
    Kind("docmind.docx", 7, damaged_docx),
    Kind("empty.md", 2, lambda word: b"", "empty"),
    Kind("binary.txt", 2, lambda word: bytes(range(256)) + word.encode(), "unsupported_format"),
    Kind("junk.docx", 2, lambda word: b"\0\1\2\3" * 100 + word.encode(), "corrupt"),
    Kind("unreadable.docx", 1, lambda word: damaged_docx(word) + _UNREADABLE, "corrupt"),
]


def layouts_for(name, data):
    """Return what the fake Document Mind finds in a `damaged_docx`: its word, or nothing."""
    return [] if data.endswith(_UNREADABLE) else [text_layout(data[4:].decode())]
