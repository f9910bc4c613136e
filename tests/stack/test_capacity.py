"""The model of a million files, held against the template and the manual."""

import yaml

from tests.support import ROOT
from tools.capacity import model
from tools.localstack.build import load_template

MANUAL = (ROOT / "docs" / "operations.md").read_text("utf-8")


def caps_of(caps):
    return {name: value for name, value in caps._asdict().items() if name != "account"}


def test_the_manual_shows_the_models_tables_and_its_raised_caps():
    assert [table for table in model.tables() if table not in MANUAL] == []
    assert yaml.safe_load(MANUAL.partition("```yaml")[2].partition("```")[0]) == caps_of(model.RAISED)


def test_the_template_has_the_models_defaults_and_allows_its_raised_caps():
    parameters = load_template(ROOT / "template.yaml")["Parameters"]

    assert {name: parameters[name]["Default"] for name in caps_of(model.DEFAULTS)} == caps_of(model.DEFAULTS)
    assert all(value <= parameters[name]["MaxValue"] for name, value in caps_of(model.RAISED).items())


def test_the_raised_caps_take_a_million_pdfs_through_in_under_two_hours():
    assert model.kinds()["Ten-page PDF"].limit(model.RAISED)[1] < 2


def test_a_file_that_is_worked_out_by_hand():
    requests = {"Router": {"PutObject": 10}, "Reader": {}}
    kind = model.Kind(
        {"executions": 1, "states": 3, "tasks": 1, "cpu_seconds": {"Router": 0.2, "Reader": 2.5}, "requests": requests}
    )

    # A slot is held for 2.5 s of work, five transitions and an event: 4 s. Four slots make a file a second.
    assert kind.limit(model.DEFAULTS._replace(MaxRunningFiles=4)) == ("`MaxRunningFiles`", 1_000_000 / 3_600)
    assert kind.limit(model.RAISED._replace(account=3))[0] == "Lambda executions at once"
