import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from reportlab.lib.pdfencrypt import StandardEncryption

import docsluice
from docsluice import ParseError
from tests.readers.pdf.pages import PROSE, pdf, photo, raw_pdf, read
from tests.support import convert
from tools.benchmarks.inputs.pdf import pdf_file


def page(sheet):
    sheet.prose()


def locked(password):
    return pdf(page, encrypt=StandardEncryption(password, "owner", canCopy=0, strength=128))


def failure(data, **options):
    with pytest.raises(ParseError) as raised:
        docsluice.convert(data, name="made.pdf", **options)
    return raised.value


@pytest.mark.parametrize(("own", "given"), [("secret", "secret"), ("secret", "owner"), ("", None), ("", "another's")])
def test_an_encrypted_file_opens_with_its_password_or_the_empty_one(own, given):
    assert docsluice.parse(locked(own), name="made.pdf", password=given).blocks[0].text == PROSE


@pytest.mark.parametrize(("given", "cause"), [(None, "needs a password"), ("hunter2", "does not open")])
def test_otherwise_it_is_refused(given, cause):
    error = failure(locked("secret"), password=given)
    assert error.code == "encrypted"
    assert cause in error.message
    assert "hunter2" not in error.message


def test_a_file_cut_short_is_corrupt():
    assert failure(pdf(page)[:300]).code == "corrupt"


def test_blank_pages_alone_are_empty():
    assert failure(pdf(lambda sheet: None)).code == "empty"


def test_too_many_pages_are_refused():
    assert failure(pdf(page, page, page), settings=docsluice.Settings(max_pages=2)).code == "too_large"


def test_a_missing_page_is_reported_and_the_rest_read():
    document = read(pdf(page, page).replace(b"/Count 2", b"/Count 3"))
    assert [block.text for block in document.blocks] == [PROSE, PROSE]
    assert [(warning.code, warning.locator.page) for warning in document.warnings] == [("damaged_part", 3)]


def test_the_title_is_metadata():
    assert read(pdf(lambda sheet: (page(sheet), sheet.setTitle("年度报告")))).metadata.title == "年度报告"


def test_threads_get_equal_results():
    with ThreadPoolExecutor(4) as pool:
        results = set(pool.map(lambda data: read(data).model_dump_json(), [pdf_file(4)] * 8))
    assert len(results) == 1


def everything(sheet):
    sheet.write("1. Report", y=70, size=16)
    sheet.prose()
    sheet.prose(x=320, y=150, width=200)
    sheet.rows(["• One", "• Two", "一、总则", "Figure 1: Sales"], y=150, pitch=2)
    sheet.picture(72, 230, 60, 40, photo()[:2000] + b"\xff\xd9")
    sheet.grid([72, 150, 230], [400, 420, 440])
    sheet.rows(["Name             Total", "Alice               12"], x=76, y=374, pitch=2)
    sheet.circle(400, 300, 50)
    sheet.aslant("DRAFT", 100, 600, 40)
    sheet.linkURL("https://example.com", (72, 690, 200, 712))
    sheet.acroForm.textfield(name="name", value="Alice", x=130, y=100)


@pytest.mark.parametrize("seed", range(4))
def test_a_mutated_file_gives_a_result_or_a_parse_error(seed):
    original, chance = pdf(everything, everything, pageCompression=0), random.Random(seed)
    digits = [index for index, byte in enumerate(original) if byte in b"0123456789"]
    read_anyway = 0
    for _ in range(40):
        data = bytearray(original)
        for _ in range(chance.choice([1, 5, 40])):
            data[chance.choice(digits)] = chance.choice(b"0099-. ")
        at = chance.randrange(len(data))
        data[at : at + chance.choice([0, 1, 50])] = chance.randbytes(chance.choice([0, 1, 8]))
        with suppress(ParseError):
            read_anyway += bool(docsluice.chunk(convert(bytes(data), "made.pdf").document))
    assert read_anyway > 20


@pytest.mark.parametrize("box", [b"[ 700 900 800 950 ]", b"[ 0 0 0.01 800 ]"])
def test_a_page_cropped_to_nothing_is_reported(box):
    document = read(pdf(page, page).replace(b"/MediaBox", b"/CropBox " + box + b" /MediaBox", 1))
    assert [(warning.code, warning.locator.page) for warning in document.warnings] == [("damaged_part", 1)]


def test_numbers_too_large_for_a_float_harm_only_what_they_place():
    huge = "9" * 38 + ".0"
    wild = f"q {huge} 0 0 {huge} 0 0 cm {huge} 0 0 {huge} 0 0 cm 0 0 9 9 re B BT /F 9 Tf (lost) Tj ET Q"
    assert read(raw_pdf(f"BT /F 10 Tf 72 700 Td (Still here) Tj ET {wild}")).blocks[0].text == "Still here"
