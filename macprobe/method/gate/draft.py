"""Putting every statement on the map: by id where it has one, and else by likeness and the clerk's word."""

import asyncio
from collections.abc import Iterator, Sequence
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from macprobe.asking.run import Run
from macprobe.errors import BudgetReached, SeatFailed
from macprobe.method.gate.choices import Choices
from macprobe.method.gate.clerk import consult
from macprobe.method.gate.layout import Judgements, Layout, Pair, standing_on
from macprobe.records.brief import Brief
from macprobe.records.dive import DiveState
from macprobe.records.events import Job
from macprobe.records.journal import Advised, Drafted, Failed, Joined, Note, Redrafted
from macprobe.records.map.arrivals import Arrival, land
from macprobe.records.map.redraft import lifted, loose_statements, with_old_ids
from macprobe.records.map.row import DECISION, Position, Row, Rows
from macprobe.records.sealed import Statement
from macprobe.records.seat import Seat
from macprobe.records.text import clip, counted

if TYPE_CHECKING:
    from macprobe.method.gate.likeness import Likeness

_UNTIL_CONFIRMED = "look-alikes share a row in Unknown until you confirm or split them"


class _Placed(NamedTuple):
    arrivals: tuple[Arrival, ...]
    notes: tuple[Note, ...]
    clerk_failure: Failed | None


async def draft(run: Run) -> None:
    """Make the first draft, or make up for a clerk that failed, and join the packets that came since."""
    dive = run.dive
    with dive.claimed("the drafting"):
        if dive.state.clerk_failure and run.clerk():
            await _redraft(run)
        if dive.state.draft is None and dive.state.packets:
            seats, frame = tuple(sorted(dive.state.packets)), _frame(dive.state.brief)
            arrivals, notes, failure = await _place(run, _said_by(dive.state, seats), frame, _numbered("r"))
            rows = tuple(land(frame, arrivals)[0].values())
            dive.record(Drafted(seats=seats, rows=rows, notes=notes, clerk_failure=failure))
        while late := sorted(dive.state.packets.keys() - dive.state.mapped_seats):
            newcomers = _said_by(dive.state, late[:1])
            rows_before = dict(dive.state.map.rows)
            arrivals, notes, failure = await _place(run, newcomers, rows_before, _numbered("new"))
            with dive.locked():  # the map may have been edited while the clerk was at work
                arrivals = _renumbered(arrivals, rows_before, dive.state)
                dive.record(Joined(seat=late[0], arrivals=arrivals, notes=notes, clerk_failure=failure))


async def _redraft(run: Run) -> None:
    """If the clerk fails again, the map stays as it is."""
    state = run.dive.state
    rows, loose = state.map.rows, _loose(state)
    kept = lifted(rows, loose)
    placed = await _place(run, [state.statements[key] for key in loose], kept, _numbered("new"), again=True)
    if placed.clerk_failure:
        return
    with run.dive.locked():
        if (state.map.rows, _loose(state)) == (rows, loose):
            arrivals = with_old_ids(placed.arrivals, rows, kept, state.map.fresh_ids())
            run.dive.record(Redrafted(lifted=loose, arrivals=arrivals, notes=placed.notes))
            return
    await _redraft(run)  # The map was edited while the clerk was at work.


def _loose(state: DiveState) -> tuple[str, ...]:
    """A retro and a work item that someone has touched refer to rows by id, so those rows stay."""
    referred_to = state.map.rows.keys() if state.retro else {key for item in state.items.values() for key in item.rows}
    return loose_statements(state.map.rows, state.map.edited_rows | referred_to)


def _said_by(state: DiveState, seats: Sequence[str]) -> list[Statement]:
    return [statement for seat in seats for statement in state.packets[seat].statements]


def _numbered(prefix: str) -> Iterator[str]:
    return (f"{prefix}{number}" for number in count(1))


def _frame(brief: Brief) -> Rows:
    cruxes = {crux: Row(id=crux, kind="crux", text=text) for crux, text in brief.cruxes_by_id.items()}
    return {DECISION: Row(id=DECISION, kind="decision", text=brief.question), **cruxes}


def _renumbered(arrivals: tuple[Arrival, ...], known: Rows, state: DiveState) -> tuple[Arrival, ...]:
    ids = state.map.fresh_ids()
    return tuple(
        each if each.row.id in known else Arrival(row=each.row.changed(id=next(ids)), beside=each.beside)
        for each in arrivals
    )


async def _place(
    run: Run, statements: Sequence[Statement], rows: Rows, ids: Iterator[str], *, again: bool = False
) -> _Placed:
    """With `again`, what is on the rows already is also compared with itself, since it may conflict."""
    state, job, notes = run.dive.state, run.job("map"), list[Note]()
    clerk = run.clerk()
    job.start("Drafting the map")
    newcomers = sorted(statements, key=_by_words)
    on_cruxes = tuple(arrival for statement in newcomers if (arrival := _by_crux(state, statement)))
    free = [each for each in newcomers if each.kind != "choice" and not _by_crux(state, each)]
    choices = Choices(state, rows[DECISION], [each for each in newcomers if each.kind == "choice"])
    standing = standing_on(land(rows, on_cruxes)[0], state.statements)
    standing = [(statement, row) for statement, row in standing if clerk or row.kind != "crux"]

    unjudged = [*free, *(each for each, row in standing if again and each.seat and row.kind != "crux")]
    alike = await look_alikes(run, job, [*free, *(statement for statement, _ in standing)] if unjudged else [], notes)
    pairs = _worth_asking(state, alike.candidates, unjudged, standing)
    said, failure = await _judgements(run, job, clerk, [*choices.pairs(), *pairs], free, notes)
    layout = Layout(free, standing, said)
    layout.arrange(pairs, alike.groups)

    texts = [note.text if isinstance(note, Advised) else note for note in notes]
    remedy = next((note.remedy for note in notes if isinstance(note, Advised)), None)
    job.finish(" ".join([f"{counted(len(newcomers), 'statement')} placed.", *texts]), remedy=remedy)
    decision = Arrival(row=rows[DECISION].changed(positions=choices.positions(said)))
    return _Placed((decision, *on_cruxes, *layout.arrivals(ids)), tuple(notes), failure)


def _by_words(statement: Statement) -> tuple[str, str]:
    """An order that the order of the seats cannot change."""
    return statement.text, statement.id


def _by_crux(state: DiveState, statement: Statement) -> Arrival | None:
    sides = state.packets[statement.seat].packet.cruxes
    if statement.crux not in sides:
        return None
    row = _frame(state.brief)[statement.crux]
    return Arrival(row=row.changed(positions=(Position.of(statement, sides[statement.crux], "id"),)))


async def look_alikes(run: Run, job: Job, statements: list[Statement], notes: list[Note]) -> "Likeness":
    loop = asyncio.get_running_loop()

    def progress(label: str, done: int, total: int) -> None:
        loop.call_soon_threadsafe(job.progress, label, done, total)

    def compare() -> "Likeness":
        from macprobe.method.gate.likeness import likeness  # numpy is slow to load

        vectors = None
        try:
            if len({statement.seat for statement in statements}) > 1:
                vectors = run.backends.encoder.encode([statement.text for statement in statements], progress)
        except SeatFailed as error:
            notes.append(f"Claims were compared by wording alone. {error}")
        return likeness(statements, vectors)

    statements.sort(key=_by_words)
    return await asyncio.to_thread(compare)


def _worth_asking(
    state: DiveState, pairs: Sequence[Pair], free: Sequence[Statement], standing: Sequence[tuple[Statement, Row]]
) -> list[Pair]:
    """A seat's own word on a crux is final, so the clerk is not asked to put it on that row a second time."""
    new, homes = {statement.id for statement in free}, {statement.id: row for statement, row in standing}

    def open_to(newcomer: Statement, other: Statement) -> bool:
        home = homes.get(other.id)
        taken = home and home.kind == "crux" and home.id in state.packets[newcomer.seat].packet.cruxes
        return not taken and not (home and home is homes.get(newcomer.id)) and newcomer.kind == other.kind

    return [(a, b) for a, b in pairs if (a.id in new and open_to(a, b)) or (b.id in new and open_to(b, a))]


async def _judgements(
    run: Run, job: Job, clerk: Seat | None, pairs: Sequence[Pair], claims: Sequence[Statement], notes: list[Note]
) -> tuple[Judgements, Failed | None]:
    if not (pairs or claims):
        return Judgements(), None
    if not clerk:
        notes.append(f"No clerk: {_UNTIL_CONFIRMED}.")
        return Judgements(), None
    job.note(f"asking the clerk, {clerk.name}, about {counted(len(pairs), 'pair')}")
    try:
        said, failure = await consult(await run.caller(clerk, "clerk", job), run.dive.state.brief, pairs, claims)
    except BudgetReached as error:
        job.fail(error)
        raise
    if not failure and (unanswered := sum(said.on(*pair) is None for pair in pairs)):
        notes.append(f"The clerk gave no clear answer on {unanswered} of {len(pairs)} pairs; those stay unconfirmed.")
    if clerk.name in run.dive.state.panel:
        notes.append(f"The clerk, {clerk.name}, also sat on the panel.")
    if not failure:
        return said, None
    text = f"The clerk, {clerk.name}, failed, so {_UNTIL_CONFIRMED}. {clip(str(failure), 300)}"
    notes.append(Advised(text=text, do="redraft", dive=run.dive.whole.state.id))
    return said, Failed(seat=clerk.name, error=str(failure), status=failure.status)
