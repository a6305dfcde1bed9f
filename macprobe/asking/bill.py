"""What a call may cost before it is made, and what it did cost."""

import json
import secrets

from macprobe.asking.budget import Hold
from macprobe.records.call import Call
from macprobe.records.seat import Seat
from macprobe.seats.backends import Abilities
from macprobe.seats.wire import MAX_SEARCHES, Request, SeatReply

# Code runs near 3.5 bytes a token and CJK near 3. The budget wants a bound, not a guess.
BYTES_PER_TOKEN = 2.5
TOKENS_PER_PICTURE = 3_000
CACHE_WRITE = 1.25
"""Anthropic charges this much more for input that it caches."""
TOKENS_PER_SEARCH = 6_000


def worst_case(request: Request, abilities: Abilities) -> Hold:
    searches = MAX_SEARCHES * request.search
    input_tokens = _input_tokens(request) + searches * TOKENS_PER_SEARCH
    if abilities.prices is None:
        return Hold(tokens=input_tokens + request.max_tokens, model=request.model)
    return Hold(dollars=_priced(abilities, int(input_tokens * CACHE_WRITE), request.max_tokens, searches))


def broken_off(request: Request, chars: int, seconds: float) -> SeatReply:
    """Stands in for a reply that never ended, so that the budget counts it."""
    output_tokens = min(int(chars / BYTES_PER_TOKEN) + 1, request.max_tokens)
    return SeatReply(
        text="", message={}, input_tokens=_input_tokens(request), output_tokens=output_tokens, seconds=seconds
    )


def billed(reply: SeatReply, seat: Seat, abilities: Abilities, stage: str) -> Call:
    own_prices = seat.input_price is not None or seat.output_price is not None or seat.embedded
    cost = reply.cost
    if abilities.prices and (own_prices or cost is None):
        cost = _priced(abilities, reply.input_tokens, reply.output_tokens, reply.searches)
    return Call(
        id=secrets.token_hex(6),
        stage=stage,
        seat=seat.name,
        asked=seat.model,
        answered=None if seat.embedded else reply.answered_by,
        cost=cost,
        seconds=round(reply.seconds, 2),
        estimated=not reply.message,
        **reply.model_dump(include={"input_tokens", "output_tokens", "cached_tokens", "searches", "effort"}),
    )


def _input_tokens(request: Request) -> int:
    sent = json.dumps([request.messages, request.tools], ensure_ascii=False)
    pictures = sent.count('{"type": "picture"')
    return int(len(sent.encode(errors="replace")) / BYTES_PER_TOKEN) + pictures * TOKENS_PER_PICTURE


def _priced(abilities: Abilities, input_tokens: int, output_tokens: int, searches: int) -> float:
    reading, writing = abilities.prices or (0, 0)
    return reading * input_tokens + writing * output_tokens + abilities.search_price * searches
