"""A dive's outcomes: how its rows turned out, and how each seat did. A ruling is never an outcome."""

from collections.abc import Iterator
from typing import NamedTuple

from macprobe.records.call import Call, spending, total_cost
from macprobe.records.dive import DiveState
from macprobe.records.map.row import DECISION, Position, Row, in_reading_order
from macprobe.records.packet import UNSURE
from macprobe.records.retro import NOTE_KINDS, OPEN, Retro
from macprobe.records.showing import Scored, Showing
from macprobe.records.text import counted

Sided = tuple[Row, str, list[Position]]
"""A row, the side that was right, and what one seat said on it."""


class SeatRecord(NamedTuple):
    alone: list[Row]
    proved: int
    killed: int
    citations: tuple[int, int]
    """Found, of all."""
    failures: int
    calls: list[Call]

    @property
    def seconds(self) -> float:
        return sum(call.seconds for call in self.calls)

    def __str__(self) -> str:
        return " · ".join(self.facts)

    @property
    def facts(self) -> list[str]:
        """The most telling first."""
        facts = [
            f"{len(self.alone)} raised alone",
            f"{self.proved} proved, {self.killed} killed" if self.proved or self.killed else "",
            f"{self.citations[0]} of {self.citations[1]} citations found" if self.citations[1] else "",
            counted(self.failures, "failure") if self.failures else "",
            f"{self.seconds:.0f} s, {spending(self.calls)}" if self.calls else "",
        ]
        return list(filter(None, facts))


def kind_of(state: DiveState, retro: Retro | None = None) -> str:
    retro = retro or state.retro
    return ((retro and retro.kind) or state.brief.kind).strip().casefold()


def outcome(row: Row, retro: Retro | None) -> str | None:
    """The side that turned out right: by the Integrator's mark, else by a specialist's verdict."""
    if marked := retro and retro.outcomes.get(row.id):
        return None if marked == OPEN else marked
    return _by_specialist(row)


def markable(state: DiveState) -> list[Row]:
    """The rows whose outcome would tell something, the contested first."""
    rows = [row for row in in_reading_order(state.map.rows) if row.sides_taken() and row.kind != "question"]
    return sorted(filter(_can_hold, rows), key=lambda row: not row.contested)


def open_outcomes(state: DiveState) -> list[Row]:
    if not state.plan:
        return []
    return [
        row
        for row in state.map.rows.values()
        if row.contested and row.bucket != "out" and not outcome(row, state.retro)
    ]


def offered_outcomes(state: DiveState, retro: Retro | None) -> dict[str, str]:
    """What a check showed, and a later commit took away, was real. A row that has its outcome keeps it."""
    gone = {key: each.side for key, each in state.rechecked.items() if each.now == "gone" and each.side}
    rows = (row for row in markable(state) if row.id in gone) if gone else ()
    return {row.id: gone[row.id] for row in rows if not outcome(row, retro)}


def seat_record(state: DiveState, seat: str) -> SeatRecord:
    rows = [(row, _blind(row).stances()) for row in state.map.rows.values()] if state.draft else []
    judged = [
        stances[seat] == side
        for row, stances in rows
        if (side := _by_specialist(row)) and stances.get(seat) in ("for", "against")
    ]
    citations = [c for statement in state.statements.values() if statement.seat == seat for c in statement.citations]
    return SeatRecord(
        alone=[row for row, stances in rows if _is_finding(row) and not row.context.cause and list(stances) == [seat]],
        proved=judged.count(True),
        killed=judged.count(False),
        citations=(sum(citation.located for citation in citations), len(citations)),
        failures=state.failure_counts[seat],
        calls=[call for call in state.calls if call.seat == seat and call.stage == "tier1"],
    )


def showings(state: DiveState, retro: Retro) -> Iterator[Showing]:
    """Only blind positions are scored: not a tainted packet, a second look, or an assigned advocate."""
    if not state.draft:
        return
    known = [(row, side) for row in state.map.rows.values() if _can_hold(row) and (side := outcome(row, retro))]
    for name, seat in state.panel.items():
        sealed, record = state.packets.get(name), seat_record(state, name)
        if not seat.model or not (sealed.blind if sealed else name in state.failures):
            continue
        sided = _each_point_once(state, name, [(row, side, _side_of(row, name)) for row, side in known])
        yield Showing(
            model=seat.model,
            kind=kind_of(state, retro),
            dive=state.id,
            when=state.opened,
            scored=tuple(_scored(state, retro, row, side, taken) for row, side, taken in sided if taken),
            hedges=sum(row.kind in ("decision", "crux") and not taken for row, _, taken in sided) if sealed else 0,
            failed=not sealed,
            seconds=record.seconds if sealed and record.calls else None,
            cost=total_cost(record.calls) if sealed and record.calls else None,
            rating=retro.ratings.get(name),
            fast=name in retro.fast,
        )


def view_lines(state: DiveState) -> list[str]:
    """The retro that stands. Then each person's own, where it is not that one."""
    retro = state.retro or Retro()
    rows = state.draft.rows.values() if state.draft else ()
    lines = _retro_lines(retro, {row.id: side for row in rows if (side := outcome(row, retro))})
    own = {person: _retro_lines(each, each.outcomes) for person, each in state.retro_of.items() if each != retro}
    return [*lines, *(f"In {person}'s retro: {line}" for person, said in own.items() for line in said)]


def _retro_lines(retro: Retro, outcomes: dict[str, str]) -> list[str]:
    return [
        *(f"Row {row} turned out: {side}" for row, side in outcomes.items()),
        *(f"Row {row}: its dissent forced a useful check" for row in retro.useful),
        *(f"Seat {seat} was sharp: {rating} of 5" for seat, rating in retro.ratings.items()),
        *(f"Seat {seat} was fast" for seat in retro.fast),
        *(f"{title}: {note}" for name, title in NOTE_KINDS.items() for note in getattr(retro, name)),
    ]


def _by_specialist(row: Row) -> str | None:
    if not row.verdict or row.id == DECISION or row.verdict.trial:
        return None
    if row.verdict.staffing.seat in row.stances() and not (row.verdict.audit and row.verdict.audit.upheld):
        return None  # no seat scores itself
    return row.verdict.side


def _blind(row: Row) -> Row:
    """Whoever saw the other packets may only be echoing one, and so is no company for its author."""
    blind = tuple(position for position in row.positions if not position.tainted)
    return row if len(blind) == len(row.positions) else row.changed(positions=blind)


def _can_hold(row: Row) -> bool:
    """A condition is a demand, and so neither right nor wrong."""
    return row.reports != "condition" or row.contested


def _is_finding(row: Row) -> bool:
    return row.kind == "claim" and row.reports in (None, "problem")


def _each_point_once(state: DiveState, seat: str, sided: list[Sided]) -> list[Sided]:
    """An effect counts with its cause. Only a seat that missed the cause is scored on one of its effects."""
    kept = [each for each in sided if not each[0].context.cause]
    effects = {row.context.cause: (row, side, taken) for row, side, taken in sided if row.context.cause and taken}
    return kept + [effect for cause, effect in effects.items() if seat not in state.map.rows[cause].stances()]


def _side_of(row: Row, seat: str) -> list[Position]:
    """A seat that took both sides took none. A look-alike may be about something else."""
    firm = [p for p in row.positions if p.seat == seat and p.side != UNSURE and (p.firm or row.id == DECISION)]
    return firm if len({position.side for position in firm}) == 1 else []


def _scored(state: DiveState, retro: Retro, row: Row, right: str, taken: list[Position]) -> Scored:
    blind = _blind(row)
    side, stances = taken[0].side, list(blind.stances().values())
    stated = [p for position in taken if (p := state.statements[position.statement].confidence) is not None]
    in_dissent = blind.contested and 2 * stances.count(side) <= len(stances)
    return Scored(
        held=side == right,
        probability=sum(stated) / len(stated) if stated else None,
        severity=row.changed(positions=tuple(taken)).severity if row.kind == "claim" else "major",
        alone=stances.count(side) == 1 and not row.context.cause,
        forced_a_check=in_dissent and (row.id in retro.useful or _by_specialist(row) is not None),
        stance=row.kind != "claim",
        problem=row.kind != "claim" or _is_finding(row),
    )
