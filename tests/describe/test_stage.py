import threading
from base64 import b64encode

import pytest
from PIL import Image

from docsluice import Reading, Settings, chunk
from docsluice.formats import Format
from docsluice.markup.inline import asset_image
from docsluice.model import Block, Locator
from docsluice.reading import Answer, File
from docsluice.stages import DESCRIBE
from tests.pictures import drawing, saved
from tests.support import convert
from tools.fakes.vision import THROTTLED, refusal, reply

FIGURE = saved(drawing())
REFUSED = refusal("data_inspection_failed", 400)


def reading_of(*pictures, kind="figure"):
    reading = Reading(blocks=[Block(kind="paragraph", text="Some words")])
    for page, data in enumerate(pictures, start=1):
        asset_id = reading.add_asset(data, "image/png")
        text = asset_image("", asset_id)
        reading.blocks.append(Block(kind=kind, text=text, asset_id=asset_id, locator=Locator(page=page)))
    return reading


def file_for(fake, **settings):
    return File("a.pdf", b"", Format.PDF, Settings(**{**fake.settings, **settings}))


def described(fake, reading, **settings):
    file = file_for(fake, **settings)
    return DESCRIBE.run(file, reading) if DESCRIBE.needed(reading, file.settings) else reading


def words(reading):
    return [block.text.partition("\n\n")[2] for block in reading.blocks[1:]]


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
    reading = described(vision, reading_of(FIGURE), describe_figures=False)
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
    assert (described(vision, reading).warnings, vision.calls) == ([], 0)


def test_a_large_picture_is_scaled_down(vision):
    described(vision, reading_of(saved(drawing((4000, 2000), mode="1"))))
    assert vision.requests[0].picture.size == pytest.approx((2000, 1000), abs=1)


def test_figures_are_described_side_by_side(vision):
    all_asked = threading.Barrier(4, timeout=20)
    vision.description = lambda picture: f"Answer {all_asked.wait()}"
    assert len(set(words(described(vision, reading_of(*different(4)))))) == 4


def test_figures_past_the_cap_stay_undescribed(vision):
    reading = described(vision, reading_of(*different(3)), max_described_figures=2)
    assert list(map(bool, words(reading))) == [True, True, False]
    assert [warning.code for warning in reading.warnings] == ["figure_undescribed"]


def test_each_figure_is_a_task_whose_answer_can_be_saved_and_merged_without_a_key(vision):
    original = reading_of(*different(3))
    work = DESCRIBE.work(file_for(vision), original)
    saved_answers = {task: work.answer(task).model_dump_json() for task in work.tasks()}
    answers = {task: Answer.model_validate_json(saved) for task, saved in saved_answers.items()}
    merged = DESCRIBE.work(file_for(vision, vision_api_key="withheld"), original).merge(answers)
    assert [answer.final for answer in answers.values()] == [True] * 3
    assert (words(merged), words(original)) == (["Description: What the fake saw."] * 3, [""] * 3)
    assert (described(vision, merged).blocks, vision.calls) == (merged.blocks, 3)


@pytest.mark.parametrize("answer", [REFUSED, THROTTLED, ""], ids=["refused", "throttled", "empty"])
def test_a_failed_figure_is_asked_for_again_by_a_later_run(vision, answer):
    vision.description = answer
    work = DESCRIBE.work(file_for(vision), reading_of(FIGURE))
    assert [work.answer(task).final for task in work.tasks()] == [False]


def test_a_failed_figure_is_a_warning(vision):
    vision.description = REFUSED
    reading = described(vision, reading_of(FIGURE, b"a metafile, which no model takes"))
    assert [(warning.code, warning.locator.page) for warning in reading.warnings] == [
        ("figure_undescribed", 1),
        ("figure_undescribed", 2),
    ]
    assert words(reading) == ["", ""]


def test_an_outage_is_not_waited_for_by_every_figure(vision):
    vision.inject(THROTTLED, times=1000)
    reading = described(vision, reading_of(*different(20)), vision_concurrency=1)
    assert (len(reading.warnings), vision.calls) == (20, 5)


def test_a_cut_off_description_is_reported(vision):
    vision.description = reply("A chart of", "length")
    assert [warning.code for warning in described(vision, reading_of(FIGURE)).warnings] == ["reply_cut_off"]
