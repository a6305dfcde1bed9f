"""The problems that stand, and the one place where each ends: in work, accepted as a risk, or avoided."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from macprobe.records.dive import DiveState
from macprobe.records.map.row import SEVERITIES, Row
from macprobe.records.plan import WorkItem

Place = Literal["work", "accepted", "avoided", "unplaced"]


class Placement(NamedTuple):
    row: Row
    place: Place
    item: WorkItem | None = None
    """The item that deals with it, or that was dropped to accept it."""


def to_place(state: DiveState) -> list[Row]:
    """The problems and conditions that nobody has refuted, the gravest first."""
    rows = [row for row in state.map.rows.values() if row.calls_for_work]
    return sorted(rows, key=lambda row: (SEVERITIES.index(row.severity), -len(row.blind_seats)))


def open_problems(state: DiveState) -> list[Row]:
    """What the decision leaves to be dealt with. An effect counts with its cause."""
    return [
        row
        for row in to_place(state)
        if row.reports == "problem" and row.bucket != "out" and not (row.context.avoided or row.context.cause)
    ]


def unsorted(state: DiveState) -> list[Row]:
    """Rows that may be problems: a claim on them stands, and nobody has said what kind it is."""

    def has_untold_claim(row: Row) -> bool:
        claims = [each for each in row.standing if state.statements[each.statement].kind == "claim"]
        told = {each.side for each in claims if each.reports}
        return any(each.side not in told for each in claims) or (row.kind == "claim" and not row.positions)

    rows = [row for row in state.map.rows.values() if row.bucket != "out" and not (row.sorting or row.calls_for_work)]
    return [row for row in rows if has_untold_claim(row) and (row.positions or row.held != "against")]


def placements(state: DiveState, items: Sequence[WorkItem]) -> list[Placement]:
    """`items` includes the dropped ones."""
    holders = {key: item for item in sorted(items, key=lambda item: item.status != "dropped") for key in item.rows}

    def placed(row: Row) -> Placement:
        item = holders.get(row.id)
        if item and item.status != "dropped":
            return Placement(row, "work", item)
        if row.context.avoided:
            return Placement(row, "avoided")
        return Placement(row, "accepted" if item or row.bucket == "out" else "unplaced", item)

    return [placed(row) for row in to_place(state)]
