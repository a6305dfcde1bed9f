"""Reading a round for convergence."""

from macprobe.asking.conversation import ask_plainly, asking_for
from macprobe.asking.run import Run, reporting
from macprobe.method.gate.draft import look_alikes
from macprobe.records import headline
from macprobe.records.dive import DiveState
from macprobe.records.events import Job
from macprobe.records.hardening import Closed
from macprobe.records.map.row import Row
from macprobe.records.map.wording import choice_of, tally
from macprobe.records.packet import Words, Written
from macprobe.records.text import clip


class Convergence(Written):
    converged: bool
    reasoning: Words


async def close(run: Run) -> Closed:
    """`run` is on the round."""
    state, whole, job = run.dive.state, run.dive.whole.state, run.job("judge")
    assert whole.hardening
    judge, ready = whole.hardening.charter.judge, len(tally(state)["o1"])
    rows = sorted(
        (row for row in state.map.rows.values() if row.kind == "claim" and row.positions), key=lambda row: row.text
    )
    with reporting(job, f"Judging round {state.round}"):
        new = await _new_among(run, job, rows)
        verdict = Convergence(
            converged=ready == len(state.packets), reasoning="With no judge, all reviewers must say so."
        )
        if judge:
            findings = [(_weight(row), row.id in new, clip(row.text, 400)) for row in rows]
            views = sorted(
                (choice_of(state, seat), clip(each.packet.summary, 600)) for seat, each in state.packets.items()
            )
            values = {"findings": findings, "views": views, "earlier": whole.hardening.closed, "new": len(new)}
            question = asking_for(Convergence, "judge", "submit_convergence", number=state.round, **values)
            verdict = await ask_plainly(question, await run.caller(run.seat(judge.name), "judge", job))
    outcome = "converged" if verdict.converged else "not converged"
    job.finish(f"{outcome}; {len(new)} of {len(rows)} distinct findings are new")
    return Closed(
        round=state.round,
        filed=len(state.packets),
        findings=len(rows),
        new=len(new),
        ready=ready,
        caveats=tuple(_caveats(state, whole)),
        **verdict.model_dump(),
    )


def _weight(row: Row) -> str:
    if row.ruling:
        return "ruled on by the editor"
    return f"{row.severity}, disputed" if row.contested else row.severity


async def _new_among(run: Run, job: Job, rows: list[Row]) -> set[str]:
    """The rows with no look-alike in any earlier round."""
    states = [each.state for each in run.dive.whole.rounds()[: run.dive.state.round]]
    claims = [
        claim.model_copy(update={"id": f"{state.round}/{claim.id}", "seat": f"{state.round}/{claim.seat}"})
        for state in states
        for claim in state.statements.values()
        if claim.kind == "claim"
    ]
    now = f"{run.dive.state.round}/"
    current = {now + key for key in run.dive.state.statements}
    groups = (await look_alikes(run, job, claims, [])).groups if len(states) > 1 else []
    repeated = {claim.id for group in groups if any(each.id not in current for each in group) for claim in group}
    return {row.id for row in rows if not any(now + position.statement in repeated for position in row.positions)}


def _caveats(state: DiveState, whole: DiveState) -> list[str]:
    unsearched = [seat for seat, sealed in state.packets.items() if whole.search and not sealed.reading.could_search]
    return headline.caveats(state) + [f"could not search: {', '.join(sorted(unsearched))}"] * bool(unsearched)
