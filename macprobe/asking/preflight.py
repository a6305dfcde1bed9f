"""A few tokens to each seat before any is sent the evidence."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from macprobe.asking.prompts import prompt
from macprobe.asking.run import Run
from macprobe.errors import BudgetReached, Remedy, SeatFailed
from macprobe.records.events import Job
from macprobe.records.journal import Failed
from macprobe.records.seat import Seat
from macprobe.seats.agents import agent_problem
from macprobe.seats.wire import Fault, Request

PATIENCE_SECONDS = 6
LEAST_TOKENS = 16


def probe(seat: Seat, seconds: float = PATIENCE_SECONDS) -> Request:
    messages = [{"role": "user", "content": prompt("preflight")}]
    return Request(model=seat.model, messages=messages, max_tokens=LEAST_TOKENS, timeout=seconds)


async def preflight(run: Run, seats: Sequence[Seat]) -> None:
    """Stop while nothing is spent if a model or program is not there. It stops a dive once; then the others go on."""
    state = run.dive.whole.state
    if len(seats) < 2 or run.dive.state.failures or not all(call.is_preparation for call in state.calls):
        return
    checked = {call.seat for call in state.calls}
    unchecked = [seat for seat in seats if not seat.embedded and seat.name not in checked]
    findings = await asyncio.gather(*(_refusal(run, seat) for seat in unchecked))
    refused = {seat.name: found for seat, found in zip(unchecked, findings, strict=True) if found}
    if any(fault.kind == "not_found" for fault in refused.values()):
        for name, fault in refused.items():
            run.dive.record(Failed(seat=name, error=str(fault), status=fault.status))
        causes = "".join(f"\n  {name}: {fault}" for name, fault in refused.items())
        raise SeatFailed(
            f"The preflight stopped the dive before any seat was sent the evidence:{causes}",
            Remedy("mend_seats", state.id),
        )


async def _refusal(run: Run, seat: Seat) -> Fault | None:
    if seat.runs:
        return Fault("not_found", problem) if (problem := agent_problem(seat)) else None
    caller = await run.caller(seat, "preflight", Job(seat.name, lambda _: None))
    with suppress(BudgetReached, SeatFailed):  # the seat's own call will say so
        try:
            await caller.attempt(probe(seat).model_copy(update={"will_search": bool(run.dive.whole.state.search)}))
        except Fault as fault:
            return fault if fault.kind in ("not_found", "auth", "payment") else None
    return None
