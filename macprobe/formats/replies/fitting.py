"""Fitting what a model wrote to a record's field types. Form is mended, and meaning is never guessed."""

import json
import re
from collections.abc import Iterator
from typing import Any, TypeVar

from pydantic import ValidationError

from macprobe.errors import BadInput
from macprobe.formats.replies.scanning import decoded
from macprobe.formats.replies.shapes import Json, Shape
from macprobe.formats.replies.words import REASONING_FIELDS, VALUES, normal
from macprobe.records.base import Record, explain
from macprobe.records.text import clip, plain

Answer = TypeVar("Answer", bound=Record)
Place = tuple[str | int, ...]

_NOTED_CHARS = 2_000
_SHARE = re.compile(r"[~≈]?\s*(\d+(?:\.\d+)?|\.\d+)\s*(?:(%|percent)|(?:/|out of)\s*([1-9]\d*))?")
_JSON_LIKE = re.compile(r"""\s*(?:```|\{|\[\s*(?:[\[{"']|$))""")
# A key such as "o1", "x1" or "p0" would say something of its item.
_NUMBERED = re.compile(r"(?:c|claim|f|finding|issue|citation)?_?\d+")
_SECOND_THOUGHT = re.compile(r"^(?:final|revised|corrected|updated)_")


def fitted(kind: type[Answer], value: Json, notes: list[str]) -> Answer:
    """Raises BadInput for a required value that cannot be read. An optional one is dropped, and noted."""
    shape = Shape.of(kind)
    data = _record(value, shape, (), notes)
    while True:
        try:
            return kind.model_validate(data)
        except ValidationError as error:
            places = {place for each in error.errors() if (place := _dispensable(shape, each["loc"]))}
            if not places:
                raise BadInput(explain(error)) from None
            # From the back, so that dropping an item does not renumber the others.
            notes += reversed([dropped(at, "could not be read", _pop(data, at)) for at in sorted(places, reverse=True)])


def dropped(place: Place, cause: str, value: object) -> str:
    return f"{_named(place)}: {clip(plain(_shown(value)), _NOTED_CHARS)} {cause}"


def _shown(value: object) -> str:
    """Next to its name and without escapes, so that a secret in it is still known for one."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_shown(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_shown, value))}]"
    return f'"{value}"' if isinstance(value, str) else json.dumps(value)


def objects_in(value: Any) -> Iterator[Json]:
    """At any depth, except in reasoning."""
    if isinstance(value := decoded(value), dict):
        yield value
        value = [each for key, each in value.items() if normal(key) not in REASONING_FIELDS]
    for each in value if isinstance(value, list) else ():
        yield from objects_in(each)


def _named(place: Place) -> str:
    return " ".join(f"#{part + 1}" if isinstance(part, int) else clip(plain(part), 60) for part in place)


def _dispensable(shape: Shape, place: Place) -> Place:
    """The smallest optional part that holds this place. A mapping holds stances, and a lost one may be the dissent."""
    smallest: Place = ()
    for depth, part in enumerate(place):
        if isinstance(part, int):
            smallest = place[: depth + 1] if len(smallest) == depth and shape.each.type != "integer" else smallest
            shape = shape.each
        elif part in shape.fields and not shape.fields[part].is_mapping:
            smallest = smallest if part in shape.required else place[: depth + 1]
            shape = shape.fields[part]
        else:
            break
    return smallest


def _pop(data: Any, place: Place) -> object:
    return _pop(data[place[0]], place[1:]) if len(place) > 1 else data.pop(place[0])


def _fit(value: Any, shape: Shape, place: Place, notes: list[str]) -> Any:
    """A value that does not fit is left as it is, for pydantic to say why."""
    if allowed := shape.schema.get("enum"):
        word = normal(value) if isinstance(value, str | bool) else None
        meant = [each for each in allowed if word == normal(each)]
        return next(iter(meant or [each for each in allowed if word in VALUES.get(each, "").split()]), value)
    if shape.type == "number" and shape.schema.get("maximum") == 1:
        return _share(value)
    if shape.type == "string":
        return _words(value)
    if shape.type == "array":
        return _list(decoded(value), shape, place, notes)
    if shape.is_mapping:
        return _mapping(decoded(value), shape, place, notes)
    if shape.fields and isinstance(value := decoded(value), dict):
        return _record(value, shape, place, notes)
    return {shape.required[0]: value} if len(shape.required) == 1 and _is_words(value) else value


def _is_words(value: object) -> bool:
    return isinstance(value, str) and not _JSON_LIKE.match(value)


def _share(value: Any) -> Any:
    """85 is a percentage, but 8 may be out of ten. "High" is given no number, since seats are scored on these."""
    if not (share := _SHARE.fullmatch(str(value).strip().lower())):
        return str(value) if isinstance(value, bool) else value
    number = float(share[1])
    whole = float(share[3]) if share[3] else 100 if share[2] or number > 10 else 1
    return number / whole if number <= whole else value


def _words(value: Any) -> Any:
    parts = list(value.values()) if isinstance(value, dict) else value
    if not (parts and isinstance(parts, list) and all(isinstance(part, str) for part in parts)):
        return value
    # Several sentences are one text. Several ids are several answers.
    return "\n".join(parts) if len(parts) == 1 or all(" " in part for part in parts) else value


def _list(value: Any, shape: Shape, place: Place, notes: list[str]) -> Any:
    if isinstance(value, str) and not _is_words(value):
        return value
    if shape.each.fields and isinstance(value, dict) and value and all(_NUMBERED.fullmatch(normal(k)) for k in value):
        value = list(value.values())
    items = [each for each in (value if isinstance(value, list) else [value]) if each not in (None, "")]
    return [_fit(each, shape.each, (*place, number), notes) for number, each in enumerate(items)]


def _mapping(value: Any, shape: Shape, place: Place, notes: list[str]) -> Any:
    """It may come as [{"id": "x1", "side": "for"}], or as {"x1": {"side": "for"}}."""
    if isinstance(value, list) and all(isinstance(entry, dict) and entry for entry in value):
        pairs = dict(map(_pair, value))
        value = pairs if len(pairs) == len(value) else value
    if not isinstance(value, dict):
        return value
    mapping: Json = {}
    for key, entry in value.items():
        if isinstance(entry, dict) and (name := next((n for n in ("side", "stance", "value") if n in entry), None)):
            rest = {other: each for other, each in entry.items() if other != name and each != key}
            notes += [dropped((*place, key), "had more than was asked for", rest)] if rest else []
            entry = entry[name]
        mapping |= {} if entry in (None, "") else {key: _fit(entry, shape.each, (*place, key), notes)}
    return mapping


def _pair(entry: Json) -> tuple[str, Any]:
    key, value = next(iter(entry.items()))
    return (key, value) if len(entry) == 1 else (str(entry.get("id", value)), entry)


def _record(value: Json, shape: Shape, place: Place, notes: list[str]) -> Json:
    data: Json = {}
    ranks, extra = {name: rank for rank, name in enumerate(shape.spellings)}, {}
    for key in sorted(value, key=lambda key: ranks.get(normal(key), len(ranks))):
        if not (name := shape.spellings.get(normal(key))):
            extra[key] = value[key]
        elif name in shape.required or value[key] not in (None, ""):
            extra |= _take(data, name, key, _field(value[key], name, shape, place, notes))
    if "citations" in shape.fields:
        _cite_own_place(data, extra, shape.fields["citations"].each, place, notes)
    for name in data.keys() - shape.required:
        most = shape.fields[name].schema.get("maxItems")
        if isinstance(data[name], list) and most and len(data[name]) > most and shape.fields[name].each.fields:
            notes.append(dropped((*place, name), f"past the first {most} did not fit", data[name][most:]))
            del data[name][most:]
    for key, each in extra.items():
        if each not in (None, "", [], {}):
            notes.append(_set_aside(key, each, data, shape, place))
    return data


def _cite_own_place(data: Json, extra: Json, citation: Shape, place: Place, notes: list[str]) -> None:
    """A "file" and "line" among the extra fields become a citation. A lone "source": "memory" names no place."""
    own = {key: each for key, each in extra.items() if normal(key) in citation.spellings and each not in (None, "")}
    cited = data.get("citations", [])
    if isinstance(cited, list) and citation.is_met_by(own) and (len(own) > 1 or re.search(r"[./]\w", _shown(own))):
        whole = next(filter(citation.is_met_by, own.values()), own) if len(own) == 1 else own  # "location": {...}
        data["citations"] = [*cited, _record(whole, citation, (*place, "citations", len(cited)), notes)]
        for key in own:
            del extra[key]


def _field(value: Any, name: str, shape: Shape, place: Place, notes: list[str]) -> Any:
    """A sentence in place of the claims, such as "none" or "see above", is not a claim."""
    if name in shape.substance and isinstance(decoded(value), str) and value:
        return value
    return _fit(value, shape.fields[name], (*place, name), notes)


def _take(data: Json, name: str, key: str, value: Any) -> Json:
    """Returns what is left over when a field comes under two names."""
    if name not in data or data[name] == value:
        data[name] = value
    elif isinstance(data[name], list) and isinstance(value, list):
        data[name] += value
    elif normal(key) == name:
        raise BadInput(f"`{name}` is given twice, with different values; give it once")
    else:
        return {key: value}
    return {}


def _set_aside(key: str, value: Any, data: Json, shape: Shape, place: Place) -> str:
    """The note on a field that was not asked for, unless it may hold findings or a change of mind."""
    items = held if isinstance(held := decoded(value), list) else []
    if normal(key) in REASONING_FIELDS and not any(
        item.is_met_by(i) for item in shape.substance.values() for i in items
    ):
        return f"{_named((*place, key))} is reasoning, and was not read"
    inside, revised = list(objects_in(held)), _SECOND_THOUGHT.sub("", normal(key))
    restated = revised != normal(key) and revised in data and data[revised] != value
    if not place and (restated or any(shape.required[:1] and shape.required[0] in each for each in inside)):
        raise BadInput(f"`{_named((key,))}` holds a second answer; give only the one that you mean")
    for name, item in shape.substance.items():
        listed = items or any(part and isinstance(part, list) for each in inside for part in each.values())
        # One shared name, as in {"description": "My review"}, does not make a lone object a claim.
        alike = any(item.is_met_by(each) and (each is not held or len(item.named_in(each)) > 1) for each in inside)
        if alike or (not data.get(name) and (listed or item.is_met_by(held))):
            raise BadInput(f"there is no field `{_named((key,))}`; move what it holds into `{name}`, or leave it out")
    return dropped((*place, key), "was not asked for", value)
