"""One turn of a model, which takes several exchanges when a part of the request is refused or its provider pauses."""

import re
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from macprobe.seats import search
from macprobe.seats.replay import with_blocks
from macprobe.seats.response import RawResponse
from macprobe.seats.wire import MAX_SEARCHES, Fault, Json, Request, SeatReply

_MOST_PAUSES = 3
_NAMES_EFFORT = r"effort|thinking.?(level|budget|config|type)|budget_tokens|(not support|adaptive) thinking"
_COUNTED = ("input_tokens", "cached_tokens", "output_tokens", "searches", "seconds")


class Exchange(NamedTuple):
    raw: RawResponse
    outcome: SeatReply | Fault


Ask = Callable[[Request], Awaitable[Exchange]]


async def whole_turn(request: Request, ask: Ask) -> SeatReply:
    raw, outcome = await ask(request)
    if not isinstance(outcome, Fault):
        return await _resumed(request, outcome, ask) if raw.paused else outcome
    if raw.failed and (change := _plainer(request, outcome, raw)):
        return await whole_turn(request.model_copy(update=change), ask)
    outcome.accepted = raw.accepted
    raise outcome


def _plainer(request: Request, fault: Fault, raw: RawResponse) -> Json | None:
    """What to leave out of a refused request. Each part goes once, so the tries end."""
    # The whole body, because some servers name the field outside their message.
    refusal = "" if fault.passing else raw.body.decode(errors="replace").lower()
    if "stream_options" not in request.without and re.search("stream_options|include_usage", refusal):
        return {"without": (*request.without, "stream_options")}
    if request.effort and re.search(_NAMES_EFFORT, refusal):
        return {"effort": None}
    if "responses" not in request.without and _may_lack_responses(request, raw):
        # With an effort and tools, litellm would take the same route by itself.
        return {"without": (*request.without, "responses"), "effort": None}
    return {"search": False} if request.search and _may_be_the_search(fault, raw) else None


def _may_lack_responses(request: Request, raw: RawResponse) -> bool:
    """A gateway may serve chat alone. An error that names the model is about the model."""
    chosen_here = raw.url_path.endswith("/responses") and "/responses/" not in request.model
    return chosen_here and raw.status in (404, 405, 501) and "model" not in (raw.error or "").lower()


def _may_be_the_search(fault: Fault, raw: RawResponse) -> bool:
    """Providers word this refusal in many ways, and a refused request costs nothing, so any rejection counts."""
    names_it = re.search(r"web.?search|search.grounding|google.?search", raw.error or "", re.IGNORECASE)
    refused = fault.kind in ("rejected", "no_tools") or bool(names_it and not fault.passing)
    return refused and search.was_offered(raw)


async def _resumed(request: Request, reply: SeatReply, ask: Ask) -> SeatReply:
    """Anthropic pauses a long turn, and goes on when it is sent the turn so far."""
    for _ in range(_MOST_PAUSES):
        if reply.searches > MAX_SEARCHES or reply.output_tokens >= request.max_tokens:
            break
        raw, outcome = await ask(_rest_of(request, reply))
        if isinstance(outcome, Fault):  # What came before has been billed, so it stays a reply.
            return reply.model_copy(update={"defect": str(outcome)})
        reply = _joined(reply, outcome)
        if not raw.paused:
            break
    return reply


def _rest_of(request: Request, so_far: SeatReply) -> Request:
    left = {"max_tokens": request.max_tokens - so_far.output_tokens, "timeout": request.timeout - so_far.seconds}
    return request.model_copy(update={"messages": [*request.messages, so_far.message], **left})


def _joined(first: SeatReply, rest: SeatReply) -> SeatReply:
    joined = {
        "text": first.text + rest.text,
        "message": with_blocks(rest.message, _content(first.message) + _content(rest.message)),
        "sources": search.distinct([*first.sources, *rest.sources]),
        "cost": None if first.cost is None or rest.cost is None else first.cost + rest.cost,
    }
    return rest.model_copy(update=joined | {name: getattr(first, name) + getattr(rest, name) for name in _COUNTED})


def _content(message: Json) -> list[Json]:
    if isinstance(content := message["content"], list):
        return content
    return [*message.get("thinking_blocks", []), *([{"type": "text", "text": content}] if content else [])]
