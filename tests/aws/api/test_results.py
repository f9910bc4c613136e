"""Chunks, assets and crops."""

import json
from base64 import b64encode
from io import BytesIO

import pytest
import requests
from PIL import Image, ImageChops
from reportlab.lib.colors import black, blue, red
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import SimpleDocTemplate, Table

from docsluice.aws.api import chunks, replies
from tools.fakes.docmind import PAGE_HEIGHT, PAGE_WIDTH, FakeDocMind, text_layout
from tools.fakes.files import mail, png, text_pdf
from tools.fakes.vision import FakeVision
from tools.localstack.providers import provider_parameters

CHUNKS = "GET /documents/{id}/chunks"
ASSET = "GET /documents/{id}/assets/{asset_id}"
CROP = "GET /documents/{id}/blocks/{block_id}/crop"
SECTIONS = "".join(f'# 第{number}节\n\nText\u2028 {{"id": {number}}}.\n\n' for number in range(7)).encode()


def document(world, key):
    return json.loads(world.read(key, "document.json"))


@pytest.mark.parametrize(("limit", "page_bytes"), [(1, 10**6), (3, 10**6), (7, 10**6), (100, 1_000)])
def test_pages_of_chunks_add_up_to_the_file(api, world, monkeypatch, limit, page_bytes):
    monkeypatch.setattr(chunks, "PAGE_BYTES", page_bytes)
    its_id = world.parse("a.md", SECTIONS).document_id
    pages = [api(CHUNKS, query={"limit": limit}, id=its_id).json]
    while "cursor" in pages[-1]:
        pages.append(api(CHUNKS, query={"limit": limit, "cursor": pages[-1]["cursor"]}, id=its_id).json)
    assert all(1 <= len(page["chunks"]) <= limit for page in pages)
    written = [json.loads(line) for line in world.read("a.md", "chunks.jsonl").splitlines()]
    assert [chunk for page in pages for chunk in page["chunks"]] == written


def test_a_cursor_never_leads_into_another_result_or_the_middle_of_a_chunk(api, world):
    its_id = world.parse("a.md", SECTIONS).document_id
    cursor = api(CHUNKS, query={"limit": 1}, id=its_id).json["cursor"]
    run = cursor.partition(".")[0]
    for garbled in ("x", f"{run}.5", f"{run}.99999999"):
        assert api(CHUNKS, query={"cursor": garbled}, id=its_id).problem == (422, "invalid_request")
    world.parse("a.md", SECTIONS + b"More.")
    assert api(CHUNKS, query={"cursor": cursor}, id=its_id).problem == (409, "result_changed")


def test_a_document_with_no_result_says_why(api, world):
    running = world.start("a.pdf", text_pdf(["A page"]), until="ReadLocal")["document_id"]
    for its_id, why in ((running, "still being parsed"), (world.parse("b.md", b"").document_id, "failed (empty)")):
        reply = api(CHUNKS, id=its_id)
        assert reply.problem == (409, "no_result")
        assert why in reply.json["detail"]


def with_picture(world, data, media_type):
    world.parse("a.md", f"Text\n\n![Alt](data:{media_type};base64,{b64encode(data).decode()})".encode())
    parsed = document(world, "a.md")
    return {"id": parsed["id"], "asset_id": parsed["assets"][0]["id"]}


def test_an_asset_comes_back_byte_for_byte(api, world):
    place = with_picture(world, png(), "image/png")
    reply = api(ASSET, **place)
    assert (reply.content, reply.headers["Content-Type"]) == (png(), "image/png")
    for unknown in (place["asset_id"][:-1], "../document"):
        assert api(ASSET, id=place["id"], asset_id=unknown).problem == (404, "not_found")


def test_an_asset_that_could_run_scripts_is_only_a_download(api, world):
    svg = b'<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'
    reply = api(ASSET, **with_picture(world, svg, "image/svg+xml"))
    assert reply.content == svg
    assert reply.headers["Content-Type"] == "application/octet-stream"
    assert reply.headers["Content-Disposition"] == "attachment"


def test_a_large_asset_is_a_link_and_no_redirect_that_would_carry_the_callers_headers_to_s3(api, world, monkeypatch):
    monkeypatch.setattr(replies, "_MAX_BINARY_BYTES", 100)
    reply = api(ASSET, **with_picture(world, png(), "image/png"))
    assert (reply.status, "Location" in reply.headers) == (200, False)
    assert requests.get(reply.json["link"]).content == png()


def red_and_blue_pdf(rotation, crop_box):
    canvas = Canvas(buffer := BytesIO(), pagesize=(600, 600), cropBox=crop_box)
    canvas.setPageRotation(rotation)
    for colour, height, text in ((red, 450, "These words are printed in red."), (blue, 150, "And these are in blue.")):
        canvas.setFillColor(colour)
        canvas.drawString(120, height, text)
    canvas.save()
    return buffer.getvalue()


def colours_in(picture):
    pixels = [colour for _, colour in picture.convert("RGB").getcolors(10**6)]
    return {name for name, at in (("red", 0), ("blue", 2)) if any(rgb[at] - rgb[1] > 128 for rgb in pixels)}


@pytest.mark.parametrize(("rotation", "crop_box"), [(0, None), (90, None), (180, None), (0, (100, 60, 500, 560))])
def test_a_crop_shows_the_whole_block_and_no_other(api, world, rotation, crop_box):
    its_id = world.parse("a.pdf", red_and_blue_pdf(rotation, crop_box)).document_id
    for colour in ("red", "blue"):
        [block] = [block for block in document(world, "a.pdf")["blocks"] if colour in block["text"]]
        picture = Image.open(BytesIO(api(CROP, id=its_id, block_id=block["id"]).content))
        assert (picture.format, colours_in(picture)) == ("PNG", {colour})
        left, top, right, bottom = ImageChops.invert(picture).getbbox()
        assert all(0 < gap < 30 for gap in (left, top, picture.width - right, picture.height - bottom))


def test_a_table_that_runs_over_pages_has_a_crop_on_each(api, world):
    rows = [["Item", "Place", "Count"], *([f"Item {n}", f"Shelf {n}", str(n * 7)] for n in range(50))]
    style = [("GRID", (0, 0), (-1, -1), 0.5, black), ("TEXTCOLOR", (0, 1), (-1, 1), red)]
    table = Table(rows, 120, repeatRows=1, style=[*style, ("TEXTCOLOR", (0, -1), (-1, -1), blue)])
    SimpleDocTemplate(buffer := BytesIO()).build([table])
    its_id = world.parse("a.pdf", buffer.getvalue()).document_id
    [block] = document(world, "a.pdf")["blocks"]
    place = {"id": its_id, "block_id": block["id"]}
    first, second = (Image.open(BytesIO(api(CROP, query=query, **place).content)) for query in ({}, {"page": 2}))
    assert (colours_in(first), colours_in(second)) == ({"red"}, {"blue"})
    assert second.height < first.height / 2
    assert Image.open(BytesIO(api(CROP, query={"dpi": 300}, **place).content)).width == pytest.approx(
        2 * first.width, abs=4
    )
    assert api(CROP, query={"page": 3}, **place).problem == (422, "invalid_request")


def test_a_providers_box_is_scaled_from_its_own_units(api, world):
    canvas = Canvas(buffer := BytesIO(), pagesize=(PAGE_WIDTH / 2, PAGE_HEIGHT / 2), bottomup=False)
    with FakeDocMind() as docmind, FakeVision() as vision:
        docmind.layouts = [text_layout("Red")]
        corner, _, opposite, _ = docmind.layouts[0]["pos"]
        left, top, right, bottom = (point[axis] / 2 for point in (corner, opposite) for axis in "xy")
        canvas.setFillColor(red)
        canvas.rect(left, top, right - left, bottom - top, stroke=0, fill=1)
        canvas.save()
        parameters = provider_parameters(world.emulator, docmind, vision)
        world.configure(docmind_secret=parameters["DocMindSecretArn"])
        world.change_settings(**json.loads(parameters["MoreSettings"]), routing="docmind")
        its_id = world.parse("a.pdf", buffer.getvalue()).document_id
    reply = api(CROP, query={"dpi": 72}, id=its_id, block_id=document(world, "a.pdf")["blocks"][0]["id"])
    picture = Image.open(BytesIO(reply.content))
    inside_the_margin = (4, 4, picture.width - 4, picture.height - 4)
    assert ImageChops.invert(picture).getbbox() == pytest.approx(inside_the_margin, abs=2)


def test_a_crop_is_never_cut_from_another_file(api, world):
    its_id = world.parse("a.pdf", text_pdf(["The first version of the text"])).document_id
    block_id = document(world, "a.pdf")["blocks"][0]["id"]
    assert api(CROP, id=its_id, block_id="none").problem == (404, "not_found")
    world.put("a.pdf", text_pdf(["Another"]))
    assert api(CROP, id=its_id, block_id=block_id).problem == (409, "source_changed")
    its_id, block_id = world.parse("b.md", b"Text").document_id, document(world, "b.md")["blocks"][0]["id"]
    assert api(CROP, id=its_id, block_id=block_id).problem == (422, "unsupported_format")


def test_a_block_of_an_attachment_is_cited_by_part_and_page_and_cropped_from_that_file(api, world):
    pdf = text_pdf(["The first page of the terms", "The second page of the terms"])
    crops = []
    for key, data in (
        ("a.eml", mail("See the terms.", {"other.pdf": text_pdf(["Other"]), "terms.pdf": pdf})),
        ("a.pdf", pdf),
    ):
        its_id = world.parse(key, data).document_id
        block = document(world, key)["blocks"][-1]
        crops.append(api(CROP, id=its_id, block_id=block["id"]).content)
        assert (block["locator"].get("part"), block["locator"]["page"]) == ("terms.pdf" if key == "a.eml" else None, 2)
    assert crops[0] == crops[1]
    assert crops[0].startswith(b"\x89PNG")
