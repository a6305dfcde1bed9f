"""The loopback provider, taught to take its time, to trickle, and to answer clients that do not stream."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tests.support.provider import Call, Provider, Received, Say
from tests.support.provider.formats import Chat
from tests.support.provider.server import _Handler

CHUNK_CHARS = 4
CHUNK_SECONDS = 0.004

Step = Callable[[Received], Call]


@dataclass
class Trickle(Call):
    """A call that arrives about a token at a time."""


class Models(Provider):
    def __init__(self) -> None:
        super().__init__()
        self.trickled: list[tuple[float, float]] = []
        """When each trickle began and ended."""
        self.cpu = 0.0
        """The seconds that answering has taken."""
        self._server.RequestHandlerClass = _Answering


def after(seconds: float, step: Step) -> Step:
    def delayed(request: Received) -> Call:
        time.sleep(seconds)
        return step(request)

    return delayed


class _Answering(_Handler):
    def handle_one_request(self) -> None:
        before = time.thread_time()
        super().handle_one_request()
        self.server.provider.cpu += time.thread_time() - before

    def answer(self, step: Call | Say) -> None:
        if isinstance(step, Trickle):
            self._trickle(step)
        elif self.received.body.get("stream"):
            super().answer(step)
        else:
            self._whole(step)

    def _trickle(self, step: Trickle) -> None:
        stream, text, started = Chat(step, self.received.model), step.raw_arguments, time.time()
        stream.pieces = [text[start : start + CHUNK_CHARS] for start in range(0, len(text), CHUNK_CHARS)]
        self.stream(stream, [])
        for event in (*stream.content(), *stream.ending()):
            self.send(stream.frame(event))
            time.sleep(CHUNK_SECONDS)
        self.server.provider.trickled.append((started, time.time()))
        self.send(stream.terminator, last=True)

    def _whole(self, step: Say) -> None:
        choice = {"index": 0, "message": {"role": "assistant", "content": step.text}, "finish_reason": "stop"}
        usage = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}
        body: dict[str, Any] = Chat(step, self.received.model).chunk(choices=[choice], usage=usage)
        self.begin(200, {"content-type": "application/json"})
        self.send(json.dumps(body | {"object": "chat.completion"}), last=True)
