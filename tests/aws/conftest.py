import boto3
import pytest

from tests.aws.world import World
from tests.support import ROOT
from tools.localstack.build import load_template
from tools.localstack.emulator import run_emulator


@pytest.fixture(scope="session")
def emulator(tmp_path_factory):
    with run_emulator(tmp_path_factory.mktemp("emulator")) as emulator:
        yield emulator


@pytest.fixture(scope="session")
def table_properties():
    """Those of the template's two tables, by the ending of their names in a world."""
    resources = load_template(ROOT / "template.yaml")["Resources"]
    tables = {"": resources["Records"]["Properties"], "-ledger": resources["Ledger"]["Properties"]}
    for properties in tables.values():
        del properties["PointInTimeRecoverySpecification"]
    return tables


@pytest.fixture
def world(emulator, table_properties, monkeypatch):
    monkeypatch.setattr(boto3, "DEFAULT_SESSION", emulator.session)
    for name, value in emulator.environment.items():
        monkeypatch.setenv(name, value)
    return World(emulator, table_properties)
