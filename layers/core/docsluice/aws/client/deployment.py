"""Find a stack by its name."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import boto3
from botocore.config import Config
from botocore.exceptions import NoRegionError

from docsluice.aws.client.errors import StackError
from docsluice.aws.configuration import watched_prefixes, with_ocr_layer
from docsluice.aws.hints import Queue
from docsluice.aws.ledger import Ledger
from docsluice.aws.records import Records
from docsluice.aws.results import PARALLEL_REQUESTS, Results
from docsluice.aws.sources import Sources
from docsluice.ids import document_id
from docsluice.settings import Settings

_OUTPUTS = {"InboxBucket", "ResultsBucket", "RecordsTable", "QueueUrl"}
_CLIENTS = Config(retries={"mode": "standard"}, connect_timeout=10, max_pool_connections=PARALLEL_REQUESTS)


class Address(NamedTuple):
    bucket: str
    key: str

    @property
    def document_id(self) -> str:
        return document_id(self.key, self.bucket)


@dataclass(frozen=True)
class Deployment:
    inbox: str
    parameters: dict[str, str]
    records: Records
    results: Results
    sources: Sources
    queue: Queue
    backfill_queue: Queue

    def require_this_version(self) -> None:
        """Refuse a stack that has not been updated. Its results can still be read, but not listed or queued."""
        if not self.records.ledger.table:
            raise StackError("The stack is older than this command. Update it with `sam build` and `sam deploy`.")

    @property
    def watched(self) -> dict[str, str]:
        """Each bucket that the stack reads, with the prefix that it reads there."""
        given = self.parameters
        return watched_prefixes(self.inbox, given.get("WatchBucket", ""), given.get("WatchPrefix", ""))

    def files(self, prefix: str = "") -> Iterator[tuple[Address, int]]:
        """Yield each file that the stack watches under a prefix of keys, and its size."""
        for bucket, watched in self.watched.items():
            wider, narrower = sorted((prefix, watched), key=len)
            if narrower.startswith(wider):
                yield from ((Address(bucket, key), size) for key, size in self.sources.sizes(bucket, narrower))

    @cached_property
    def settings(self) -> Settings:
        """The settings that the template makes of its parameters, with no secrets and nothing of this machine's."""
        given = self.parameters
        docmind = "withheld" if given["DocMindSecretArn"] else None
        automatic = "docmind" if docmind else "local-first"
        values: dict[str, Any] = {name: field.default for name, field in Settings.model_fields.items()} | {
            "routing": automatic if given["Routing"] == "auto" else given["Routing"],
            "docmind_access_key_id": docmind,
            "docmind_access_key_secret": docmind,
            "vision_api_key": "withheld" if given["VisionSecretArn"] else None,
            "vision_base_url": given["VisionBaseUrl"] or None,
        }
        try:
            for name, value in json.loads(given["MoreSettings"]).items():
                if value is not None:
                    values[name.lower().removeprefix("docsluice_")] = value
            return with_ocr_layer(Settings(**values))
        except ValueError:
            raise StackError("The stack's parameter MoreSettings is not valid. Correct it and deploy again.") from None


def connect(name: str, region: str | None = None, profile: str | None = None) -> Deployment:
    """Return the stack of this name. Raises `StackError` if there is none, or it is not one of ours."""
    if not name:
        raise StackError("The stack's name is empty.")
    # The AWS CLI and SAM CLI honour AWS_REGION; boto3 knows only AWS_DEFAULT_REGION.
    session = boto3.Session(region_name=region or os.environ.get("AWS_REGION") or None, profile_name=profile)
    if not session.region_name:
        raise NoRegionError
    cloudformation = session.client("cloudformation", config=_CLIENTS)
    try:
        [found] = cloudformation.describe_stacks(StackName=name)["Stacks"]
    except cloudformation.exceptions.ClientError as error:
        if error.response["Error"]["Code"] != "ValidationError":
            raise
        raise StackError(
            f"There is no stack named {name!r} in {session.region_name}. Check its name, Region and account."
        ) from None
    outputs = {output["OutputKey"]: output["OutputValue"] for output in found.get("Outputs", ())}
    if not outputs.keys() >= _OUTPUTS:
        raise StackError(f"The stack {name!r} is not a deployed docsluice stack. Its state is {found['StackStatus']}.")
    s3, sqs = session.client("s3", config=_CLIENTS), session.client("sqs", config=_CLIENTS)
    ledger = Ledger(session.client("dynamodb", config=_CLIENTS), outputs.get("LedgerTable", ""))
    return Deployment(
        inbox=outputs["InboxBucket"],
        parameters={entry["ParameterKey"]: entry.get("ParameterValue", "") for entry in found["Parameters"]},
        records=Records(ledger.client, outputs["RecordsTable"], ledger),
        results=Results(s3, outputs["ResultsBucket"]),
        sources=Sources(s3),
        queue=Queue(sqs, outputs["QueueUrl"]),
        backfill_queue=Queue(sqs, outputs.get("BackfillQueueUrl", "")),
    )
