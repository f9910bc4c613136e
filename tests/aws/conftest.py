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
    properties = load_template(ROOT / "template.yaml")["Resources"]["Records"]["Properties"]
    return {name: value for name, value in properties.items() if name != "PointInTimeRecoverySpecification"}


@pytest.fixture
def world(emulator, table_properties, monkeypatch):
    monkeypatch.setattr(boto3, "DEFAULT_SESSION", emulator.session)
    for name, value in emulator.environment.items():
        monkeypatch.setenv(name, value)
    return World(emulator, table_properties)
