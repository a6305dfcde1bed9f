"""A schema as a model is sent it. Limits are enforced when the answer is read, so only what guides it is left."""

import json
from collections.abc import Collection
from typing import Any

from macprobe.seats.wire import Json

_NEEDLESS = ("title", "minLength", "maxLength", "pattern")
_NEVER_REACHED = 100


def trimmed(schema: Json, unasked: Collection[str] = ()) -> Json:
    """Without the `unasked` fields, wherever they stand. The tool has the description."""
    lean = _lean({key: value for key, value in schema.items() if key != "description"}, unasked)
    text = json.dumps(lean)
    used = {name: part for name, part in lean.pop("$defs", {}).items() if f'"#/$defs/{name}"' in text}
    return lean | {"$defs": used} if used else lean


def _lean(schema: Json, unasked: Collection[str]) -> Json:
    lean = {key: value for key, value in schema.items() if not _is_needless(key, value)}
    if choices := [_lean(choice, unasked) for choice in lean.pop("anyOf", ()) if choice != {"type": "null"}]:
        lean = (choices[0] if len(choices) == 1 else {"anyOf": choices}) | lean
    for key in lean.keys() & {"items", "additionalProperties"}:
        lean[key] = _lean(lean[key], unasked) if isinstance(lean[key], dict) else lean[key]
    for key in lean.keys() & {"properties", "$defs"}:
        lean[key] = {name: _lean(part, unasked) for name, part in lean[key].items() if name not in unasked}
    if "required" in lean:
        lean["required"] = [name for name in lean["required"] if name not in unasked]
    return lean


def _is_needless(key: str, value: Any) -> bool:
    is_blank = key in ("default", "additionalProperties") and not value
    return key in _NEEDLESS or is_blank or (key == "maxItems" and value >= _NEVER_REACHED)
