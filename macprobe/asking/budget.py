"""Keeping a dive under its budget."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

from macprobe.errors import BudgetReached, Remedy
from macprobe.records.call import Call, known_cost, tokens, unpriced_tokens
from macprobe.records.dive import DiveState


class Hold(NamedTuple):
    """The most that a call can cost: dollars where the price is known, tokens where it is not."""

    dollars: float = 0.0
    tokens: int = 0
    model: str = ""


class BudgetGuard:
    """A call starts only when its worst case fits, so far as that can be known beforehand."""

    def __init__(self) -> None:
        self._holds: list[Hold] = []
        self._released = asyncio.Event()

    @asynccontextmanager
    async def holding(self, hold: Hold, state: DiveState) -> AsyncIterator[list[Call]]:
        """The caller adds what it was billed to the list."""
        while shortfall := _shortfall(hold, self._holds, state):
            # Calls in flight usually cost far less than was held for them.
            if _shortfall(hold, [], state):
                raise shortfall
            await self._released.wait()
        self._holds.append(hold)
        try:
            yield []
        finally:
            self._holds.remove(hold)
            self._released.set()
            self._released = asyncio.Event()  # An event is bound to one loop, and a script may run several.


def dollars_held(hold: Hold, state: DiveState) -> float:
    """A model with no listed price may still report what each call cost. Its dearest rate so far is then held."""
    billed = (call for call in state.calls if hold.tokens and call.asked == hold.model and call.cost)
    rate = max((known_cost([call]) / max(tokens([call]), 1) for call in billed), default=0)
    return hold.dollars or rate * hold.tokens


def _shortfall(hold: Hold, others: list[Hold], state: DiveState) -> BudgetReached | None:
    spent, used = known_cost(state.calls), unpriced_tokens(state.calls)
    dollars = dollars_held(hold, state)
    if dollars and spent + dollars + sum(dollars_held(other, state) for other in others) > state.budget.dollars:
        return BudgetReached(
            f"The next call could cost ${dollars:.2f}, and ${spent:.2f} of the ${state.budget.dollars:g} budget "
            "is spent.",
            Remedy("raise_budget", state.id),
        )
    if hold.tokens and used + hold.tokens + sum(other.tokens for other in others) > state.budget.tokens:
        return BudgetReached(
            f"The next call has no known price and could take {hold.tokens:,} tokens, and {used:,} of "
            f"{state.budget.tokens:,} are used.",
            Remedy("raise_token_budget", state.id),
        )
    return None
