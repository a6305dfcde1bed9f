"""The processes that reach models, and how each seat gets to its own."""

import asyncio
import logging
from dataclasses import dataclass
from typing import Protocol

from macprobe.records.headers import filled
from macprobe.records.seat import Effort, Seat
from macprobe.seats.agents import Workplace, ask_agent
from macprobe.seats.effort import effort_for
from macprobe.seats.embedded import CONTEXT_TOKENS, EmbeddedServers
from macprobe.seats.encoder import Encoder
from macprobe.seats.gateway import Gateway
from macprobe.seats.keys import header_variables, key_for
from macprobe.seats.provider_variables import provider_variables
from macprobe.seats.wire import Fault, ModelFacts, Request, Route, SeatReply
from macprobe.timing import timed

RETRY_SECONDS = (1.0, 3.0, 6.0)
USUAL_CONTEXT = 128_000
GGUF_CONTEXT = 16_384
OLLAMA_CONTEXT = 32_768
USUAL_REPLY = 16_000
REASONED_REPLY = 32_000
"""Thinking counts as output."""
USUAL_SEARCH_PRICE = 0.01
_log = logging.getLogger(__name__)


class Listener(Protocol):
    def said(self, text: str) -> None: ...
    def note(self, note: str) -> None: ...
    def progress(self, label: str, done: int, total: int) -> None: ...


@dataclass(frozen=True)
class Abilities:
    """What a seat's model can do and what it charges per token, from the settings or else litellm's price list."""

    context: int
    max_tokens: int
    tools: bool
    prices: tuple[float, float] | None
    vision: bool = False
    search_price: float = 0
    retires: str | None = None
    effort: Effort | None = None
    most_tokens: int = 0
    """For a second try, when thinking used up `max_tokens`."""


class Backends:
    def __init__(self, gateway: Gateway | None = None, retry_seconds: tuple[float, ...] = RETRY_SECONDS) -> None:
        self.retry_seconds = retry_seconds
        """The pause before each new try of a call whose fault may pass."""
        self.gateway = gateway or Gateway()
        self.encoder = Encoder()
        self._known: dict[str, ModelFacts] = {}
        self._embedded = EmbeddedServers()

    def warm(self) -> None:
        """Load what a dive will need, while the operator types or the evidence is frozen."""
        self.gateway.warm()

    async def abilities(self, seat: Seat) -> Abilities:
        facts = await self._facts(seat)
        context = _settled_context(seat) or facts.context_tokens or USUAL_CONTEXT
        input_price = facts.input_price if seat.input_price is None else seat.input_price / 1e6
        output_price = facts.output_price if seat.output_price is None else seat.output_price / 1e6
        effort = None if seat.runs or seat.embedded else effort_for(seat, facts)
        usual = REASONED_REPLY if facts.reasons else USUAL_REPLY
        return Abilities(
            context=context,
            max_tokens=seat.max_tokens or min(facts.max_output_tokens or usual, usual, context // 4),
            most_tokens=seat.max_tokens or min(facts.max_output_tokens or 2 * usual, 2 * usual, context // 2),
            effort=effort,
            tools=not seat.runs and (facts.tools is not False if seat.tools is None else seat.tools),
            prices=None if input_price is None or output_price is None else (input_price, output_price),
            vision=not seat.runs and (bool(facts.vision) if seat.vision is None else seat.vision),
            search_price=facts.search_price or USUAL_SEARCH_PRICE * facts.search,
            retires=facts.retires,
        )

    async def complete(self, seat: Seat, request: Request, workplace: Workplace, listener: Listener) -> SeatReply:
        with timed(_log, f"seat {seat.name}, {seat.label} at {seat.destination}") as outcome:
            try:
                reply = await self._complete(seat, request, workplace, listener)
            except Fault as fault:
                outcome += [fault.kind, *[f"HTTP {fault.status}"] * bool(fault.status)]
                raise
            outcome += [
                f"{reply.input_tokens} tokens in, {reply.output_tokens} out",
                *["unusable"] * bool(reply.defect),
            ]
            return reply

    async def _complete(self, seat: Seat, request: Request, workplace: Workplace, listener: Listener) -> SeatReply:
        key = await asyncio.to_thread(key_for, seat) if seat.api_key_command else key_for(seat)
        if seat.runs:
            prompt = "\n\n".join(message["content"] for message in request.messages)
            return await ask_agent(seat, prompt, workplace, key, listener.said, search=request.search)
        route = _route(seat, key)
        if seat.embedded:
            context = (await self.abilities(seat)).context
            endpoint = await self._embedded.endpoint(seat.model, listener.progress, context=context)
            route = Route(api_base=endpoint.api_base, api_key=endpoint.api_key)
            request = request.model_copy(update={"model": f"openai/{seat.model.rpartition('/')[2]}"})
        return await self.gateway.complete(request, route, listener.said)

    def close(self) -> None:
        self._embedded.close()
        self.encoder.close()
        self.gateway.close()

    async def _facts(self, seat: Seat) -> ModelFacts:
        if seat.embedded:
            context = CONTEXT_TOKENS if seat.trial else GGUF_CONTEXT
            return ModelFacts(context_tokens=context, input_price=0, output_price=0, tools=False)
        if not (seat.runs or seat.model in self._known):
            self._known[seat.model] = await self.gateway.facts(seat.model)
        return ModelFacts() if seat.runs else self._known[seat.model]


def _route(seat: Seat, key: str | None) -> Route:
    variables = header_variables(seat)
    headers = filled(seat.headers, variables)
    return Route(
        api_base=seat.api_base,
        api_key=key,
        variables=provider_variables(seat, has_key=bool(key)),
        context=_settled_context(seat),
        headers=headers,
        secrets=[*headers.values(), *variables.values()],
    )


def _settled_context(seat: Seat) -> int | None:
    return seat.context or (OLLAMA_CONTEXT if seat.ollama else None)
