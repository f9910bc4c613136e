"""What the template tells its functions: the names of its resources, and the settings that its parameters give."""

from functools import cached_property
from hashlib import sha256
from typing import Any

from pydantic import JsonValue, PositiveInt
from pydantic_settings import BaseSettings, SettingsConfigDict

from docsluice import __version__
from docsluice.errors import ParseError
from docsluice.settings import Settings, load_settings

# A function that only chooses routes must know that a provider is there, but has no right to its secret.
_WITHHELD = "withheld"
_CREDENTIALS = {"docmind_access_key_id", "docmind_access_key_secret", "docmind_security_token", "vision_api_key"}
_PACING = {"docmind_deadline_seconds", "docmind_batch_size", "vision_concurrency", "vision_timeout_seconds"}


class Configuration(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="STACK_", env_ignore_empty=True)

    name: str = ""
    inbox_bucket: str = ""
    results_bucket: str = ""
    table: str = ""
    workflow_arn: str = ""
    watch_bucket: str = ""
    watch_prefix: str = ""
    docmind_secret: str = ""
    vision_secret: str = ""
    bedrock_export: bool = False
    max_running_files: PositiveInt = 20
    more_settings: dict[str, JsonValue] | str = {}
    """Stays a string if it is no JSON, so that records can say so instead of every function failing to start."""

    @cached_property
    def settings(self) -> Settings:
        """The settings without their secrets."""
        return self.settings_with()

    def settings_with(self, **overrides: Any) -> Settings:
        if isinstance(self.more_settings, str):
            raise ParseError(
                "invalid_request", "The stack's parameter MoreSettings is not JSON. Correct it, then retry."
            )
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


def fingerprint(settings: Settings, prefix: str, *more: object) -> str:
    """Hash the settings whose names start with `prefix`, but for those that cannot change a result."""
    values = settings.model_dump(mode="json", exclude=_CREDENTIALS | _PACING)
    chosen = sorted(item for item in values.items() if item[0].startswith(prefix))
    return sha256(repr((chosen, more)).encode()).hexdigest()[:12]
