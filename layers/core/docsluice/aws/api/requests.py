"""What a caller may send."""

from base64 import b64decode
from typing import Self

from aws_lambda_powertools.utilities.data_classes.common import BaseProxyEvent
from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationError
from pydantic.alias_generators import to_camel
from pydantic_core import from_json

from docsluice.aws.record import Status
from docsluice.errors import ParseError

_CURSOR = "From the page before."
_FILE_TYPE = "The format, such as pdf, where the name does not tell it."


class Request(BaseModel):
    # A misspelt name is refused: passed over, it would give a result that nobody asked for.
    model_config = ConfigDict(alias_generator=to_camel, extra="forbid", frozen=True, defer_build=True)

    @classmethod
    def from_query(cls, event: BaseProxyEvent) -> Self:
        given = event.query_string_parameters.items()
        # A request may be signed in its query string.
        return cls._checked({name: value for name, value in given if value and not name.startswith("X-Amz-")})

    @classmethod
    def from_body(cls, event: BaseProxyEvent) -> Self:
        return cls._checked(json_in(body_of(event)))

    @classmethod
    def _checked(cls, values: object) -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            faults = "; ".join(f"{str(next(iter(f['loc']), 'body'))[:80]}: {f['msg']}" for f in error.errors()[:5])
            names = ", ".join(map(to_camel, cls.model_fields))
            raise ParseError("invalid_request", f"{faults}. This route takes {names}.") from None


class ParseQuery(Request):
    file_name: str | None = Field(None, max_length=1_024, description="The name of the file in a raw body.")
    file_type: str | None = Field(None, description=_FILE_TYPE)


class UploadRequest(Request):
    """Give either fileName or key."""

    file_name: str | None = Field(None, description="Upload under this name, in a new folder of its own.")
    key: str | None = Field(None, description="Upload to exactly this key of the inbox.")
    overwrite: bool = Field(False, description="Allow a key that already holds a file.")
    file_type: str | None = Field(None, description=_FILE_TYPE)
    mime_type: str | None = None
    metadata: dict[str, JsonValue] | None = Field(None, description="Fields for every chunk, kept as a sidecar.")


class DocumentsQuery(Request):
    status: Status | None = Field(None, description="Without it, every status but deleted, one after another.")
    limit: int = Field(100, ge=1, le=200)
    cursor: str | None = Field(None, description=_CURSOR)


class ChunksQuery(Request):
    limit: int = Field(100, ge=1, le=1_000)
    cursor: str | None = Field(None, description=_CURSOR)


class CropQuery(Request):
    dpi: int = Field(150, ge=36, le=600)
    page: int | None = Field(None, ge=1, description="For a table that runs over pages. Without it, the first.")


def body_of(event: BaseProxyEvent) -> bytes:
    body = event.body or ""
    return b64decode(body) if event.is_base64_encoded else body.encode()


def json_in(body: bytes) -> object:
    try:
        return from_json(body.removeprefix(b"\xef\xbb\xbf"))
    except ValueError as error:
        raise ParseError("invalid_request", f"The body is not JSON in UTF-8: {error}.") from None
