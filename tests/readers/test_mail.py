from base64 import b64encode
from email.message import EmailMessage

import pytest
from compressed_rtf import compress
from hypothesis import given
from hypothesis import strategies as st

import docsluice
from docsluice.budget import Budget
from docsluice.compound import write_compound
from docsluice.readers.mail.outlook_rtf import decompressed, html_in_rtf
from tests.readers.word.build import png
from tests.support import ROOT, convert, corpus_files
from tools.benchmarks.score.word_recall import words


def mail(subject="Offer", text="Plain body"):
    message = EmailMessage()
    message["Subject"], message["Date"] = subject, "Tue, 01 Oct 2024 12:34:56 +0800"
    message["From"], message["To"] = "张三 <zhang@example.com>", '"Lee, Ann" <ann@example.com>, bo@example.com'
    message.set_content(text)
    return message


def read(message):
    return convert(message if isinstance(message, bytes) else message.as_bytes(), "a.eml").document


def test_the_headers_are_text_and_metadata():
    document = read(mail("报价 *final*"))
    assert docsluice.to_markdown(document) == (
        "# 报价 \\*final\\*\n\nFrom: 张三 \\<zhang@example.com>\nTo: Lee, Ann \\<ann@example.com>, bo@example.com\n"
        "Date: 2024-10-01 12:34:56+08:00\n\nPlain body\n"
    )
    found = document.metadata
    assert (found.title, found.author, found.created) == (
        "报价 *final*",
        "张三 <zhang@example.com>",
        "2024-10-01T12:34:56+08:00",
    )
    assert found.recipients == ("Lee, Ann <ann@example.com>", "bo@example.com")


def test_the_body_is_read_once_with_its_pictures_in_place():
    message = mail()
    message.add_alternative('<h1>Prices</h1><p>Rich body</p><img src="cid:logo" alt="Logo"><p>End</p>', subtype="html")
    message.get_payload(1).add_related(png(), "image", "png", cid="<logo>", filename="logo.png")
    document = read(message)
    assert [block.kind for block in document.blocks[2:]] == ["heading", "paragraph", "figure", "paragraph"]
    assert document.blocks[3].section_path == ("Offer", "Prices")
    assert (len(document.assets), document.parts, document.warnings) == (1, (), ())


def test_attachments_and_forwarded_mail_are_cited_by_part():
    inner, outer = mail("Q3/Q4 report"), mail("Fwd")
    inner.add_attachment((ROOT / "samples/report.pdf").read_bytes(), "application", "octet-stream", filename="报告.pdf")
    outer.add_attachment(inner)
    outer.add_attachment(b"\0\1\2", "application", "octet-stream", filename="tool.exe")
    document = read(outer)
    assert [part.path for part in document.parts] == ["Q3 Q4 report.eml", "Q3 Q4 report.eml/报告.pdf"]
    last = docsluice.chunk(document)[-1]
    assert last.section_path[:2] == ("Q3 Q4 report.eml", "报告.pdf")
    assert last.locators[-1].part == "Q3 Q4 report.eml/报告.pdf"
    assert last.locators[-1].page == len(document.pages_of("Q3 Q4 report.eml/报告.pdf"))
    assert [warning.locator.part for warning in document.warnings if warning.code == "content_skipped"] == ["tool.exe"]


def test_an_old_chinese_mailers_raw_headers_and_narrow_label():
    name = b64encode("名单.txt".encode("gbk")).decode()
    data = (
        'Subject: 会议通知\nContent-Type: multipart/mixed; boundary="B"\n\n'
        "--B\nContent-Type: text/plain; charset=gb2312\n\n"
        f'朱镕基\n--B\nContent-Type: text/plain; name="=?gb2312?B?{name}?="\n\nAnn\n--B--\n'
    )
    document = read(data.encode("gbk"))
    assert [block.text for block in document.blocks] == ["会议通知", "朱镕基", "名单.txt", "Ann"]


def test_a_space_after_the_transfer_encoding_changes_nothing():
    assert read(b"Content-Transfer-Encoding: base64 \n\nSGVsbG8=\n").blocks[0].text == "Hello"


def test_flowed_text_and_utf16_read_like_any_other():
    text = "Subject: Hi\nContent-Type: text/plain; format=flowed\n\nOne long \nline\n"
    assert [block.text for block in read(text.encode("utf-16")).blocks] == ["Hi", "One long line"]


def test_a_mail_that_is_cut_short_or_encrypted_says_so():
    message = mail()
    message.add_attachment("words " * 100, filename="a.txt")
    assert [warning.code for warning in read(message.as_bytes()[:-200]).warnings] == ["damaged_part"]
    sealed = read(b"Subject: Hi\nContent-Type: application/pkcs7-mime\n\nMIAG")
    assert "encrypted" in sealed.warnings[0].message


def test_html_that_outlook_wrapped_in_rtf():
    rtf = (
        rb"{\rtf1\ansi\ansicpg1252\fromhtml1{\fonttbl{\f0\fswiss Arial;}{\f1\fcharset134 SimSun;}}{\*\htmltag64 <p>}"
        rb"\htmlrtf {\b stand-in\htmlrtf0 Caf\'e9 \{1\} {\f1 \'d6\'d0}\u25991?\htmlrtf }\htmlrtf0 {\*\htmltag72 </p>}}"
    )
    assert html_in_rtf(decompressed(compress(rtf), Budget(docsluice.Settings(), 1000))) == "<p>Café {1} 中文</p>"


PUBLIC = [*corpus_files("more-formats/eml/*.eml"), *corpus_files("more-formats/msg/*.msg")]


@pytest.mark.parametrize("path", PUBLIC, ids=lambda path: path.name)
def test_public_mail_keeps_its_words(path):
    wanted = words(path.with_name(f"{path.name}.txt").read_text("utf-8"))
    assert len(wanted - words(docsluice.to_markdown(docsluice.parse(path)))) <= len(wanted) // 50


@pytest.mark.parametrize("path", [path for path in PUBLIC if path.stat().st_size < 20_000], ids=lambda path: path.name)
@given(changes=st.lists(st.tuples(st.floats(0, 1, exclude_max=True), st.integers(0, 255)), min_size=1, max_size=8))
def test_damaged_mail_gives_a_result_or_a_parse_error(path, changes):
    data = bytearray(path.read_bytes())
    for place, byte in changes:
        data[int(place * len(data))] = byte
    try:
        assert convert(bytes(data), path.name).document.model_dump_json()
    except docsluice.ParseError as error:
        assert error.code in ("corrupt", "empty", "unsupported_format", "too_large")


def test_an_outlook_mail_in_rich_text_keeps_its_table():
    rtf = rb"{\rtf1 %b%b}" % tuple(
        rb"\trowd\cellx900\cellx1800\intbl %b\cell %b\cell\row" % row for row in [(b"Item", b"Price"), (b"Tea", b"4")]
    )
    streams = {"0037001F": "报价".encode("utf-16-le"), "1000001E": b"Item Price Tea 4", "10090102": compress(rtf)}
    data = write_compound({"__properties_version1.0": b"", **{f"__substg1.0_{k}": v for k, v in streams.items()}})
    heading, table = convert(data, "a.msg").document.blocks
    assert (heading.text, table.table.rows) == ("报价", (("Item", "Price"), ("Tea", "4")))
