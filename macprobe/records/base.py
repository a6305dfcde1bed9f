"""What all records share."""

import hashlib
import json
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from typing import Annotated, Any, get_args

from pydantic import (
    AwareDatetime,
    BaseModel,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    GetPydanticSchema,
    TypeAdapter,
    ValidationError,
)
from pydantic_core import CoreSchema, core_schema

from macprobe.records.text import plain


def _made_plain(kind: type, handler: GetCoreSchemaHandler) -> CoreSchema:
    """AfterValidator would inspect the function's signature again for each of some 500 fields."""
    return core_schema.no_info_after_validator_function(plain, handler(kind))


Text = Annotated[str, GetPydanticSchema(_made_plain)]
"""Words from outside, made safe for a terminal on the way in."""
Moment = Annotated[AwareDatetime, Field(gt=datetime(1900, 1, 1, tzinfo=UTC), lt=datetime(9999, 1, 1, tzinfo=UTC))]
"""One that can be compared with any other, and shown in any time zone."""
Amount = Annotated[float, Field(gt=-1e18, lt=1e18)]
Count = Annotated[int, Field(gt=-(10**18), lt=10**18)]
"""Any number of these can be added up, divided and shown."""


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


def _by_kind(union: Any, _: GetCoreSchemaHandler) -> CoreSchema:
    kinds = {each.model_fields["kind"].default: each for each in get_args(union)}
    whole: TypeAdapter[Record] = TypeAdapter(
        Annotated[union, Field(discriminator="kind")], config={"defer_build": True}
    )

    def read(given: Any) -> Any:
        with suppress(KeyError, TypeError, AttributeError, ValidationError):
            return kinds[given["kind"] if isinstance(given, dict) else given.kind].model_validate(given)
        return whole.validate_python(given)  # which says what is wrong, and where

    return core_schema.no_info_plain_validator_function(read)


BY_KIND = GetPydanticSchema(_by_kind)
"""For a union of records that `kind` tells apart. Pydantic's own discriminator builds every one before it reads any."""


def schema_of(kind: type[BaseModel]) -> dict[str, Any]:
    """Its JSON Schema, which is slow to work out. The copy is the caller's to change."""
    return dict(json.loads(_schema_text(kind)))


@lru_cache
def _schema_text(kind: type[BaseModel]) -> str:
    return json.dumps(kind.model_json_schema())


def digest(value: object) -> str:
    """A hash of JSON data that ignores layout, so a checkout with other line ends still matches."""
    return hashlib.sha256(json.dumps(value, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def explain(error: ValidationError) -> str:
    """The first few problems, each with its place. Values are left out: one may be a key."""
    problems: dict[str, str] = {}
    for problem in error.errors():
        place = " ".join(f"#{part + 1}" if isinstance(part, int) else part for part in problem["loc"])
        cause = "unknown name" if problem["type"] == "extra_forbidden" else problem["msg"].removeprefix("Value error, ")
        problems.setdefault(f"{problem['loc'][-1:]} {cause}", f"{place}: {cause}" if place else cause)
    return "; ".join(list(problems.values())[:5])
