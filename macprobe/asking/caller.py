"""One seat's calls for one job: paid from the budget, retried where that can help, and never made twice."""

import asyncio
import base64
import hashlib
import json
import logging
import secrets
import time
from dataclasses import dataclass, field
from pathlib import Path

from macprobe.asking.bill import billed, broken_off, worst_case
from macprobe.asking.budget import BudgetGuard
from macprobe.records.base import Record, digest
from macprobe.records.call import Call
from macprobe.records.journal import Called
from macprobe.records.seat import Seat
from macprobe.seats.agents import Workplace
from macprobe.seats.backends import Abilities, Backends, Listener
from macprobe.seats.wire import USUAL_STALL_SECONDS, Fault, Json, Request, SeatReply
from macprobe.store.dive import DiveFolder
from macprobe.store.files import write_whole

MAX_WAIT_SECONDS = 90
SILENT_SHARE = 0.3
"""Of a seat's timeout. A slow model is silent while it reads the prompt or reasons."""
_log = logging.getLogger(__name__)


class Turn(Record):
    """A call's transcript, in the dive's raw folder."""

    call: Call
    request: Request
    reply: SeatReply


@dataclass
class SeatCaller:
    seat: Seat
    abilities: Abilities
    stage: str
    dive: DiveFolder
    backends: Backends
    budget_guard: BudgetGuard
    listener: Listener
    workplace: Workplace
    search: bool = False
    round: int = 0
    turns: list[Turn] = field(default_factory=list)
    _pictures: dict[str, bytes] = field(default_factory=dict)

    def attach(self, png: bytes) -> Json:
        """A message part for a picture. Transcripts hold its hash, and only the request its bytes."""
        name = hashlib.sha256(png).hexdigest()
        self._pictures[name] = png
        return {"type": "picture", "sha256": name}

    async def ask(
        self, messages: list[Json], tools: list[Json] | None = None, schema: Json | None = None, max_tokens: int = 0
    ) -> SeatReply:
        request = Request(
            model=self.seat.model,
            messages=list(messages),
            tools=tools or [],
            response_schema=schema,
            temperature=0 if schema else None,
            search=self.search,
            max_tokens=max_tokens or self.abilities.max_tokens,
            effort=self.abilities.effort,
            timeout=self.seat.timeout,
            stall=max(USUAL_STALL_SECONDS, self.seat.timeout * SILENT_SHARE),
        )
        reply = await self._with_retries(request)
        if reply.thought_too_long and not max_tokens and self.abilities.most_tokens > request.max_tokens:
            return await self._with_more_tokens(request, reply)
        return reply

    async def _with_more_tokens(self, request: Request, cut: SeatReply) -> SeatReply:
        most = self.abilities.most_tokens
        self.listener.note(f"thinking used up {request.max_tokens:,} tokens; asking again with {most:,}")
        try:
            return await self._with_retries(request.model_copy(update={"max_tokens": most, "enlarged": True}))
        except Fault as fault:
            if fault.kind in ("rejected", "context"):  # There is no more to be had, so the cut is the news.
                return cut
            raise

    async def _with_retries(self, request: Request) -> SeatReply:
        for pause in self.backends.retry_seconds:
            try:
                return await self.attempt(request)
            except Fault as fault:
                wait = pause if fault.retry_after is None else fault.retry_after
                if not fault.passing or fault.kind == "timeout" or wait > MAX_WAIT_SECONDS:
                    raise
                self.listener.note(f"trying again in {wait:.0f} s: {fault}")
                _log.info("seat %s, %s: trying again in %.0f s", self.seat.name, self.stage, wait)
                await asyncio.sleep(wait)
        return await self.attempt(request)

    async def attempt(self, request: Request) -> SeatReply:
        """The recorded reply, or else one try."""
        if (path := self._transcript(request)).exists():
            _log.info("seat %s, %s: replayed from the transcript", self.seat.name, self.stage)
            turn = Turn.model_validate(json.loads(path.read_bytes()))
            self.listener.said(turn.reply.text + "".join(call.arguments for call in turn.reply.tool_calls))
            return self._journalled(turn)
        return await self._paid(request)

    async def _paid(self, request: Request) -> SeatReply:
        async with self.budget_guard.holding(worst_case(request, self.abilities), self.dive.state) as bill:
            started, tally = time.monotonic(), _Tally(self.listener)
            whole = request.model_copy(update={"messages": list(map(self._spelled_out, request.messages))})
            try:
                reply = await self.backends.complete(self.seat, whole, self.workplace, tally)
            except (Fault, asyncio.CancelledError) as error:
                if not isinstance(error, Fault) or tally.chars or error.accepted:  # the provider bills what it began
                    bill.append(self._call(broken_off(request, tally.chars, time.monotonic() - started)))
                if bill and isinstance(error, Fault):
                    self.dive.record(Called(call=bill[0]))
                raise
            turn = Turn(call=self._call(reply), request=request, reply=reply)
            bill.append(turn.call)
            write_whole(self._transcript(request), json.dumps(turn.model_dump(mode="json"), indent=1))
            return self._journalled(turn)

    def set_aside(self, turns: int) -> Path:
        """Keep the last replies for reading but not for replay, so that a retry asks again. Returns the very last."""
        for path in dict.fromkeys(self._transcript(turn.request) for turn in self.turns[-turns:]):
            kept = path.replace(path.with_name(f"{path.stem}-unusable-{secrets.token_hex(3)}.json"))
        return kept

    def _transcript(self, request: Request) -> Path:
        asked = request.model_dump(include={"model", "messages", "tools", "response_schema", "search"})
        if request.enlarged:
            asked["enlarged"] = True
        return self.dive.raw / "calls" / f"{self.stage}-{digest([self.seat.name, self.seat.runs, asked])[:20]}.json"

    def _spelled_out(self, message: Json) -> Json:
        def part(written: Json) -> Json:
            if written["type"] != "picture":
                return written
            encoded = base64.b64encode(self._pictures[written["sha256"]]).decode()
            return {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{encoded}"}}

        content = message.get("content")
        return message | {"content": list(map(part, content))} if isinstance(content, list) else message

    def _call(self, reply: SeatReply) -> Call:
        return billed(reply, self.seat, self.abilities, self.stage).model_copy(update={"round": self.round})

    def _journalled(self, turn: Turn) -> SeatReply:
        self.turns.append(turn)
        # A kill may have come between the transcript and its journal entry.
        with self.dive.locked():
            if all(call.id != turn.call.id for call in self.dive.state.calls):
                self.dive.record(Called(call=turn.call))
        return turn.reply


class _Tally:
    """Passes everything on, and counts what was said."""

    def __init__(self, listener: Listener) -> None:
        self._listener, self.chars = listener, 0

    def said(self, text: str) -> None:
        self.chars += len(text)
        self._listener.said(text)

    def note(self, note: str) -> None:
        self._listener.note(note)

    def progress(self, label: str, done: int, total: int) -> None:
        self._listener.progress(label, done, total)
