"""Scans and pictures through the vision engine."""

import threading
from itertools import accumulate

import pytest
from PIL import Image, ImageDraw

from docsluice import ParseError, Settings, to_markdown
from docsluice.model import Block, Locator
from docsluice.providers.vision import BAILIAN
from docsluice.readers.image import read_image
from docsluice.reading import Answer, open_file
from docsluice.stages import OCR
from tests.pictures import drawing, pages, saved
from tests.support import convert
from tools.fakes.vision import DROPPED, GARBAGE, SERVER_ERROR, SINGAPORE_MODELS, THROTTLED, refusal, reply

PICTURE = saved(drawing())
PROSE = "A full page of words, which is far too long to be taken for a drawing"


def read(fake, data, name="scan", **settings):
    return convert(data, name, **{"ocr": "auto", **fake.settings, **settings})


def failure(fake, data, **settings):
    with pytest.raises(ParseError) as caught:
        read(fake, data, **settings)
    return caught.value


def by_page(picture):
    return f"{PROSE}: {picture.width - 200}"


def test_a_key_alone_means_bailian():
    assert Settings(ocr="auto", vision_api_key="key").ocr_engine == "vision"
    assert BAILIAN == "https://dashscope.aliyuncs.com/compatible-mode/v1"


def test_a_picture_is_read_and_described_and_each_is_labelled(vision):
    vision.ocr, vision.description = "开始", "An arrow leads from 开始 to the end."
    document = read(vision, PICTURE).document
    assert to_markdown(document) == (
        f"![](asset://{document.assets[0].id})\n\nDescription: An arrow leads from 开始 to the end.\n\n"
        "Text in the picture:\n\n开始\n"
    )
    assert [block.origin.type for block in document.blocks] == ["description", "ocr", "ocr"]
    assert (document.unread_pages, document.warnings, len(vision.requests)) == ((), (), 2)


def test_pages_are_merged_in_order_and_a_full_page_is_not_described(vision):
    vision.ocr = by_page
    result = read(vision, pages(9))
    assert [(block.locator.page, block.text) for block in result.document.blocks] == [
        (n, f"{PROSE}: {n}") for n in range(1, 10)
    ]
    assert (len(vision.requests), result.assets, result.trace["ocr_pages"]) == (9, {}, 9)


def test_a_sparse_page_keeps_its_picture_and_is_described(vision):
    vision.ocr = lambda picture: "Fig. 1" if picture.width == 202 else PROSE
    document = read(vision, pages(3)).document
    [figure] = [block for block in document.blocks if block.kind == "figure"]
    assert (figure.locator.page, [asset.id for asset in document.assets]) == (2, [figure.asset_id])
    assert figure.text.endswith("\n\nDescription: What the fake saw.")


def test_a_scanned_pdf_is_cited_in_points(vision):
    document = read(vision, pages(2, "PDF", resolution=36)).document
    assert [(block.locator.page, block.locator.bbox) for block in document.blocks] == [
        (1, (0, 0, 402, 300)),
        (2, (0, 0, 404, 300)),
    ]


def test_a_blank_page_is_not_sent(vision):
    data = saved(drawing(), "TIFF", save_all=True, append_images=[Image.new("RGB", (200, 150), "white")])
    document = read(vision, data).document
    assert (len(vision.requests), document.unread_pages, len(document.pages)) == (1, (), 2)


def test_a_picture_with_no_words_succeeds_only_if_it_is_described(vision):
    vision.ocr = ""
    assert [block.kind for block in read(vision, PICTURE).document.blocks] == ["figure"]
    assert failure(vision, PICTURE, describe_figures=False).code == "empty"


def test_a_failed_description_costs_a_picture_with_words_only_a_warning(vision):
    vision.description = refusal("data_inspection_failed", 400)
    document = read(vision, PICTURE).document
    assert [block.text for block in document.blocks][1:] == [vision.ocr]
    assert ([warning.code for warning in document.warnings], len(vision.requests)) == (["figure_undescribed"], 2)


def test_concurrency_is_bounded(vision):
    def slowly(picture):
        threading.Event().wait(0.03)
        return "Sparse"

    vision.ocr = vision.description = slowly
    read(vision, pages(8), vision_concurrency=2)
    read(vision, PICTURE, vision_concurrency=1)
    assert vision.peak_concurrency == 2


def test_the_page_limit_is_checked_before_anything_is_sent(vision):
    assert (failure(vision, pages(3), max_provider_pages=2).code, vision.calls) == ("too_large", 0)


@pytest.mark.parametrize("fault", [THROTTLED, SERVER_ERROR, DROPPED, GARBAGE], ids=["429", "500", "dropped", "garbage"])
def test_passing_faults_are_retried(vision, fault):
    vision.inject(fault, times=3)
    assert [block.text for block in read(vision, pages(2)).document.blocks] == [vision.ocr] * 2


@pytest.mark.parametrize(
    ("answer", "code", "retryable", "tries"),
    [
        (THROTTLED, "provider_unavailable", True, 5),
        (refusal("PrepaidBillOverdue", 429), "provider_unavailable", False, 1),
        (refusal("invalid_api_key", 401), "provider_unavailable", False, 1),
        (refusal("model_not_found", 404), "provider_unavailable", False, 1),
        (refusal("data_inspection_failed", 400), "provider_failed", False, 1),
        (reply("", "content_filter"), "provider_failed", False, 1),
    ],
)
def test_a_page_that_fails_fails_the_file(vision, answer, code, retryable, tries):
    vision.ocr = lambda picture: answer if picture.width == 202 else PROSE
    error = failure(vision, pages(2))
    assert (error.code, error.retryable, vision.calls) == (code, retryable, 1 + tries)
    assert error.message.startswith("Page 2 ")
    assert "words from your document" not in error.message


def test_a_spent_free_tier_is_not_blamed_on_the_key(vision):
    vision.ocr = refusal("AllocationQuota.FreeTierOnly", 403)
    assert "top up" in failure(vision, pages(2)).message


def test_a_cut_off_reply_is_kept_and_reported(vision):
    vision.ocr = reply(f"```markdown\n{PROSE}", "length")
    document = read(vision, pages(2)).document
    assert [block.text for block in document.blocks] == [PROSE] * 2
    assert [(warning.code, warning.locator.page) for warning in document.warnings] == [
        ("reply_cut_off", 1),
        ("reply_cut_off", 2),
    ]


def test_a_page_too_full_for_one_reply_is_read_in_halves_cut_between_lines(vision):
    picture = Image.new("L", (300, 1000), 255)
    for top in range(0, 1000, 20):
        ImageDraw.Draw(picture).text((5, top), "A line of words that fills the page from side to side")
    vision.ocr = lambda part: reply("The first", "length") if part.height == 1000 else str(part.height)
    document = read(vision, saved(picture), describe_figures=False).document
    upper, lower = (int(block.text) for block in document.blocks[1:])
    assert (upper + lower, document.warnings) == (1000, ())
    assert picture.crop((0, upper - 1, 300, upper + 1)).getextrema() == (255, 255)


def test_a_long_screenshot_is_read_in_parts_at_its_full_size(vision):
    picture = Image.new("L", (1000, 14_000), 255)
    for top in range(0, 14_000, 20):
        ImageDraw.Draw(picture).text((5, top), "A line of words")
    vision.ocr = lambda part: f"{part.width} {part.height}"
    blocks = read(vision, saved(picture), describe_figures=False).document.blocks[1:]
    widths, heights = zip(*(map(int, block.text.split()) for block in blocks), strict=True)
    assert (widths, sum(heights)) == ((1000,) * 3, 14_000)
    for cut in accumulate(heights[:-1]):
        assert picture.crop((0, cut - 1, 1000, cut + 1)).getextrema() == (255, 255)


@pytest.mark.parametrize("size", [(4, 3), (5000, 8), (3000, 2500)], ids=str)
def test_any_size_is_brought_within_the_endpoints_limits(vision, size):
    read(vision, saved(drawing(size, mode="1")))
    assert len(vision.requests) == 2
    assert all(request.picture.width * request.picture.height <= 6_000_000 for request in vision.requests)


def test_pages_can_be_read_apart_saved_and_merged_between_text_pages(vision):
    vision.ocr = by_page
    file = open_file(pages(3), "a.tif", Settings(ocr="vision", **vision.settings))
    reading = read_image(file)
    reading.blocks[0], reading.unread_pages = Block(kind="paragraph", text="Typed", locator=Locator(page=1)), [2, 3]
    work = OCR.work(file, reading)
    saved_answers = {task: work.answer(task).model_dump_json() for task in reversed(work.tasks())}
    answers = {task: Answer.model_validate_json(saved) for task, saved in saved_answers.items()}
    merged = OCR.work(file, reading).merge(answers)
    assert [block.text for block in merged.blocks] == ["Typed", f"{PROSE}: 2", f"{PROSE}: 3"]
    assert (merged.unread_pages, reading.unread_pages) == ([], [2, 3])


def test_only_the_wanted_frames_are_read(vision):
    vision.ocr = by_page
    document = read(vision, pages(4), pages="2,4").document
    assert [(block.locator.page, block.text) for block in document.blocks] == [(n, f"{PROSE}: {n}") for n in (2, 4)]
    assert ([warning.code for warning in document.warnings], vision.calls) == (["page_range"], 2)


def test_the_default_models_are_served_in_singapore_too(vision):
    vision.models = SINGAPORE_MODELS
    assert [block.origin.type for block in read(vision, PICTURE).document.blocks] == ["description", "ocr", "ocr"]
    assert "does not serve" in failure(vision, PICTURE, vision_ocr_model="qwen-vl-ocr-latest").message


def test_a_model_that_refuses_a_temperature_is_asked_without_one_from_then_on(vision):
    vision.refuses_temperature = True
    document = read(vision, pages(3), vision_concurrency=1, vision_ocr_model="reasoning-ocr").document
    assert ([block.text for block in document.blocks], vision.calls) == ([vision.ocr] * 3, 4)
