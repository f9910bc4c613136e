"""A picture that a document holds."""

import json

from docsluice.aws.api.documents import find, from_result
from docsluice.aws.api.problems import Refusal
from docsluice.aws.record import Published
from docsluice.aws.stack import Stack
from docsluice.writers.folder import MANIFEST, ResultFile


def read_asset(stack: Stack, document_id: str, asset_id: str) -> ResultFile:
    def read(result: Published) -> ResultFile | None:
        manifest = stack.results.read(result.prefix + MANIFEST)
        if manifest is None:
            return None
        for file in json.loads(manifest)["files"]:
            if file["path"].startswith(f"assets/{asset_id}."):
                data = stack.results.read(result.prefix + file["path"])
                return None if data is None else ResultFile(data, file["media_type"])
        raise Refusal("not_found", "The document's current result has no asset with this id.")

    return from_result(stack, find(stack, document_id), read)
