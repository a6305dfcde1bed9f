"""Keeping all of a workspace's agents, together, under one cap."""

import asyncio
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager

from macprobe.asking.budget import BudgetGuard, Hold, dollars_held
from macprobe.errors import BudgetReached, Remedy
from macprobe.records.call import Call, known_cost, unpriced_tokens
from macprobe.records.dive import DiveState
from macprobe.store.agent_workspace import AgentWorkspace
from macprobe.store.ledger import Charge, Ledger
from macprobe.store.workspace import Workspace

_POLL_SECONDS = 0.1


def guard_for(workspace: Workspace) -> BudgetGuard:
    return CappedGuard(workspace) if isinstance(workspace, AgentWorkspace) else BudgetGuard()


class CappedGuard(BudgetGuard):
    """A call must fit its dive's budget, and then the cap."""

    def __init__(self, workspace: AgentWorkspace) -> None:
        super().__init__()
        self._workspace, self._ledger = workspace, Ledger(workspace.own_state)

    @asynccontextmanager
    async def holding(self, hold: Hold, state: DiveState) -> AsyncIterator[list[Call]]:
        async with super().holding(hold, state) as billed:
            worst = hold._replace(dollars=dollars_held(hold, state))
            while not (key := self._try_to_hold(worst)):
                await asyncio.sleep(_POLL_SECONDS)  # what it waits for may be in another process
            try:
                yield billed
            finally:
                self._ledger.settle(key, known_cost(billed), unpriced_tokens(billed))

    def _try_to_hold(self, hold: Hold) -> str | None:
        """None where it may fit once the calls in flight have cost less than was held for them."""
        with self._ledger.opened() as charges:
            if not self._shortfall(hold, charges.values()):
                return self._ledger.hold(charges, hold.dollars, hold.tokens)
            final = [each for key, each in charges.items() if not self._ledger.is_in_flight(key, each)]
            if cause := self._shortfall(hold, final):
                raise BudgetReached(cause, Remedy("raise_mcp_budget", file=str(self._workspace.file_to_trust)))
            return None

    def _shortfall(self, hold: Hold, charges: Collection[Charge]) -> str | None:
        settings = self._workspace.approved()
        spent, used = sum(each.dollars for each in charges), sum(each.tokens for each in charges)
        # A model with no listed price may report its cost only afterwards.
        if (hold.dollars or hold.tokens) and spent + hold.dollars > settings.mcp_budget:
            cost = f"could cost ${hold.dollars:.2f}" if hold.dollars else "has no known price"
            return (
                f"The next call {cost}, and agents have spent ${spent:.2f} here in 24 hours. "
                f"mcp_budget is ${settings.mcp_budget:g}."
            )
        if hold.tokens and used + hold.tokens > settings.mcp_token_budget:
            return (
                f"The next call has no known price and could take {hold.tokens:,} tokens, and agents have used "
                f"{used:,} here in 24 hours. mcp_token_budget is {settings.mcp_token_budget:,}."
            )
        return None
