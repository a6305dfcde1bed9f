"""What a record's field types allow, read from its JSON Schema, so that a new field is read like the others."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pydantic import BaseModel

from macprobe.formats.replies.words import FIELDS, normal
from macprobe.records.base import schema_of

Json = dict[str, Any]


@dataclass
class Shape:
    schema: Json
    definitions: Json

    @classmethod
    def of(cls, kind: type[BaseModel]) -> "Shape":
        schema = schema_of(kind)
        return cls(schema, schema.get("$defs", {}))

    @property
    def type(self) -> str | None:
        return self.schema.get("type")

    @property
    def required(self) -> list[str]:
        return list(self.schema.get("required", []))

    @cached_property
    def fields(self) -> dict[str, "Shape"]:
        return {name: self._part(schema) for name, schema in self.schema.get("properties", {}).items()}

    @cached_property
    def each(self) -> "Shape":
        """The shape of a list's items, or of a mapping's values."""
        schema = self.schema.get("items") or self.schema.get("additionalProperties")
        return self._part(schema if isinstance(schema, dict) else {})

    @property
    def is_mapping(self) -> bool:
        return self.type == "object" and not self.fields

    @cached_property
    def substance(self) -> dict[str, "Shape"]:
        """The required lists of records, such as a packet's claims, each with the shape of its items."""
        lists = {name: self.fields[name] for name in self.required if self.fields[name].type == "array"}
        return {name: shape.each for name, shape in lists.items() if shape.each.fields}

    @cached_property
    def spellings(self) -> dict[str, str]:
        """Each name that a field may go by, the best first."""
        others = {other: name for name in self.fields for other in FIELDS.get(name, "").split()}
        return {name: name for name in self.fields} | {k: name for k, name in others.items() if k not in self.fields}

    def named_in(self, value: object) -> set[str]:
        keys = map(normal, value) if isinstance(value, dict) else ()
        return {self.spellings[key] for key in keys if key in self.spellings}

    def is_met_by(self, value: object) -> bool:
        return isinstance(value, dict) and self.named_in(value).issuperset(self.required)

    def _part(self, schema: Json) -> "Shape":
        choices = [choice for choice in schema.get("anyOf", []) if choice != {"type": "null"}]
        schema = choices[0] if len(choices) == 1 else schema
        return Shape(self.definitions.get(schema.get("$ref", "").rpartition("/")[2], schema), self.definitions)
