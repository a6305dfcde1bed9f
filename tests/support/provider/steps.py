"""What a script can tell the provider to do, and what the provider remembers of a request."""

import json
import threading
from dataclasses import KW_ONLY, dataclass, field


@dataclass
class Answer:
    _: KW_ONLY
    finish: str = "stop"
    """One of stop, length, filter, refusal and error, put in each format's terms. Any other word is sent as it is."""
    answered_by: str | None = None
    """The model that the response names: by default the one asked for, and none at all if empty."""
    usage: tuple[int, int] = (100, 20)
    cached: int = 0
    cache_written: int = 0
    """The part of the input that was written to the cache. Only Anthropic's format tells."""
    billed: float | None = None
    """Dollars that the response itself reports, as OpenRouter's and xAI's do."""
    sources: list[tuple[str, str]] = field(default_factory=list)
    """The URL and title of each page found by one web search, which comes before the answer."""
    thinking: str = ""
    """Reasoning that comes first, signed with SIGNATURE where the format has signatures."""
    fingerprint: str | None = None
    """What the server calls itself, in the chat format."""
    wait: threading.Event | None = None


SIGNATURE = "c2lnbmVkLXRob3VnaHQ="


@dataclass
class Say(Answer):
    text: str


@dataclass
class Call(Answer):
    name: str
    arguments: dict | str
    namespace: str | None = None
    """The group of tools that it is in. Only the Responses format has them."""

    @property
    def raw_arguments(self):
        return self.arguments if isinstance(self.arguments, str) else json.dumps(self.arguments)


@dataclass
class Fail:
    status: int
    message: str
    headers: dict = field(default_factory=dict)
    body: str | None = None
    """Sent in place of the format's own error, as a proxy in between would."""


@dataclass
class Stall:
    """Sends keep-alives and nothing else until the client hangs up."""


@dataclass
class Cut:
    text: str
    politely: bool = False
    """End the HTTP response properly, so that only the missing last event tells."""
    error: str | None = None
    """Send this as the format's error event before hanging up."""


@dataclass
class Received:
    model: str
    path: str
    headers: dict
    """With names in lower case."""
    body: dict
    hung_up: threading.Event = field(default_factory=threading.Event)
    """Set when the client leaves before the answer is complete."""

    @property
    def text(self):
        return "\n".join(_strings(self.body))

    @property
    def tools(self):
        """The names of the function tools."""
        return [name for tool in self.body.get("tools") or [] if not _searches(tool) for name in _tool_names(tool)]

    @property
    def search(self):
        """The provider's own search tool as it was offered, or None."""
        return next(filter(_searches, self.body.get("tools") or []), None)


def _searches(tool):
    return "web_search" in tool.get("type", "") or "googleSearch" in tool


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def _tool_names(tool):
    declared = tool.get("function_declarations") or tool.get("functionDeclarations") or [tool.get("function", tool)]
    return [each["name"] for each in declared if "name" in each]
