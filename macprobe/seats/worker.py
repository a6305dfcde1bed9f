"""The process that calls models, and the only module that imports litellm.

It reads orders as JSON lines and answers each under its ticket. The gateway starts it and sets its environment.
"""

import asyncio
import contextlib
import gc
import json
import os
import sys
import threading
import time
from collections.abc import AsyncIterator, Callable
from contextvars import ContextVar
from functools import cache, partial
from typing import Any, BinaryIO, cast

from macprobe.seats import search, shortcuts
from macprobe.seats.arguments import addressed, arguments
from macprobe.seats.facts import ModelMap, facts_of, has_dated_prices, introduce
from macprobe.seats.faults import defect, diagnose, fault
from macprobe.seats.rehearsal import rehearse
from macprobe.seats.replay import replayable
from macprobe.seats.response import RawResponse
from macprobe.seats.scrubber import Scrubber
from macprobe.seats.turn import Exchange, whole_turn
from macprobe.seats.wire import Json, ModelFacts, Request, Route, SeatReply, ToolCall

SHORTEST_KEY = 4
_GLANCE_SECONDS = 0.05
_raw_response: ContextVar[RawResponse] = ContextVar("raw")


@cache
def _litellm() -> Any:
    """Imported late, so that the worker notices its parent's death during the seconds that this takes."""
    gc.disable()  # Loading makes many objects and little garbage.
    shortcuts.before_loading()
    import httpx
    import litellm

    shortcuts.after_loading()
    gc.freeze()
    gc.enable()
    litellm.suppress_debug_info = True
    litellm.disable_hf_tokenizer_download = True
    _keep_responses(httpx.Response)
    return litellm


def _keep_responses(response_class: Any) -> None:
    """Keep a copy of each call: litellm has no hook for the bytes of a stream."""
    read = response_class.aiter_bytes

    async def read_and_keep(response: Any, *args: Any, **kwargs: Any) -> AsyncIterator[bytes]:
        raw = _raw_response.get(RawResponse())
        raw.status, raw.headers, raw.body = response.status_code, response.headers, bytearray()
        raw.sent, raw.url_path = await response.request.aread(), response.request.url.path
        async for data in read(response, *args, **kwargs):
            raw.body += data
            if raw.on_bytes:
                raw.on_bytes()
            yield data

    response_class.aiter_bytes = read_and_keep


def facts(model: str) -> ModelFacts:
    return facts_of(model, _litellm().model_cost)


async def _early_map() -> ModelMap:
    """litellm has its map long before it has loaded, and with the facts the engine can write its requests meanwhile."""
    while not (known := vars(sys.modules.get("litellm", sys)).get("model_cost")):
        await asyncio.sleep(_GLANCE_SECONDS)
    return cast(ModelMap, known)


async def complete(request: Request, route: Route, on_text: Callable[[str], None]) -> SeatReply:
    os.environ.update(route.variables)
    return await whole_turn(request, partial(_exchange, route=route, on_text=on_text))


async def _exchange(request: Request, route: Route, on_text: Callable[[str], None]) -> Exchange:
    _raw_response.set(raw := RawResponse())
    started, scrubber = time.monotonic(), Scrubber(route.api_key, os.environ, SHORTEST_KEY, route.secrets)
    chunks: list[Any] = []
    try:
        await _receive_in_time(request, route, chunks, on_text)
    except Exception as error:
        # litellm raises on a bad ending for some providers only. Each may have been billed, so each is a reply.
        if not (chunks and raw.ended_badly):
            return Exchange(raw, diagnose(error, raw, scrubber))
    if raw.unfinished or not chunks:
        return Exchange(raw, fault("cut", ""))
    return Exchange(raw, _reply(request, chunks, raw, scrubber, time.monotonic() - started))


async def _receive_in_time(request: Request, route: Route, chunks: list[Any], on_text: Callable[[str], None]) -> None:
    introduce(addressed(request, route), _litellm().model_cost)
    try:
        async with (
            asyncio.timeout(request.timeout) as whole,
            _unless_silent(request.stall) as heard,
            await _litellm().acompletion(**arguments(request, route)) as stream,
        ):
            async for chunk in stream:
                heard()
                if chunk.system_fingerprint == "fp_ollama" and not route.context:
                    raise fault("truncates", "")
                chunks.append(chunk)
                if text := _words(chunk):
                    on_text(text)
    except TimeoutError:
        late = f"no whole reply in {request.timeout:g} s" if whole.expired() else f"silent for {request.stall:g} s"
        raise fault("timeout", late) from None


@contextlib.asynccontextmanager
async def _unless_silent(seconds: float) -> AsyncIterator[Callable[[], None]]:
    """A timeout that any byte puts off, since litellm passes no ping on."""
    raw = _raw_response.get()
    async with asyncio.timeout(seconds) as silence:

        def heard() -> None:
            if not silence.expired():
                silence.reschedule(asyncio.get_running_loop().time() + seconds)

        raw.on_bytes = heard
        try:
            yield heard
        finally:
            raw.on_bytes = None


def _words(chunk: Any) -> str:
    parts = []
    for choice in chunk.choices:
        parts += [getattr(choice.delta, "reasoning_content", None), choice.delta.content]
        parts += [call.function.arguments for call in choice.delta.tool_calls or []]
    return "".join(filter(None, parts))


def _reply(request: Request, chunks: list[Any], raw: RawResponse, scrubber: Scrubber, seconds: float) -> SeatReply:
    response = _litellm().stream_chunk_builder(chunks, messages=request.messages)
    choice = response.choices[0]
    text = choice.message.content or ""
    calls = tuple(_tool_call(call) for call in choice.message.tool_calls or [])
    usage = getattr(chunks[-1], "usage", None) or response.usage
    thought = getattr(usage.completion_tokens_details, "reasoning_tokens", None)
    reasoned = bool(request.effort or thought or getattr(choice.message, "reasoning_content", None))
    return SeatReply(
        text=text,
        tool_calls=calls,
        message=replayable({"content": None, **choice.message.model_dump(mode="json", exclude_none=True)}, raw),
        answered_by=raw.model,
        seconds=seconds,
        could_search=search.was_offered(raw),
        searches=search.count(raw),
        sources=search.sources(raw),
        defect=defect(raw, choice.finish_reason, not (text.strip() or calls), scrubber),
        effort=request.effort,
        thought_too_long=reasoned and raw.out_of_tokens,
        **_spending(request.model, usage),
    )


def _tool_call(call: Any) -> ToolCall:
    return ToolCall(id=call.id, name=call.function.name or "", arguments=call.function.arguments)


def _spending(model: str, usage: Any) -> Json:
    return {
        "input_tokens": usage.prompt_tokens,
        "cached_tokens": getattr(usage.prompt_tokens_details, "cached_tokens", None) or 0,
        "output_tokens": usage.completion_tokens,
        "cost": getattr(usage, "cost", None) or (0.0 if facts(model).input_price == 0 else None),
    }


class _Desk:
    """Runs each order as a task of its own."""

    def __init__(self, pipe: BinaryIO) -> None:
        self._pipe = pipe
        self._tasks: dict[int, asyncio.Task[None]] = {}
        self._loaded = asyncio.Event()

    async def load(self) -> None:
        try:
            await asyncio.to_thread(_litellm)
            if not self._tasks:  # A call that is waiting would only wait longer.
                await rehearse(_litellm())
        except Exception as error:
            self.send(crash=f"litellm did not load: {error!r}")
            os._exit(1)
        self._loaded.set()

    def take(self, order: Json) -> None:
        ticket = order["ticket"]
        if "cancel" not in order:
            self._tasks[ticket] = asyncio.create_task(self._serve(order, partial(self.send, ticket=ticket)))
        elif task := self._tasks.pop(ticket, None):  # The gateway ends every ticket so, finished or not.
            task.cancel()

    def send(self, **message: Any) -> None:
        self._pipe.write(json.dumps(message).encode() + b"\n")
        self._pipe.flush()

    async def _serve(self, order: Json, send: Callable[..., None]) -> None:
        try:
            send(result=(await self._fulfil(order, lambda text: send(text=text))).model_dump())
        except Exception as error:
            failure = diagnose(error, RawResponse(), Scrubber(None, os.environ, SHORTEST_KEY))
            send(fault=failure.as_json())

    async def _fulfil(self, order: Json, on_text: Callable[[str], None]) -> SeatReply | ModelFacts:
        if "facts" in order:
            return await self._facts(order["facts"])
        await self._loaded.wait()
        return await complete(Request(**order["request"]), Route(**order["route"]), on_text)

    async def _facts(self, model: str) -> ModelFacts:
        if not has_dated_prices(model, known := await _early_map()):
            return facts_of(model, known)
        await self._loaded.wait()
        await rehearse(_litellm())
        return facts(model)


def _claim_stdout() -> BinaryIO:
    """Keep the pipe for answers, and send whatever a library prints the way of stderr."""
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    pipe.write(b"\n")  # Ends any line that a start-up hook left open.
    return pipe


def _listen(loop: asyncio.AbstractEventLoop, desk: _Desk) -> None:
    """The pipe ends when the parent does, however it dies."""
    with contextlib.suppress(ValueError):
        for line in sys.stdin.buffer:
            loop.call_soon_threadsafe(desk.take, json.loads(line))
    os._exit(0)


async def main() -> None:
    desk = _Desk(_claim_stdout())
    threading.Thread(target=_listen, args=(asyncio.get_running_loop(), desk), daemon=True).start()
    await desk.load()
    await asyncio.Future()  # The listener ends the process.


if __name__ == "__main__":
    asyncio.run(main())
