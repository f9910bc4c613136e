"""The OpenAPI document, with its parameters and schemas taken from the models that the API itself uses.

`REGENERATE=1 pytest tests/aws/api/test_openapi.py` writes it to docs/openapi.json.
"""

import re
from typing import Any

from pydantic import Field
from pydantic.json_schema import GenerateJsonSchema, models_json_schema

import docsluice
from docsluice.aws.api.problems import Problem
from docsluice.aws.api.replies import ChunkPage, DocumentPage, DocumentRecord, Link, Upload
from docsluice.aws.api.requests import ChunksQuery, CropQuery, DocumentsQuery, ParseQuery, UploadRequest
from docsluice.aws.direct import DirectRequest
from docsluice.model import Chunk, Document, Frozen

REF = "#/components/schemas/{model}"
BYTES = {"schema": {"type": "string", "format": "binary"}}


class Parsed(Frozen):
    """A whole result."""

    document: Document
    markdown: str
    chunks: list[Chunk]
    trace: dict[str, Any]
    markdown_syntax: dict[str, Any] | None = Field(None, alias="markdownSyntax")
    assets: dict[str, str] = Field(description="Each asset's bytes in Base64, by its id.")


MODELS = [Problem, ChunkPage, DocumentPage, DocumentRecord, Link, Upload, UploadRequest, DirectRequest, Parsed]


class WithoutTitles(GenerateJsonSchema):
    def field_title_should_be_set(self, schema):
        return False


def as_json(*models):
    schemas = [{"$ref": REF.format(model=model.__name__)} for model in models]
    return {"application/json": {"schema": schemas[0] if len(schemas) == 1 else {"oneOf": schemas}}}


OPERATIONS = {
    ("post", "/parse"): {
        "name": "parse_file",
        "summary": "Parse a text format at once, or store any other file to be parsed",
        "query": ParseQuery,
        "body": {**as_json(DirectRequest), "application/octet-stream": BYTES},
        200: ("The result, or a link to it if it is too large to return.", as_json(Parsed, Link)),
        202: ("The file was stored in the inbox. Follow it by its id.", as_json(DocumentRecord)),
    },
    ("post", "/documents"): {
        "name": "create_upload",
        "summary": "Get a form that uploads one file to the inbox",
        "body": as_json(UploadRequest),
        200: ("The form, and the id that the document will have.", as_json(Upload)),
    },
    ("get", "/documents"): {
        "name": "list_documents",
        "summary": "List documents, the last changed first within each status",
        "query": DocumentsQuery,
        200: ("A page of records, without links.", as_json(DocumentPage)),
    },
    ("get", "/documents/{id}"): {
        "name": "get_document",
        "summary": "Get a document's record, with fresh links to its result",
        200: ("The record.", as_json(DocumentRecord)),
    },
    ("delete", "/documents/{id}"): {
        "name": "delete_document",
        "summary": "Delete a file from the inbox, and all its results",
        204: ("Deleted.", {}),
    },
    ("post", "/documents/{id}/retry"): {
        "name": "retry_document",
        "summary": "Parse a document again, reusing what providers were paid for",
        202: ("The record.", as_json(DocumentRecord)),
    },
    ("get", "/documents/{id}/chunks"): {
        "name": "list_chunks",
        "summary": "List the current result's chunks, in reading order",
        "query": ChunksQuery,
        200: ("A page of chunks. It may hold fewer than the limit although more follow.", as_json(ChunkPage)),
    },
    ("get", "/documents/{id}/assets/{asset_id}"): {
        "name": "get_asset",
        "summary": "Get a picture that the document holds",
        200: (
            "A bitmap under its own type, anything else as a download, or a link to what is too large.",
            {"image/*": BYTES, "application/octet-stream": BYTES, **as_json(Link)},
        ),
    },
    ("get", "/documents/{id}/blocks/{block_id}/crop"): {
        "name": "crop_block",
        "summary": "Get a block of a PDF or an image as a picture",
        "query": CropQuery,
        200: (
            "The block's box, with a small margin, or a link if that is too large.",
            {"image/png": BYTES, **as_json(Link)},
        ),
    },
}


def parameters(path, query):
    for name in re.findall(r"\{(\w+)\}", path):
        yield {"name": name, "in": "path", "required": True, "schema": {"type": "string", "pattern": "^[a-z0-9-]+$"}}
    properties = query.model_json_schema(schema_generator=WithoutTitles)["properties"] if query else {}
    for name, schema in properties.items():
        described = {"description": schema.pop("description")} if "description" in schema else {}
        yield {"name": name, "in": "query", **described, "schema": schema.get("anyOf", [schema])[0]}


def operation(path, about):
    replies = {
        str(status): {"description": reply[0], **({"content": reply[1]} if reply[1] else {})}
        for status, reply in about.items()
        if isinstance(status, int)
    }
    return {
        "operationId": about["name"],
        "summary": about["summary"],
        "parameters": list(parameters(path, about.get("query"))),
        **({"requestBody": {"required": True, "content": about["body"]}} if "body" in about else {}),
        "responses": replies | dict.fromkeys(("4XX", "5XX"), {"$ref": "#/components/responses/Problem"}),  # noqa: RUF024
    }


def openapi_document():
    paths = {}
    for (method, path), about in OPERATIONS.items():
        paths.setdefault(path, {})[method] = operation(path, about)
    models = [(model, "validation") for model in MODELS]
    _, schemas = models_json_schema(models, ref_template=REF, schema_generator=WithoutTitles)
    problem = {"application/problem+json": as_json(Problem)["application/json"]}
    signature = "AWS Signature Version 4, for the service execute-api."
    return {
        "openapi": "3.1.0",
        "info": {"title": "docsluice", "version": docsluice.__version__, "description": docsluice.__doc__},
        "servers": [
            {
                "url": "https://{api}.execute-api.{region}.amazonaws.com/v1",
                "description": "The stack's output ApiUrl.",
                "variables": {"api": {"default": "your-api-id"}, "region": {"default": "us-east-1"}},
            }
        ],
        "security": [{"sigv4": []}],
        "paths": paths,
        "components": {
            "securitySchemes": {
                "sigv4": {"type": "apiKey", "in": "header", "name": "Authorization", "description": signature}
            },
            "responses": {"Problem": {"description": "An error. docs/api.md lists the codes.", "content": problem}},
            "schemas": schemas["$defs"],
        },
    }
