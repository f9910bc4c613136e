"""The fields of a layout that we read."""

from typing import Annotated, Any

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeInt,
    ValidationError,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    field_validator,
)
from pydantic.alias_generators import to_camel

from docsluice.geometry import Box


def _first(pages: object) -> object:
    return pages[0] if isinstance(pages, list) and pages else pages


def _around(corners: Any) -> Box:
    """Corners are `{x, y}` objects or, in a cell, a flat list of numbers for each page. They may be skewed."""
    try:
        corners = corners[0] if isinstance(corners[0], list) else corners
        if isinstance(corners[0], dict):
            corners = [corner[axis] for corner in corners for axis in "xy"]
        xs, ys = [float(x) for x in corners[::2]], [float(y) for y in corners[1::2]]
    except (LookupError, TypeError) as error:
        raise ValueError("no corners") from error
    return Box(min(xs), min(ys), max(xs), max(ys))


class _Part(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel, coerce_numbers_to_str=True, allow_inf_nan=False, frozen=True, defer_build=True
    )

    page_num: Annotated[NonNegativeInt | None, BeforeValidator(_first)] = None
    """From 0."""
    pos: Annotated[Box | None, BeforeValidator(_around)] = None

    @field_validator("*", mode="wrap")
    @classmethod
    def _default_if_odd(cls, value: object, validate: ValidatorFunctionWrapHandler, field: ValidationInfo) -> object:
        """The service promises no shape, and one odd field must not cost a layout its text."""
        try:
            return validate(value)
        except ValidationError:
            return cls.model_fields[str(field.field_name)].default


class LayoutCell(_Part):
    """Columns (x) and rows (y) count from 0, and both the start and the end are inside the cell."""

    xsc: NonNegativeInt | None = None
    xec: NonNegativeInt = 0
    ysc: NonNegativeInt | None = None
    yec: NonNegativeInt = 0
    layouts: tuple["Layout", ...] = ()


class Layout(_Part):
    type: str = "text"
    sub_type: str = "none"
    text: str = ""
    markdown_content: str = ""
    llm_result: str = ""
    level: NonNegativeInt | None = None
    """Depth in the document's tree, from 0."""
    layout_conf: float | None = Field(default=None, ge=0, le=1)
    cells: tuple[LayoutCell, ...] = ()
