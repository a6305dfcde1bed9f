"""What a seat is asked: the prompt, the shape of the answer, and the tools on offer."""

from collections.abc import Awaitable, Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, NamedTuple, TypeVar

from macprobe.asking.album import Album, ViewPicture
from macprobe.asking.interview import Interviewee
from macprobe.asking.prompts import prompt
from macprobe.asking.schemas import trimmed
from macprobe.records.base import schema_of
from macprobe.records.packet import POINTING, Written
from macprobe.seats.wire import Json

T = TypeVar("T", bound=Written)


class Tool(NamedTuple):
    arguments: type[Written]
    """Its docstring describes the tool."""
    use: Callable[[Any], Awaitable[str]]


@dataclass(frozen=True)
class Question(Generic[T]):
    template: str
    values: dict[str, object]
    tool: str
    schema: Json
    kind: type[T]
    check: Callable[[T, list[str]], T] = lambda answer, _notes: answer
    """Raises BadInput, in words that tell the seat what to mend. It notes whatever it drops."""
    from_prose: Callable[[str], T | None] = lambda _text: None
    more_tools: Mapping[str, Tool] = field(default_factory=dict)
    unasked: Collection[str] = ()
    """Fields of the schema that do not apply this time."""
    interview: Callable[[Interviewee], Awaitable[T]] | None = None
    """How to get the same answer from a model that is too small for a conversation."""
    can_point: bool = False
    """There are pictures to cite."""

    def beside(self, album: Album) -> "Question[T]":
        viewing = {"view_picture": Tool(ViewPicture, album.view)} if album.shown and album.unseen else {}
        return replace(self, can_point=bool(album.every), more_tools={**self.more_tools, **viewing})

    @property
    def _sent_schema(self) -> Json:
        return trimmed(self.schema, (*self.unasked, *(() if self.can_point else POINTING)))

    def opening(self, has_tools: bool, **shown: object) -> str:
        schema = self._sent_schema
        return prompt(self.template, **self.values, **shown, has_tools=has_tools, tool=self.tool, schema=schema)

    def tools(self, lookups: Mapping[str, type[Written]]) -> list[Json]:
        kinds = {**lookups, **{name: tool.arguments for name, tool in self.more_tools.items()}}
        tools = {name: (kind.__doc__, trimmed(schema_of(kind))) for name, kind in kinds.items()}
        tools[self.tool] = ("File your answer. Call it once, last.", self._sent_schema)
        return [
            {"type": "function", "function": {"name": name, "description": description, "parameters": schema}}
            for name, (description, schema) in tools.items()
        ]


def asking_for(kind: type[T], template: str, tool: str, **values: object) -> Question[T]:
    return Question(template, values, tool, schema_of(kind), kind)
