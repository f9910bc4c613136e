"""What is checked and converted before a file is sent to Document Mind."""

from io import BytesIO

import pptx
import pypdfium2
import pytest
from PIL import ExifTags, Image

from docsluice import ParseError, Settings
from docsluice.compound import write_compound
from docsluice.formats import Format
from docsluice.providers.docmind import prepare_upload
from docsluice.reading import open_file
from tests.pictures import drawing, opened, pages, saved
from tests.readers.office.packages import zipped
from tests.support import convert, corpus_files


def upload(data, name, password=None, **settings):
    return prepare_upload(open_file(data, name, Settings(**settings), password=password))


def refusal(data, name, **options):
    with pytest.raises(ParseError) as caught:
        upload(data, name, **options)
    return caught.value.code


def deck(slides):
    presentation, buffer = pptx.Presentation(), BytesIO()
    for _ in range(slides):
        presentation.slides.add_slide(presentation.slide_layouts[0])
    presentation.save(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize("format", ["PNG", "JPEG", "BMP", "GIF"])
def test_a_picture_that_the_service_reads_goes_as_it_is(format):
    data = saved(drawing(), format)
    prepared = upload(data, "misnamed.png")
    assert (prepared.data, prepared.format.name) == (data, format)


@pytest.mark.parametrize("format", ["TIFF", "WEBP"])
def test_other_pictures_are_converted(format):
    prepared = upload(saved(drawing(), format, lossless=True), f"a.{format}")
    assert prepared.format is Format.PNG
    assert opened(prepared.data).tobytes() == drawing().tobytes()


def test_a_turned_photograph_goes_upright():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    assert opened(upload(saved(drawing(), "JPEG", exif=exif), "a.jpg").data).size == (150, 200)


@pytest.mark.parametrize(
    ("data", "widths"), [(pages(3), [201, 202, 203]), (saved(drawing((9000, 40))), [9000])], ids=["pages", "long"]
)
def test_what_one_picture_cannot_hold_goes_as_a_pdf(data, widths):
    prepared = upload(data, "scan")
    assert prepared.format is Format.PDF
    assert [next(page.get_objects()).get_px_size()[0] for page in pypdfium2.PdfDocument(prepared.data)] == widths


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (pages(3, "PDF"), "a.pdf"),
        (pages(3), "a.tif"),
        (deck(3), "a.pptx"),
        (zipped({"word/document.xml": "<w/>", "docProps/app.xml": "<P><Pages>3</Pages></P>"}), "a.docx"),
    ],
    ids=["pdf", "tiff", "pptx", "docx"],
)
def test_pages_are_counted_before_anything_is_sent(docmind, data, name):
    with pytest.raises(ParseError, match="DOCSLUICE_MAX_PROVIDER_PAGES"):
        convert(data, name, routing="docmind", max_provider_pages=2, **docmind.settings)
    assert not docmind.calls
    assert upload(data, name, max_provider_pages=3).data


def test_only_the_pages_in_the_range_count():
    assert upload(pages(5, "PDF"), "a.pdf", max_provider_pages=2, max_pages=1, docmind_pages="4-90").data
    assert refusal(pages(5, "PDF"), "a.pdf", docmind_pages="6-9") == "invalid_request"


def test_a_zip_bomb_is_not_sent():
    assert refusal(zipped({"word/document.xml": " " * 5000}), "a.docx", max_unzipped_bytes=1000) == "too_large"


def test_a_damaged_document_is_sent_but_a_damaged_picture_is_not():
    assert upload(b"%PDF-1.7 and no more", "a.pdf").data == b"%PDF-1.7 and no more"
    assert refusal(saved(drawing())[:80], "a.png") == "corrupt"


@pytest.mark.parametrize(
    ("name", "stream", "start"),
    [
        ("a.doc", "WordDocument", bytes(11) + b"\x13"),
        ("a.xls", "Workbook", b"\x09\x08\x10\0" + bytes(16) + b"\x2f\0"),
        ("a.ppt", "Current User", bytes(12) + b"\xdf\xc4\xd1\xf3"),
    ],
)
def test_an_old_office_file_with_a_password_is_not_sent(name, stream, start):
    others = {"PowerPoint Document": b""} if name == "a.ppt" else {}
    assert refusal(write_compound({stream: start, **others}), name) == "encrypted"
    assert upload(write_compound({stream: b"", **others}), name).format == name[2:]


@pytest.mark.parametrize(
    "path", corpus_files("office/*/*.doc") + corpus_files("office/*/*.xls"), ids=lambda path: path.name
)
def test_real_old_office_files_go_as_they_are(path):
    assert upload(path.read_bytes(), path.name).data == path.read_bytes()


def test_a_pdf_goes_without_its_password_or_not_at_all(corpus):
    data = (corpus / "pdf" / "password-libreoffice.pdf").read_bytes()
    assert refusal(data, "a.pdf") == refusal(data, "a.pdf", password="wrong") == "encrypted"
    sent = pypdfium2.PdfDocument(upload(data, "a.pdf", password="openpassword").data)
    assert sent[0].get_textpage().get_text_range().startswith("Lorem ipsum")
