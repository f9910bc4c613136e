"""Every setting, read from `DOCSLUICE_*` environment variables unless given in code."""

import os
import re
from functools import cache, lru_cache
from hashlib import sha256
from importlib.util import find_spec
from typing import Any, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, SecretStr, ValidationError, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from docsluice.errors import ParseError

MB = 1024 * 1024

Routing = Literal["local-first", "docmind"]
Ocr = Literal["auto", "off", "rapidocr", "vision"]

_CREDENTIALS = {"docmind_access_key_id", "docmind_access_key_secret", "docmind_security_token", "vision_api_key"}
_PACING = {"docmind_deadline_seconds", "docmind_batch_size", "vision_concurrency", "vision_timeout_seconds"}


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="DOCSLUICE_", env_ignore_empty=True, frozen=True, hide_input_in_errors=True
    )

    routing: Routing = "local-first"
    ocr: Ocr = "auto"
    ocr_models: str | None = None
    ocr_pictures: bool = True
    ocr_every_page: bool = False
    include_hidden: bool = False
    encoding: str | None = None
    pages: str | None = Field(None, pattern=r"^[1-9]\d*(-([1-9]\d*)?)?(,[1-9]\d*(-([1-9]\d*)?)?)*$")

    chunk_max_tokens: int = Field(512, ge=16)
    chunk_overlap: NonNegativeInt = 64

    max_file_bytes: PositiveInt = 150 * MB
    max_text_bytes: PositiveInt = 90 * MB
    max_blocks: PositiveInt = 300_000
    max_pages: PositiveInt = 5_000
    max_sheets: PositiveInt = 1_000
    max_cells: PositiveInt = 5_000_000
    max_zip_entries: PositiveInt = 10_000
    max_unzipped_bytes: PositiveInt = 1024 * MB
    max_zip_ratio: PositiveInt = 200
    max_pixels: PositiveInt = 100_000_000
    max_depth: PositiveInt = 200
    max_part_depth: PositiveInt = 10
    max_provider_pages: PositiveInt = 1_000
    max_described_figures: NonNegativeInt = 50

    docmind_access_key_id: str | None = None
    docmind_access_key_secret: SecretStr | None = None
    docmind_security_token: SecretStr | None = None
    docmind_endpoint: str = Field("https://docmind-api.cn-hangzhou.aliyuncs.com", pattern=r"^(https?://)?[\w.:-]+/?$")
    docmind_upload_endpoint: str = "openplatform.aliyuncs.com"
    docmind_file_hosts: str = "docmind-*.oss-*.aliyuncs.com"
    docmind_ca_file: str | None = None
    docmind_formulas: bool = True
    docmind_llm: bool = True
    docmind_html_tables: bool = True
    docmind_vlm: bool = False
    docmind_headers_footers: bool = False
    docmind_pages: str | None = Field(None, pattern=r"^[1-9]\d*-[1-9]\d*$")
    docmind_batch_size: int = Field(100, ge=1, le=3_000)
    docmind_deadline_seconds: float = Field(7_200, gt=0, le=43_200)

    vision_api_key: SecretStr | None = None
    vision_base_url: str | None = Field(None, pattern=r"^https?://")
    vision_ocr_model: str = "qwen-vl-ocr"
    vision_model: str = "qwen3-vl-plus"
    vision_concurrency: PositiveInt = 4
    vision_timeout_seconds: PositiveFloat = 120
    describe_figures: bool = True

    @property
    def has_docmind(self) -> bool:
        return self.docmind_access_key_id is not None

    @property
    def docmind_page_range(self) -> tuple[int, int] | None:
        first, _, last = (self.docmind_pages or "").partition("-")
        return (int(first), int(last)) if last else None

    def wants_page(self, number: int) -> bool:
        """Whether `pages`, such as "1-3,7,10-", takes in this page or slide."""
        ranges = (stretch.split("-") for stretch in (self.pages or "1-").split(","))
        return any(int(ends[0]) <= number <= int(ends[-1] or number) for ends in ranges)

    @property
    def has_vision(self) -> bool:
        # A key alone means Bailian; vLLM and Ollama need an address and no key.
        return self.vision_api_key is not None or self.vision_base_url is not None

    @property
    def describes_pictures(self) -> bool:
        return self.has_vision and self.describe_figures

    @property
    def has_local_ocr(self) -> bool:
        return _is_installed("onnxruntime") and bool(self.ocr_models or _is_installed("rapidocr"))

    @property
    def ocr_engine(self) -> Literal["rapidocr", "vision"] | None:
        if self.ocr == "auto":
            return "vision" if self.has_vision else "rapidocr" if self.has_local_ocr else None
        return None if self.ocr == "off" else self.ocr

    def fingerprint(self, prefix: str = "", *more: object) -> str:
        """Return a hash of `more` and of the settings that start with `prefix`, but for those that change no result."""
        values = self.model_dump(mode="json", exclude=_CREDENTIALS | _PACING)
        chosen = sorted(item for item in values.items() if item[0].startswith(prefix))
        return sha256(repr((chosen, more)).encode()).hexdigest()[:12]

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if (self.docmind_access_key_id is None) != (self.docmind_access_key_secret is None):
            raise ValueError("set both DOCSLUICE_DOCMIND_ACCESS_KEY_ID and DOCSLUICE_DOCMIND_ACCESS_KEY_SECRET")
        if self.routing == "docmind" and not self.has_docmind:
            raise ValueError("routing 'docmind' needs DOCSLUICE_DOCMIND_ACCESS_KEY_ID and its secret")
        if self.docmind_page_range and self.docmind_page_range[0] > self.docmind_page_range[1]:
            raise ValueError("DOCSLUICE_DOCMIND_PAGES must not end before it starts")
        if self.vision_api_key and not re.fullmatch(r"\s*[!-~]+\s*", self.vision_api_key.get_secret_value()):
            raise ValueError("DOCSLUICE_VISION_API_KEY holds a character that no key has; copy it again")
        try:
            "a".encode(self.encoding or "ascii")
        except (LookupError, ValueError):
            raise ValueError("DOCSLUICE_ENCODING names no encoding; try utf-8, gb18030 or cp1252") from None
        if self.ocr == "vision" and not self.has_vision:
            raise ValueError("ocr 'vision' needs DOCSLUICE_VISION_API_KEY or DOCSLUICE_VISION_BASE_URL")
        return self


@cache
def _is_installed(module: str) -> bool:
    return find_spec(module) is not None


def load_settings(**overrides: Any) -> Settings:
    """Read the environment, with each override that is not None on top. Bad values give `invalid_request`."""
    variables = tuple((name, os.environ[name]) for name in os.environ if name.upper().startswith("DOCSLUICE_"))
    return _loaded(variables, **{name: value for name, value in overrides.items() if value is not None})


# Loading takes as long as parsing a small file. The variables are passed only to be part of the cache's key.
@lru_cache(maxsize=16)
def _loaded(_variables: object, **overrides: Any) -> Settings:
    try:
        return Settings(**overrides)
    except ValidationError as error:
        faults = "; ".join(
            "".join(f"DOCSLUICE_{str(name).upper()}: " for name in fault["loc"])
            + fault["msg"].removeprefix("Value error, ")
            for fault in error.errors()
        )
        raise ParseError("invalid_request", f"Bad settings: {faults}.") from None
