"""Tool calls that a server passed on as text, and other wrappings of an answer."""

import re
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from macprobe.errors import BadInput
from macprobe.formats.replies.scanning import Found, decoded
from macprobe.formats.replies.shapes import Json, Shape
from macprobe.formats.replies.words import REASONING_FIELDS, normal

_NAMES = ("name", "tool", "tool_name", "function", "action", "recipient_name")
_ARGUMENTS = ("arguments", "parameters", "args", "input", "params", "action_input", "tool_input")
_ENVELOPE = {*_NAMES, "type", "id", "index", "role"}
_LEAD_CHARS = 100


class TextCall(NamedTuple):
    name: str
    arguments: Any


def tool_name(written: str) -> str:
    """Without the namespace or the channel that some servers leave on it."""
    return written.partition("<|")[0].rpartition(".")[2].strip().lower()


def calls_in(found: Found, tools: Collection[str]) -> list[TextCall]:
    """The calls to these tools, whether a value names its tool or the words before it do."""
    if named := list(_named_calls(found.value)):
        return [call for call in named if call.name in tools]
    before = [word for word in re.findall(r"\w+", found.lead[-_LEAD_CHARS:]) if word in tools]
    return [TextCall(before[-1], found.value)] if before else []


def unread_arguments(found: Found) -> list[str]:
    """Arguments that came as a string which is not simply JSON. It may be cut off, or begin with reasoning."""
    return [call.arguments for call in _named_calls(found.value) if isinstance(call.arguments, str)]


def _named_calls(value: Any) -> Iterator[TextCall]:
    if isinstance(value, dict):
        name = next((value[key] for key in _NAMES if isinstance(value.get(key), str)), None)
        if name:
            inline = {key: each for key, each in value.items() if key not in _ENVELOPE}
            yield TextCall(tool_name(name), next((decoded(value[key]) for key in _ARGUMENTS if key in value), inline))
            return
        value = [value[key] for key in ("function", "function_call", "tool_call", "tool_calls") if key in value]
    for each in value if isinstance(value, list) else ():
        yield from _named_calls(each)


def unwrapped(value: Any, shape: Shape) -> list[Any]:
    """The answers in a value, or else the value itself. What stood beside a wrapped answer goes with it."""
    if isinstance(value, list):
        return [inner for each in value for inner in unwrapped(decoded(each), shape)]
    if not isinstance(value, dict) or shape.is_met_by(value):
        return [value]
    if normal(value.get("type")) in REASONING_FIELDS:
        return []
    inside = {
        key: unwrapped(decoded(each), shape) for key, each in value.items() if normal(key) not in REASONING_FIELDS
    }
    wrappers = [key for key, held in inside.items() if any(map(shape.is_met_by, held))]
    if not wrappers:  # An incomplete answer is unwrapped too, so that the message names what it really lacks.
        nearly = [key for key, held in inside.items() if len(held) == 1 and shape.named_in(held[0])]
        wrappers = nearly if len(nearly) == 1 and not shape.named_in(value) else []
    beside = {key: value[key] for key in inside if key not in wrappers and key not in _ENVELOPE}
    return [_together(each, beside) for key in wrappers for each in inside[key]] or [value]


def _together(inner: Any, beside: Json) -> Any:
    if not isinstance(inner, dict):
        return inner
    if twice := [key for key in beside if inner.get(key, beside[key]) != beside[key]]:
        raise BadInput(f"`{twice[0][:40]}` is given twice, with different values; give it once")
    return inner | beside


def gist(arguments: str) -> str:
    """A call's arguments, for a line of progress. A switch is named if it is on."""
    if not isinstance(named := decoded(arguments), dict):
        return arguments
    switches = [f"({name.replace('_', ' ')})" for name, value in named.items() if value is True]
    return " ".join([*switches, *(str(value) for value in named.values() if not isinstance(value, bool | None))])
