"""Every route. A test holds this list against template.yaml and docs/openapi.json."""

import re

from aws_lambda_powertools.event_handler import APIGatewayRestResolver, Response

from docsluice.aws.api import documents
from docsluice.aws.api.assets import read_asset
from docsluice.aws.api.chunks import chunk_page
from docsluice.aws.api.parse import parse
from docsluice.aws.api.problems import Refusal, problem_for
from docsluice.aws.api.replies import json_reply, picture_reply
from docsluice.aws.api.requests import ChunksQuery, CropQuery, DocumentsQuery, UploadRequest
from docsluice.aws.api.uploads import presign_upload
from docsluice.aws.stack import Stack

# Behind a custom domain, the path starts with the domain's base path.
_BASE_PATH = re.compile(r".*?(?=/(parse|documents)(/|$))")

stack = Stack()
app = APIGatewayRestResolver(debug=False, strip_prefixes=[_BASE_PATH])
app.exception_handler(Exception)(problem_for)
app.not_found(lambda _: problem_for(Refusal("not_found", "There is nothing at this path.")))


@app.post("/parse")
def parse_file() -> Response[str]:
    return parse(stack, app.current_event)


@app.post("/documents")
def create_upload() -> Response[str]:
    return json_reply(presign_upload(stack, UploadRequest.from_body(app.current_event)))


@app.get("/documents")
def list_documents() -> Response[str]:
    return json_reply(documents.list_documents(stack, DocumentsQuery.from_query(app.current_event)))


@app.get("/documents/<id>")
def get_document(id: str) -> Response[str]:
    return json_reply(documents.show(stack, id))


@app.delete("/documents/<id>")
def delete_document(id: str) -> Response[str]:
    documents.delete(stack, id)
    return Response(204, body="")


@app.post("/documents/<id>/retry")
def retry_document(id: str) -> Response[str]:
    return json_reply(documents.retry(stack, id), 202)


@app.get("/documents/<id>/chunks")
def list_chunks(id: str) -> Response[str]:
    return json_reply(chunk_page(stack, id, ChunksQuery.from_query(app.current_event)))


@app.get("/documents/<id>/assets/<asset_id>")
def get_asset(id: str, asset_id: str) -> Response[bytes] | Response[str]:
    return picture_reply(stack, *read_asset(stack, id, asset_id))


@app.get("/documents/<id>/blocks/<block_id>/crop")
def crop_block(id: str, block_id: str) -> Response[bytes] | Response[str]:
    from docsluice.aws.api import crops  # loads PDFium

    return picture_reply(
        stack, crops.crop_block(stack, id, block_id, CropQuery.from_query(app.current_event)), "image/png"
    )
