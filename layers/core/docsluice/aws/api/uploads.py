"""Files that come into the inbox through the API."""

from secrets import token_hex

from docsluice.aws.api.problems import Refusal
from docsluice.aws.api.replies import LINK_SECONDS, Upload
from docsluice.aws.api.requests import UploadRequest
from docsluice.aws.client.keys import check_key, checked_sidecar_key
from docsluice.aws.hints import Hint
from docsluice.aws.sources import FILE_TYPE_METADATA, file_name
from docsluice.aws.stack import Stack
from docsluice.detection import claimed_format
from docsluice.errors import ParseError
from docsluice.ids import document_id
from docsluice.metadata import custom_metadata, sidecar_bytes
from docsluice.reading import File

_LOOK_AFTER_SECONDS = 30


def presign_upload(stack: Stack, request: UploadRequest) -> Upload:
    """Return a form that uploads one file, and have the router look for that file soon, in case no event comes."""
    key = _chosen_key(stack, request)
    if "${filename}" in key:
        raise ParseError("invalid_request", "S3 would replace ${filename} in an upload's key. Choose another name.")
    claimed = claimed_format(file_name(key), request.file_type, request.mime_type)
    fields = {f"x-amz-meta-{FILE_TYPE_METADATA}": claimed.value} if claimed else {}
    limit = stack.settings.max_file_bytes
    conditions = [["content-length-range", 1, limit], *({name: value} for name, value in fields.items())]
    form = stack.s3.generate_presigned_post(stack.inbox_bucket, key, fields, conditions, LINK_SECONDS)
    if request.metadata is not None:
        sidecar = sidecar_bytes(custom_metadata(request.metadata))
        stack.s3.put_object(Bucket=stack.inbox_bucket, Key=checked_sidecar_key(key), Body=sidecar)
    stack.queue.send([Hint(bucket=stack.inbox_bucket, key=key)], _LOOK_AFTER_SECONDS)
    return Upload(id=document_id(key, stack.inbox_bucket), key=key, max_bytes=limit, **form)


def store(stack: Stack, file: File) -> str:
    """Put a file in the inbox, and return its key."""
    key = _new_key(file.name)
    metadata = {FILE_TYPE_METADATA: file.claimed_format.value} if file.claimed_format else {}
    stack.s3.put_object(Bucket=stack.inbox_bucket, Key=key, Body=file.data, Metadata=metadata)
    return key


def _chosen_key(stack: Stack, request: UploadRequest) -> str:
    if request.file_name and not request.key:
        return _new_key(request.file_name)
    if request.file_name or not request.key:
        raise ParseError("invalid_request", "Give fileName for a new document, or key to choose its place, not both.")
    check_key(request.key)
    if not request.overwrite and stack.sources.look(stack.inbox_bucket, request.key):
        raise Refusal("key_taken", 'The inbox holds a file at this key. Add "overwrite": true to replace it.')
    return request.key


def _new_key(name: str) -> str:
    """Return a key in a new folder. Two callers who both send a report.pdf must not replace each other's."""
    key = f"uploads/{token_hex(12)}/{file_name(name)}"
    check_key(key)
    return key
