"""Taking a dive as far as it can go with nobody at the keyboard."""

from collections.abc import Sequence
from typing import Literal

from macprobe.asking.estimate import quote
from macprobe.asking.run import Run
from macprobe.errors import SeatFailed
from macprobe.method.freeze import freeze
from macprobe.method.gate.draft import draft
from macprobe.method.plan.writing import write_plan
from macprobe.method.stress.advocate import Advocate
from macprobe.method.tier1 import review as tier1
from macprobe.method.tier2.dispatch import dispatch, planned_calls
from macprobe.modes.audit.overlay import overlay, overlay_calls

Until = Literal["freeze", "tier1", "map", "plan"]


async def advance(run: Run, until: Until, seats: Sequence[str] = ()) -> None:
    """Steps that are done are not done again. Failed seats are tried again, and reported last."""
    await freeze(run)
    if until == "freeze":
        return
    state = run.dive.state
    if not (state.launched or state.draft) or set(seats) - state.panel.keys():
        tier1.launch(run, tier1.to_launch(run, seats))
    # A seat that failed and was then taken out of the settings stays failed.
    gone = state.failures.keys() - run.workspace.settings(run.dive).seats.keys() if state.failures else set()
    if sitting := [seat for seat in state.waiting if seat not in gone]:
        run.backends.warm()
        await announce(run, "Tier 1", sitting)
    await tier1.review(run, sitting)
    if until != "tier1" and state.packets:
        await draft(run)
    if until == "map" and state.draft and (advice := Advocate(run).advice())[0]:
        job = run.job("advice")
        job.start("Reading the map")
        job.finish(f"{advice[1]} Try: macprobe advocate {state.id}")
    if until == "plan" and state.draft:
        if state.brief.is_audit and state.tenets is None:
            await announce(run, "The overlay", overlay_calls(run))
            await overlay(run)
        if any(row.awaits_specialist for row in state.map.rows.values()):
            await announce(run, "Tier 2", planned_calls(run))
            await dispatch(run)
        write_plan(run.workspace, run.dive)
    if state.failures.keys() - gone:
        causes = "".join(f"\n  {seat}: {error}" for seat, error in state.failures.items())
        raise SeatFailed(f"Not every seat filed:{causes}\nTry them again with: macprobe resume {state.id}")


async def announce(run: Run, step: str, calls: list[str]) -> str:
    """Say what a step will cost before it is taken."""
    if not calls:
        return "free"
    job, cost = run.job("estimate"), await quote(run, calls)
    job.start(step)
    job.finish(f"{step}: {cost}")
    return cost
