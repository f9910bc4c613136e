"""The objects to parse, in the inbox or in a watched bucket. Nothing here writes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from botocore.exceptions import ClientError

from docsluice.aws.record import Version
from docsluice.errors import ParseError
from docsluice.reading import File, check_size, open_file
from docsluice.settings import Settings

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client

FILE_TYPE_METADATA = "file-type"
"""An object's `x-amz-meta-file-type` declares its format, as a direct request's `fileType` does."""

_LITTER = frozenset({"", ".ds_store", "thumbs.db", "desktop.ini"})


class SourceChanged(Exception):
    """The object is no longer the version that a run claimed."""


def file_name(key: str) -> str:
    return key.rpartition("/")[2]


def is_ignored(key: str) -> bool:
    """Whether a key is a folder marker, a lock file, or something that a file manager left behind."""
    name = file_name(key).lower()
    return name in _LITTER or name.startswith(("~$", "._", ".~lock.")) or name.endswith("_$folder$")


@dataclass(frozen=True)
class Sources:
    client: "S3Client"

    def look(self, bucket: str, key: str) -> Version | None:
        """Return the object as it is now, or None if it is gone. A refusal never means gone."""
        try:
            head = self.client.head_object(Bucket=bucket, Key=key)
        except ClientError as error:
            if _http_status(error) == 404:
                return None
            _raise_if_unreadable(error)
            raise
        return Version(etag=head["ETag"], size=head["ContentLength"], modified_at=head["LastModified"].isoformat())

    def open(self, bucket: str, key: str, version: Version, settings: Settings) -> File:
        try:
            reply = self.client.get_object(Bucket=bucket, Key=key, IfMatch=version.etag)
        except ClientError as error:
            if _http_status(error) in (404, 412):
                raise SourceChanged from None
            _raise_if_unreadable(error)
            raise
        try:
            check_size(reply["ContentLength"], settings)
            data = reply["Body"].read()
        finally:
            reply["Body"].close()
        file_type = reply["Metadata"].get(FILE_TYPE_METADATA)
        return open_file(data, file_name(key), settings, file_type=file_type, mime_type=reply.get("ContentType"))

    def sizes(self, bucket: str, prefix: str = "") -> Iterator[tuple[str, int]]:
        """Yield the key and size of each object that the stack would parse."""
        for page in self.client.get_paginator("list_objects_v2").paginate(Bucket=bucket, Prefix=prefix):
            yield from ((item["Key"], item["Size"]) for item in page.get("Contents", ()) if not is_ignored(item["Key"]))


def _http_status(error: ClientError) -> int:
    return error.response["ResponseMetadata"]["HTTPStatusCode"]


def _raise_if_unreadable(error: ClientError) -> None:
    if error.response["Error"]["Code"] == "InvalidObjectState":
        raise ParseError("invalid_request", "The object is archived. Restore it, then retry.") from None
    if _http_status(error) == 403:
        raise ParseError(
            "invalid_request", "The stack may not read the object. Check the bucket's policy and KMS key, then retry."
        ) from None
