"""A call as it crossed the wire, since litellm's account of it leaves things out."""

import json
import re
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from functools import cached_property
from typing import Any, TypeVar

from macprobe.seats.wire import Json

T = TypeVar("T")

NORMAL_ENDS = {"stop", "end_turn", "stop_sequence", "tool_calls", "tool_call", "tool_use", "function_call"}
NORMAL_ENDS |= {"completed", "complete", "eos", "eos_token"}


@dataclass
class RawResponse:
    """The provider's HTTP response as it arrived. Read its properties only after the call has ended."""

    status: int | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    body: bytearray = field(default_factory=bytearray)
    sent: bytes = b""
    """The body of the request."""
    on_bytes: Callable[[], None] | None = None
    """Told of every arrival, pings included."""
    url_path: str = ""

    @property
    def tools_sent(self) -> list[Json]:
        return [tool for body in _objects(self.sent) for tool in _follow(body, ["tools"])]

    @cached_property
    def events(self) -> list[Json]:
        """The objects of one JSON document, of server-sent events or of JSON lines."""
        lines = (line.removeprefix(b"data:") for line in self.body.splitlines())
        return _objects(self.body) or [event for line in lines for event in _objects(line)]

    @property
    def model(self) -> str | None:
        return self._last("model", "modelVersion", "message.model", "response.model")

    @cached_property
    def finish(self) -> str | None:
        """Why the model stopped, in the provider's own word."""
        status = self._last("response.incomplete_details.reason") or self._last("response.status")
        return self._last(
            "choices.finish_reason",
            "delta.stop_reason",
            "candidates.finishReason",
            "promptFeedback.blockReason",
            "done_reason",
        ) or (None if status in ("in_progress", "queued") else status)

    @property
    def unfinished(self) -> bool:
        """Whether a stream in a format known to mark its end lacks that mark."""
        marked = any(key in event for event in self.events for key in ("choices", "candidates", "message", "response"))
        return marked and self.finish is None

    @property
    def paused(self) -> bool:
        return self.finish == "pause_turn"

    @property
    def out_of_tokens(self) -> bool:
        return (self.finish or "").lower() in ("length", "max_tokens", "max_output_tokens")

    @property
    def ended_badly(self) -> bool:
        return self.finish is not None and self.finish.lower() not in NORMAL_ENDS

    @property
    def refusal(self) -> str:
        return "".join(self._strings("choices.delta.refusal", "item.content.refusal"))

    @property
    def error(self) -> str | None:
        nested = self._last("error.message", "response.error.message", "choices.error.message", "error")
        if nested:
            # A router's own message is generic; the upstream provider's is beside it.
            return " ".join([nested, *self._strings("error.metadata.raw")])
        if self.failed:
            return self._last("message", "detail") or re.sub(r"<[^>]*>", " ", self.body.decode(errors="replace"))
        return next((event.get("message") for event in self.events if event.get("type") == "error"), None)

    @property
    def error_code(self) -> str:
        return " ".join(self._strings("error.code", "error.type"))

    @property
    def accepted(self) -> bool:
        return self.status is not None and not self.failed

    @property
    def failed(self) -> bool:
        return self.status is not None and self.status >= 300

    @property
    def retry_after(self) -> float | None:
        delay = self.headers.get("retry-after") or self._last("error.details.retryDelay") or ""
        if seconds := re.fullmatch(r"(\d+(?:\.\d+)?)s?", delay):
            return float(seconds[1])
        date = parsedate_tz(delay)
        return max(0.0, mktime_tz(date) - time.time()) if date else None

    def find(self, kind: type[T], *paths: str) -> list[T]:
        """The values of one type at dotted paths, in order of arrival. A path runs through lists."""
        routes = [path.split(".") for path in paths]
        values = (v for event in self.events for steps in routes if steps[0] in event for v in _follow(event, steps))
        return [value for value in values if isinstance(value, kind)]

    def _strings(self, *paths: str) -> list[str]:
        return self.find(str, *paths)

    def _last(self, *paths: str) -> str | None:
        return next(reversed(self._strings(*paths)), None)


def _objects(data: bytes | bytearray) -> list[Json]:
    try:
        value = json.loads(data)
    except ValueError:
        return []
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]


def _follow(value: Any, path: list[str]) -> Iterator[Any]:
    if isinstance(value, list):
        for item in value:
            yield from _follow(item, path)
    elif path and isinstance(value, dict):
        yield from _follow(value.get(path[0]), path[1:])
    elif not path and value:
        yield value
