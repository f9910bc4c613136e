import json
import os

import jsonschema
import pytest

import docsluice
from docsluice.writers.folder import chunks_jsonl, document_json
from tests.support import CASES, ROOT

SCHEMAS = ROOT / "docs" / "schema"
SAMPLES = ["front_matter.md", "merged_cells.xlsx", "embedded_image.docx", "chart.pptx", "semicolon.csv"]


@pytest.mark.parametrize("model", [docsluice.Document, docsluice.Chunk])
def test_the_published_schema_is_the_models(model):
    path = SCHEMAS / f"{model.__name__.lower()}.json"
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **model.model_json_schema()}
    if os.environ.get("REGENERATE"):
        path.write_text(json.dumps(schema, indent=2) + "\n")
    assert json.loads(path.read_bytes()) == schema


@pytest.mark.parametrize("name", SAMPLES)
def test_what_is_written_is_valid_repeatable_and_reads_back_whole(name):
    document = docsluice.parse(CASES / name)
    written = document_json(document)
    jsonschema.validate(json.loads(written), json.loads((SCHEMAS / "document.json").read_bytes()))
    for line in chunks_jsonl(docsluice.chunk(document)).encode().splitlines():
        jsonschema.validate(json.loads(line), json.loads((SCHEMAS / "chunk.json").read_bytes()))
    assert docsluice.Document.model_validate_json(written) == document
    assert document_json(docsluice.parse(CASES / name)) == written
