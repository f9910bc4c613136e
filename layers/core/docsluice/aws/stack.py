"""A deployed stack as its functions see it: its resources, and the settings that its parameters give."""

from functools import cached_property
from hashlib import sha256
from typing import TYPE_CHECKING, Any

import boto3
from botocore.config import Config
from pydantic import JsonValue, PositiveInt
from pydantic_settings import BaseSettings, SettingsConfigDict

from docsluice import __version__
from docsluice.aws.hints import Queue
from docsluice.aws.records import Records
from docsluice.aws.results import PARALLEL_REQUESTS, Results
from docsluice.aws.sources import Sources, is_ignored
from docsluice.settings import Settings, load_settings

if TYPE_CHECKING:
    from mypy_boto3_events import EventBridgeClient
    from mypy_boto3_s3 import S3Client
    from mypy_boto3_stepfunctions import SFNClient

_CLIENTS = Config(
    retries={"mode": "standard", "max_attempts": 5},
    connect_timeout=5,
    max_pool_connections=PARALLEL_REQUESTS,
)

# A function that only chooses routes must know that a provider is there, but has no right to its secret.
_WITHHELD = "withheld"
_CREDENTIALS = {"docmind_access_key_id", "docmind_access_key_secret", "docmind_security_token", "vision_api_key"}
_PACING = {"docmind_deadline_seconds", "docmind_batch_size", "vision_concurrency", "vision_timeout_seconds"}


class Stack(BaseSettings):
    """Read from the variables that the template sets. Each client is made when it is first needed."""

    model_config = SettingsConfigDict(env_prefix="STACK_", env_ignore_empty=True)

    name: str = ""
    inbox_bucket: str = ""
    results_bucket: str = ""
    table: str = ""
    queue_url: str = ""
    workflow_arn: str = ""
    watch_bucket: str = ""
    watch_prefix: str = ""
    docmind_secret: str = ""
    vision_secret: str = ""
    bedrock_export: bool = False
    max_running_files: PositiveInt = 20
    more_settings: dict[str, JsonValue] = {}

    def watches(self, bucket: str, key: str) -> bool:
        watched = bucket == self.watch_bucket and key.startswith(self.watch_prefix)
        return (watched or bucket == self.inbox_bucket) and not is_ignored(key)

    @cached_property
    def settings(self) -> Settings:
        """The settings without their secrets."""
        return self.settings_with()

    def settings_with(self, **overrides: Any) -> Settings:
        given = {name.lower().removeprefix("docsluice_"): value for name, value in self.more_settings.items()}
        if self.docmind_secret:
            given |= {"docmind_access_key_id": _WITHHELD, "docmind_access_key_secret": _WITHHELD}
        if self.vision_secret:
            given["vision_api_key"] = _WITHHELD
        return load_settings(**(given | overrides))

    @cached_property
    def recipe(self) -> str:
        """Changes whenever the same bytes could give another result."""
        settings = self.settings
        return fingerprint(settings, "", __version__, settings.has_docmind, settings.has_vision, self.bedrock_export)

    @cached_property
    def records(self) -> Records:
        return Records(boto3.client("dynamodb", config=_CLIENTS), self.table)

    @cached_property
    def results(self) -> Results:
        return Results(self.s3, self.results_bucket)

    @cached_property
    def sources(self) -> Sources:
        return Sources(self.s3)

    @cached_property
    def queue(self) -> Queue:
        return Queue(boto3.client("sqs", config=_CLIENTS), self.queue_url)

    @cached_property
    def s3(self) -> "S3Client":
        # Otherwise links are signed for S3's global host, which redirects for a new bucket and fails in newer Regions.
        regional_links = Config(signature_version="s3v4", s3={"addressing_style": "virtual"})
        return boto3.client("s3", config=_CLIENTS.merge(regional_links))

    @cached_property
    def events(self) -> "EventBridgeClient":
        return boto3.client("events", config=_CLIENTS)

    @cached_property
    def workflows(self) -> "SFNClient":
        return boto3.client("stepfunctions", config=_CLIENTS)


def fingerprint(settings: Settings, prefix: str, *more: object) -> str:
    """Hash the settings whose names start with `prefix`, but for those that cannot change a result."""
    values = settings.model_dump(mode="json", exclude=_CREDENTIALS | _PACING)
    chosen = sorted(item for item in values.items() if item[0].startswith(prefix))
    return sha256(repr((chosen, more)).encode()).hexdigest()[:12]
