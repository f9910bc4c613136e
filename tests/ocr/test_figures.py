import threading
from base64 import b64encode

import pytest
from PIL import Image

from docsluice import Reading, Settings, chunk
from docsluice.describe.figures import describe_figures
from docsluice.markup.inline import asset_image
from docsluice.model import Block, Locator
from docsluice.readers import pictures
from tests.pictures import drawing, saved
from tests.support import convert
from tools.fakes.vision import THROTTLED, refusal, reply

FIGURE = saved(drawing())
REFUSED = refusal("data_inspection_failed", 400)


def reading_of(*pictures, kind="figure"):
    reading = Reading()
    for page, data in enumerate(pictures, start=1):
        asset_id = reading.add_asset(data, "image/png")
        text = asset_image("", asset_id)
        reading.blocks.append(Block(kind=kind, text=text, asset_id=asset_id, locator=Locator(page=page)))
    return reading


def described(fake, reading, known=None, **settings):
    return describe_figures(reading, Settings(**{"ocr": "auto", **fake.settings, **settings}), known)


def words(reading):
    return [block.text.partition("\n\n")[2] for block in reading.blocks]


def different(count):
    return [saved(drawing(shade=shade)) for shade in range(count)]


def test_a_figure_in_any_format_gets_words_that_reach_its_chunk(vision):
    image = f'<img alt="Plan" src="data:image/png;base64,{b64encode(FIGURE).decode()}">'
    page = f"<p>{image}</p><table><tr><th>Part</th><th>Photo</th></tr><tr><td>Pump</td><td>{image}</td></tr></table>"
    vision.description = "```markdown\n## A pump\n- with a *red* valve\n```"
    document = convert(page, "a.html", **vision.settings).document
    figure, table = document.blocks
    link = asset_image("Plan", figure.asset_id)
    assert figure.text == f"{link}\n\nDescription: A pump\n• with a *red* valve"
    assert table.table.rows[1][1] == f"{link} (Description: A pump • with a *red* valve)"
    assert "valve" in chunk(document)[0].embed_text
    assert len(vision.requests) == 1


def test_a_setting_turns_descriptions_off(vision):
    reading, _ = described(vision, reading_of(FIGURE), describe_figures=False)
    assert (words(reading), vision.calls) == ([""], 0)


@pytest.mark.parametrize(
    "reading",
    [
        reading_of(saved(drawing((48, 48)))),
        reading_of(saved(drawing((2000, 12)))),
        reading_of(saved(Image.new("RGB", (800, 600), "navy"))),
        reading_of(*[FIGURE] * 4),
        reading_of(FIGURE, kind="header"),
    ],
    ids=["icon", "rule", "backdrop", "logo", "header"],
)
def test_decorations_are_skipped(vision, reading):
    assert (described(vision, reading)[0].warnings, vision.calls) == ([], 0)


def test_a_large_picture_is_scaled_down(vision):
    described(vision, reading_of(saved(drawing((4000, 2000), mode="1"))))
    assert vision.requests[0].picture.size == pytest.approx((2000, 1000), abs=1)


def test_pictures_are_decoded_one_at_a_time(vision, monkeypatch):
    threads, decode = set(), pictures.frame_as_seen
    monkeypatch.setattr(pictures, "frame_as_seen", lambda stored: threads.add(threading.get_ident()) or decode(stored))
    all_asked = threading.Barrier(4, timeout=20)
    vision.description = lambda picture: f"Answer {all_asked.wait()}"
    reading, _ = described(vision, reading_of(*different(4)))
    assert (len(threads), len(set(words(reading)))) == (1, 4)


def test_figures_past_the_cap_stay_undescribed(vision):
    reading, _ = described(vision, reading_of(*different(3)), max_described_figures=2)
    assert list(map(bool, words(reading))) == [True, True, False]
    assert [warning.code for warning in reading.warnings] == ["figure_undescribed"]


def test_known_descriptions_are_not_paid_for_again(vision):
    original = reading_of(*different(3))
    first, known = described(vision, original)
    again, _ = described(vision, original, known)
    assert (again, vision.calls, words(original)) == (first, 3, [""] * 3)
    assert described(vision, first)[0].blocks == first.blocks


@pytest.mark.parametrize("answer", [REFUSED, THROTTLED, ""], ids=["refused", "throttled", "empty"])
def test_a_failed_figure_falls_back_to_ocr(vision, answer):
    vision.description, vision.ocr = answer, "Valve 7"
    reading, _ = described(vision, reading_of(FIGURE))
    assert (words(reading), reading.warnings) == (["Text in the picture: Valve 7"], [])


def test_and_then_to_a_warning(vision):
    vision.description = vision.ocr = REFUSED
    reading, known = described(vision, reading_of(FIGURE, b"a metafile, which no model takes"))
    assert [(warning.code, warning.locator.page) for warning in reading.warnings] == [
        ("figure_undescribed", 1),
        ("figure_undescribed", 2),
    ]
    assert (words(reading), known) == (["", ""], {})


def test_an_outage_is_not_waited_for_by_every_figure(vision):
    vision.inject(THROTTLED, times=1000)
    reading, _ = described(vision, reading_of(*different(20)), vision_concurrency=1)
    assert (len(reading.warnings), vision.calls) == (20, 10)


def test_a_cut_off_description_is_reported(vision):
    vision.description = reply("A chart of", "length")
    assert [warning.code for warning in described(vision, reading_of(FIGURE))[0].warnings] == ["reply_cut_off"]
