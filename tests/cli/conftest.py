import pytest
from typer.testing import CliRunner

from docsluice.cli.app import app
from tests.aws.client.rig import *  # noqa: F403


@pytest.fixture
def command(deployed, tmp_path, monkeypatch):
    """Run a command for the deployed stack, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments, typed=None: CliRunner().invoke(
        app, arguments, typed, {"DOCSLUICE_STACK": deployed.name}, catch_exceptions=False
    )
