"""Small files in the converted formats, made in code, and what the tests ask of a document."""

import gzip
import struct
from io import BytesIO
from itertools import accumulate
from zipfile import ZIP_DEFLATED, ZipFile

from docsluice.compound import write_compound
from tests.support import FIXTURES, convert

SAVED = FIXTURES / "saved"
"""The flat OpenDocument files are our own. LibreOffice 7.4 saved them, and some of the cases, in the other formats.

msoffcrypto-tool encrypted the two XLSX files, pyzipper aes.zip, and Info-ZIP locked.zip. OpenSSL signed the mails.
"""
PASSWORD = "口令 pass"

_ODF = "urn:oasis:names:tc:opendocument:xmlns"
_ODF_PREFIXES = {
    name: f"{_ODF}:{name}:1.0" for name in ("office", "text", "table", "style", "presentation", "meta")
} | {
    "draw": f"{_ODF}:drawing:1.0",
    "number": f"{_ODF}:datastyle:1.0",
    "fo": f"{_ODF}:xsl-fo-compatible:1.0",
    "svg": f"{_ODF}:svg-compatible:1.0",
    "xlink": "http://www.w3.org/1999/xlink",
    "dc": "http://purl.org/dc/elements/1.1/",
}
_ODF_DECLARED = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in _ODF_PREFIXES.items())


def read(data, name, **settings):
    return convert(data, name, ocr="off", **settings).document


def saved_bytes(name):
    packed = SAVED / f"{name}.gz"
    return gzip.decompress(packed.read_bytes()) if packed.exists() else (SAVED / name).read_bytes()


def saved(name, **settings):
    return read(saved_bytes(name), name, **settings)


def texts(document, *kinds):
    return [block.text for block in document.blocks if not kinds or block.kind in kinds]


def tables(document):
    return [[list(row) for row in block.table.rows] for block in document.blocks if block.table]


def codes(document):
    return [warning.code for warning in document.warnings if warning.code != "picture_unread"]


def zipped(entries):
    with ZipFile(buffer := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, data in entries.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def opendocument(kind, body, styles="", meta="", entries=None):
    """A flat file or, with `entries`, a zipped one."""
    mime_type = f"application/vnd.oasis.opendocument.{kind}"
    content = (
        f'<office:document {_ODF_DECLARED} office:mimetype="{mime_type}"><office:meta>{meta}</office:meta>'
        f"<office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document>"
    )
    return content.encode() if entries is None else zipped({"mimetype": mime_type, "content.xml": content} | entries)


def epub(chapters, contents=None, entries=None, metadata=""):
    """`chapters` are bodies by title. `contents` are addresses by title, where the table of contents is otherwise."""
    names = [f"c{number}.xhtml" for number in range(len(chapters))]
    listed = contents or dict(zip(chapters, names, strict=True))
    links = "".join(f'<li><a href="{address}">{title}</a></li>' for title, address in listed.items())
    items = "".join(f'<item id="{name}" href="{name}"/>' for name in names)
    spine = "".join(f'<itemref idref="{name}"/>' for name in names)
    head = '<head><title/><link rel="stylesheet" href="book.css"/></head>'
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="OPS/book.opf"/></container>',
            "OPS/book.opf": (
                f'<package xmlns:dc="{_ODF_PREFIXES["dc"]}"><metadata>{metadata}</metadata>'
                f'<manifest>{items}<item id="nav" href="nav.xhtml" properties="nav"/></manifest>'
                f"<spine>{spine}</spine></package>"
            ),
            "OPS/nav.xhtml": f'<html><nav role="doc-toc"><ol>{links}</ol></nav></html>',
        }
        | {
            f"OPS/{n}": f"<html>{head}<body>{body}</body></html>"
            for n, body in zip(names, chapters.values(), strict=True)
        }
        | (entries or {})
    )


def ofd(*pages, document="", entries=None):
    listed = "".join(f'<Page ID="{number}" BaseLoc="Page_{number}.xml"/>' for number in range(len(pages)))
    info = "<DocInfo><Title>通知</Title><CreationDate>2024-05-06</CreationDate></DocInfo>"
    common = "<CommonData><DocumentRes>Res.xml</DocumentRes></CommonData>"
    return zipped(
        {
            "OFD.xml": f"<OFD><DocBody>{info}<DocRoot>Doc_0/Document.xml</DocRoot></DocBody></OFD>",
            "Doc_0/Document.xml": f"<Document>{common}<Pages>{listed}</Pages>{document}</Document>",
            "Doc_0/Res.xml": (
                '<Res><MultiMedias><MultiMedia ID="1"><MediaFile>a.png</MediaFile></MultiMedia></MultiMedias></Res>'
            ),
        }
        | {
            f"Doc_0/Page_{n}.xml": f"<Page><Content><Layer>{page}</Layer></Content></Page>"
            for n, page in enumerate(pages)
        }
        | (entries or {})
    )


def ofd_line(text, left, top, size=4, attributes=""):
    """In millimetres."""
    code = f'<TextCode X="0" Y="{size}">{text}</TextCode>'
    return f'<TextObject Boundary="{left} {top} 170 {size}" Size="{size}" {attributes}>{code}</TextObject>'


def biff(*records):
    """XLS records, each a kind and its data."""
    return b"".join(struct.pack("<HH", kind, len(data)) + data for kind, data in records)


def xlsb(rows, number_format="General", hidden_rows=(), merge=None):
    """One sheet of strings and numbers. `merge` is the first and last row, and then column."""

    def record(kind, data=b""):
        return b"".join(map(seven_bits, (kind, len(data)))) + data

    def seven_bits(number):
        return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + seven_bits(number >> 7)

    def string(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    sheet = []
    for number, row in enumerate(rows):
        sheet.append(record(0, struct.pack("<I7xB5x", number, 0x10 * (number in hidden_rows))))
        for column, value in enumerate(row):
            head = struct.pack("<II", column, 0)
            sheet.append(
                record(6, head + string(value))
                if isinstance(value, str)
                else record(5, head + struct.pack("<d", value))
            )
    sheet += [record(176, struct.pack("<4I", *merge))] if merge else []
    styles = record(44, b"\xa4\0" + string(number_format)) + record(43, bytes(20)) + record(617)
    related = "".join(
        f'<Relationship Id="{kind}" Type="{kind}" Target="{kind}.bin"/>' for kind in ("worksheet", "styles")
    )
    return zipped(
        {
            "xl/workbook.bin": record(156, bytes(8) + string("worksheet") + string("数据")),
            "xl/_rels/workbook.bin.rels": f"<Relationships>{related}</Relationships>",
            "xl/worksheet.bin": b"".join(sheet),
            "xl/styles.bin": styles + record(47, struct.pack("<3H10x", 0, 0xA4, 0)),
        }
    )


def doc(*paragraphs, run=b""):
    """Each paragraph is its text and its sprms. `run` is the sprms of all the text."""
    text = "".join(f"{words}\r" for words, _ in paragraphs)
    ends = list(accumulate(len(words) + 1 for words, _ in paragraphs))
    # As after a quick save, each paragraph is a piece with sprms of its own, and they are stored last first.
    index = b"".join(b"\1" + struct.pack("<H", len(own + run)) + own + run for _, own in paragraphs)
    pieces = struct.pack(f"<{len(ends) + 1}I", 0, *ends)
    pieces += b"".join(struct.pack("<2xIH", 1024 + 2 * (len(text) - end), 2 * n + 1) for n, end in enumerate(ends))
    index += b"\2" + struct.pack("<I", len(pieces)) + pieces
    head = bytearray(1024)
    struct.pack_into("<HH72xI", head, 0, 0xA5EC, 193, len(text))
    struct.pack_into("<II", head, 154 + 8, len(index), 6)  # no styles
    struct.pack_into("<II", head, 154 + 8 * 33, 0, len(index))
    stored = "".join(f"{words}\r" for words, _ in reversed(paragraphs)).encode("utf-16-le")
    return write_compound({"WordDocument": bytes(head) + stored, "0Table": index})
