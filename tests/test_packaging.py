"""What users install agrees with what the layer ships and the code imports."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions, requires

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import docsluice
from tests.support import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
ONLY_FOR_THE_COMMAND = {"rich", "typer"}
ONLY_FOR_THE_STACK = {"aws-lambda-powertools"}
FROM_THE_EXTRAS = {"langchain_core", "llama_index", "mcp", "numpy", "onnxruntime"}
NOT_IMPORTED = {"html5lib"}  # beautifulsoup4 loads it


def by_name(lines):
    return {canonicalize_name(found.name): found for found in map(Requirement, lines)}


def layer_pins():
    lines = (ROOT / "layers/core/requirements.txt").read_text().splitlines()
    return {name: next(iter(pin.specifier)) for name, pin in by_name(x for x in lines if x[0] != "#").items()}


def with_dependencies(names):
    found, pending = set(), list(names)
    while pending:
        if (name := pending.pop()) not in found:
            found.add(name)
            needs = map(Requirement, requires(name) or ())
            pending += [
                canonicalize_name(need.name) for need in needs if not need.marker or need.marker.evaluate({"extra": ""})
            ]
    return found


def test_the_layer_pins_a_version_that_the_package_allows():
    pins = layer_pins()
    assert {pin.operator for pin in pins.values()} == {"=="}
    for name, wanted in by_name(PROJECT["dependencies"]).items():
        assert name in ONLY_FOR_THE_COMMAND or pins[name].version in wanted.specifier, name


def test_the_layer_pins_all_that_it_needs_and_nothing_else():
    direct = (by_name(PROJECT["dependencies"]).keys() - ONLY_FOR_THE_COMMAND) | ONLY_FOR_THE_STACK
    assert layer_pins().keys() == with_dependencies(direct)


def test_every_import_is_installed_and_every_dependency_is_imported():
    modules = set()
    for path in (ROOT / "layers/core/docsluice").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [node.module] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
                modules.update(name.partition(".")[0] for name in names if not name.startswith("mypy_boto3"))
    providers = packages_distributions()
    outside = modules - sys.stdlib_module_names - FROM_THE_EXTRAS - {"docsluice"}
    imported = {canonicalize_name(providers[module][0]) for module in outside}
    declared = by_name(PROJECT["dependencies"]).keys()
    assert declared - NOT_IMPORTED <= imported <= with_dependencies(declared) | ONLY_FOR_THE_STACK


def test_the_version_is_the_same_everywhere():
    assert PROJECT["version"] == docsluice.__version__
    assert f"## {docsluice.__version__}\n" in (ROOT / "CHANGELOG.md").read_text()
