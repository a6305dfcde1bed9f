"""The first draft of the map, late packets, and drafting again after a clerk that failed."""

from collections.abc import Iterator, Sequence
from itertools import count

from macprobe.asking.run import Run, all_of
from macprobe.method.checks.checking import run_checks
from macprobe.method.gate.placing import place
from macprobe.records.brief import Brief
from macprobe.records.dive import DiveState
from macprobe.records.journal import Drafted, Joined, Redrafted
from macprobe.records.map.arrivals import Arrival, land
from macprobe.records.map.redraft import lifted, loose_statements, with_old_ids
from macprobe.records.map.row import DECISION, Row, Rows
from macprobe.records.sealed import Statement


async def draft(run: Run) -> None:
    """The claims' checks run beside the clerk, which needs nothing of them."""
    await all_of([_draft(run), run_checks(run)])


async def _draft(run: Run) -> None:
    """Make the first draft, or make up for a clerk that failed, and join the packets that came since."""
    dive = run.dive
    with dive.claimed("the drafting"):
        if dive.state.clerk_failure and run.clerk():
            await _redraft(run)
        if dive.state.draft is None and dive.state.packets:
            seats, frame = tuple(sorted(dive.state.packets)), _frame(dive.state.brief)
            arrivals, asides, notes, failure = await place(run, _said_by(dive.state, seats), frame, _numbered("r"))
            rows = tuple(land(frame, arrivals)[0].values())
            dive.record(Drafted(seats=seats, rows=rows, asides=asides, notes=notes, clerk_failure=failure))
        while late := sorted(dive.state.packets.keys() - dive.state.mapped_seats):
            newcomers = _said_by(dive.state, late[:1])
            rows_before = dict(dive.state.map.rows)
            arrivals, asides, notes, failure = await place(run, newcomers, rows_before, _numbered("new"))
            with dive.locked():  # the map may have been edited while the clerk was at work
                arrivals = _renumbered(arrivals, rows_before, dive.state)
                dive.record(Joined(seat=late[0], arrivals=arrivals, asides=asides, notes=notes, clerk_failure=failure))


async def _redraft(run: Run) -> None:
    """If the clerk fails again, the map stays as it is."""
    state = run.dive.state
    rows, loose = state.map.rows, _loose(state)
    kept = lifted(rows, loose)
    placed = await place(run, [state.statements[key] for key in loose], kept, _numbered("new"), again=True)
    if placed.clerk_failure:
        return
    with run.dive.locked():
        if (state.map.rows, _loose(state)) == (rows, loose):
            arrivals = with_old_ids(placed.arrivals, rows, kept, state.map.fresh_ids(loose))
            run.dive.record(Redrafted(lifted=loose, arrivals=arrivals, asides=placed.asides, notes=placed.notes))
            return
    await _redraft(run)  # The map was edited while the clerk was at work.


def _loose(state: DiveState) -> tuple[str, ...]:
    """A retro and a work item that someone has touched refer to rows by id, so those rows stay."""
    referred_to = state.map.rows.keys() if state.retro else {key for item in state.items.values() for key in item.rows}
    worked_on = state.map.edits.rows | referred_to
    cruxes = [row for row in state.map.rows.values() if row.kind == "crux" and row.id not in worked_on]
    # A reason of unknown kind may turn out to be a problem, which needs a row of its own.
    untold = [p.statement for row in cruxes for p in row.positions if p.link == "id" and not p.reports]
    reasons = [key for key in untold if state.statements[key].kind == "claim"]
    return tuple(sorted({*loose_statements(state.map.rows, worked_on), *reasons}))


def _said_by(state: DiveState, seats: Sequence[str]) -> list[Statement]:
    return [statement for seat in seats for statement in state.packets[seat].statements]


def _numbered(prefix: str) -> Iterator[str]:
    return (f"{prefix}{number}" for number in count(1))


def _frame(brief: Brief) -> Rows:
    cruxes = {crux: Row(id=crux, kind="crux", text=text) for crux, text in brief.cruxes_by_id.items()}
    return {DECISION: Row(id=DECISION, kind="decision", text=brief.question), **cruxes}


def _renumbered(arrivals: tuple[Arrival, ...], known: Rows, state: DiveState) -> tuple[Arrival, ...]:
    ids = state.map.fresh_ids([(each.row.text, *(p.statement for p in each.row.positions)) for each in arrivals])
    return tuple(
        each if each.row.id in known else Arrival(row=each.row.changed(id=next(ids)), beside=each.beside)
        for each in arrivals
    )
