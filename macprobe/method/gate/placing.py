"""Putting every statement on the map: by id where it has one, and else by the clerk's word or by likeness."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from macprobe.asking.run import Run
from macprobe.errors import BudgetReached
from macprobe.method.gate.batches import STATEMENTS_PER_CALL, Batch, batches
from macprobe.method.gate.choices import Choices
from macprobe.method.gate.clerk import Clerk
from macprobe.method.gate.grouping import Grouping, is_proposition, with_kind
from macprobe.method.gate.layout import Layout
from macprobe.method.gate.look_alikes import by_words, look_alikes
from macprobe.method.gate.points import Points, standing_on
from macprobe.records.dive import DiveState
from macprobe.records.events import Job
from macprobe.records.journal import Advised, Failed, Note
from macprobe.records.map.arrivals import Arrival, land
from macprobe.records.map.row import DECISION, Position, Row, Rows
from macprobe.records.packet import UNSURE
from macprobe.records.sealed import Statement
from macprobe.records.seat import Seat
from macprobe.records.text import clip, counted

_UNTIL_CONFIRMED = "look-alikes share a row in Unknown until you confirm or split them"


class Placed(NamedTuple):
    arrivals: tuple[Arrival, ...]
    asides: tuple[str, ...]
    notes: tuple[Note, ...]
    clerk_failure: Failed | None


async def place(
    run: Run, statements: Sequence[Statement], rows: Rows, ids: Iterator[str], *, again: bool = False
) -> Placed:
    """With `again`, what is on the rows already is also compared with itself, since it may conflict."""
    state, job = run.dive.state, run.job("map")
    job.start("Drafting the map")
    newcomers = sorted(statements, key=by_words)
    choices = Choices(state, rows[DECISION], [each for each in newcomers if each.kind == "choice"])
    others = [each for each in newcomers if each.kind != "choice"]
    sorting = _Sorting(run, job, rows, again)
    said = await sorting.by_clerk([each for each in others if each.kind != "crux"], choices.to_compare)

    decision = Arrival(row=rows[DECISION].changed(positions=choices.positions(said)))
    chosen = {each.seat: each.side for each in (*rows[DECISION].positions, *decision.row.positions)}
    groups = said.by_member()
    others = [with_kind(_of_its_choice(each, chosen), groups.get(each.id)) for each in others]
    on_cruxes = tuple(_on_its_crux(state, each) for each in others if _stays_on_its_crux(state, each))
    free = [each for each in others if not _stays_on_its_crux(state, each) and each.id not in said.asides]

    layout = Layout(Points(free, land(rows, on_cruxes)[0], state.statements), said)
    unjudged = any(each.id not in groups for each in free)
    layout.arrange(await sorting.by_likeness(free) if unjudged else [], again=again)

    notes = tuple(dict.fromkeys(sorting.notes))
    texts = [note.text if isinstance(note, Advised) else note for note in notes]
    remedy = next((note.remedy for note in notes if isinstance(note, Advised)), None)
    job.finish(" ".join([f"{counted(len(newcomers), 'statement')} placed.", *texts]), remedy=remedy)
    return Placed((decision, *on_cruxes, *layout.arrivals(ids)), tuple(said.asides), notes, sorting.failure)


def _of_its_choice(statement: Statement, chosen: dict[str, str]) -> Statement:
    """A condition holds only for what its seat chose."""
    side = chosen.get(statement.seat, UNSURE)
    applies = statement.kind == "condition" and side != UNSURE
    return statement.model_copy(update={"options": (side,)}) if applies else statement


def _stays_on_its_crux(state: DiveState, statement: Statement) -> bool:
    """Several faults may hang on one crux, and each needs its own place in the plan."""
    return statement.crux in state.packets[statement.seat].packet.cruxes and statement.reports != "problem"


def _on_its_crux(state: DiveState, statement: Statement) -> Arrival:
    crux = statement.crux or ""
    position = Position.of(statement, state.packets[statement.seat].packet.cruxes[crux], "id")
    return Arrival(row=Row(id=crux, kind="crux", text=state.brief.cruxes_by_id[crux], positions=(position,)))


@dataclass
class _Sorting:
    """The two ways to find what belongs together, and what the operator should know of how they went."""

    run: Run
    job: Job
    rows: Rows
    again: bool
    notes: list[Note] = field(default_factory=list)
    failure: Failed | None = None

    async def by_likeness(self, free: Sequence[Statement]) -> list[list[Statement]]:
        standing = [
            each for each, row, _ in standing_on(self.rows, self.run.dive.state.statements) if row.kind != "crux"
        ]
        return (await look_alikes(self.run, self.job, [*free, *standing], self.notes)).groups

    async def by_clerk(self, newcomers: Sequence[Statement], choices: Sequence[Statement]) -> Grouping:
        state = self.run.dive.state
        on_map = standing_on(self.rows, state.statements)
        standing = [each for each, row, _ in on_map if not (row.kind == "crux" and is_proposition(each))]
        free = [each for each in newcomers if not _stays_on_its_crux(state, each)]
        if not (seat := self.run.clerk()):
            self.notes += [f"No clerk: {_UNTIL_CONFIRMED}."] if free or choices else []
            return Grouping()
        if not (free or choices or (self.again and standing) or any(not each.reports for each in newcomers)):
            return Grouping()
        said = await self._consult(seat, await self._batches(newcomers, standing), choices, standing)
        answered = {*said.by_member(), *said.asides, *(key for group in said.choices for key in group)}
        asked = [*newcomers, *choices]
        if not self.failure and (missed := sum(each.id not in answered for each in asked)):
            self.notes.insert(
                0, f"The clerk left out {missed} of {counted(len(asked), 'statement')}, which stay unconfirmed."
            )
        return said

    async def _batches(self, newcomers: Sequence[Statement], standing: Sequence[Statement]) -> list[Batch]:
        if len(newcomers) + len(standing) <= STATEMENTS_PER_CALL:
            return [Batch(newcomers, standing)]
        # As one kind, so that a condition is read with the problem that it repeats or the claim that it denies.
        statements = {each.id: each for each in (*newcomers, *standing)}
        as_claims = [each.model_copy(update={"kind": "claim"}) for each in statements.values()]
        alike = await look_alikes(self.run, self.job, as_claims, self.notes)
        pairs = [(statements[one.id], statements[other.id]) for one, other in alike.candidates]
        return batches([*newcomers, *standing] if self.again else newcomers, alike.groups, pairs)

    async def _consult(
        self, seat: Seat, calls: Sequence[Batch], choices: Sequence[Statement], standing: Sequence[Statement]
    ) -> Grouping:
        run, state = self.run, self.run.dive.state
        self.job.note(f"asking the clerk, {seat.name}, in {counted(len(calls), 'call')}")
        try:
            clerk = Clerk(await run.caller(seat, "clerk", self.job), state.brief, run.workspace.skills(run.dive).skills)
            said, error = await clerk.consult(calls, choices, {each.id for each in standing})
        except BudgetReached as reached:
            self.job.fail(reached)
            raise
        if seat.name in state.panel:
            self.notes.append(f"The clerk, {seat.name}, also sat on the panel.")
        if error:
            text = f"The clerk, {seat.name}, failed, so {_UNTIL_CONFIRMED}. {clip(str(error), 300)}"
            self.notes.append(Advised(text=text, do="redraft", dive=run.dive.whole.state.id))
            self.failure = Failed(seat=seat.name, error=str(error), status=error.status)
        return said
