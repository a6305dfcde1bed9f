"""A call that is answered inside the worker. It sends nothing, and loads what the first real one would."""

import json
from contextlib import suppress
from typing import Any

from macprobe.seats.arguments import NO_KEY, arguments
from macprobe.seats.wire import Request, Route

_NOWHERE = Route(api_base="http://rehearsal.invalid", api_key=NO_KEY)
_CALL = {"index": 0, "id": "call", "type": "function", "function": {"name": "answer", "arguments": "{}"}}
_USAGE = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
"""Without it, litellm would load a tokenizer to count them."""
_CHUNKS = (
    {"choices": [{"index": 0, "delta": {"role": "assistant", "content": ".", "tool_calls": [_CALL]}}]},
    {"choices": [{"index": 0, "delta": {}, "finish_reason": "tool_calls"}]},
    {"choices": [], "usage": _USAGE},
)


async def rehearse(litellm: Any) -> None:
    import httpx
    from openai import AsyncOpenAI

    head = {"id": "rehearsal", "object": "chat.completion.chunk", "created": 0, "model": "rehearsal"}
    events = "".join(f"data: {json.dumps(head | chunk)}\n\n" for chunk in _CHUNKS) + "data: [DONE]\n\n"
    offline: Any = httpx.AsyncClient(transport=httpx.MockTransport(lambda _: httpx.Response(200, text=events)))
    request = Request(model="openai/rehearsal", messages=[{"role": "user", "content": "."}], max_tokens=1)
    async with AsyncOpenAI(base_url=_NOWHERE.api_base, api_key=NO_KEY, http_client=offline) as client:
        stream = await litellm.acompletion(**arguments(request, _NOWHERE), client=client)
        litellm.stream_chunk_builder([chunk async for chunk in stream])
    with suppress(Exception):  # A real call meets the same certificates, and can say what is wrong with them.
        litellm.llms.custom_httpx.http_handler.get_ssl_configuration()
