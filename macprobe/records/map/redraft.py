"""Drafting again around what people have done. Statements are lifted off the map, and land anew."""

from collections.abc import Collection, Iterator

from macprobe.records.map.arrivals import Arrival, land
from macprobe.records.map.row import DECISION, Row, Rows


def loose_statements(rows: Rows, worked_on: Collection[str]) -> tuple[str, ...]:
    """Everything on a row that nobody has worked on, and from any other row the unconfirmed look-alikes."""
    loose = []
    for row in rows.values():
        whole = _is_drafted(row) and row.id not in worked_on and not _bears_work(row)
        named = _choices_named(row) if row.id == DECISION else set()
        loose += [p.statement for p in row.positions if whole or (p.link == "unconfirmed" and p.statement not in named)]
    return tuple(sorted(loose))


def lifted(rows: Rows, statements: Collection[str]) -> Rows:
    """The map without these statements, and without the rows that held nothing else."""
    left, leaving = {}, set(statements)
    for row in rows.values():
        staying = tuple(position for position in row.positions if position.statement not in leaving)
        if staying or not (row.positions and _is_drafted(row)) or _bears_work(row):
            left[row.id] = row.changed(positions=staying)
    return left


def redrafted(rows: Rows, statements: Collection[str], arrivals: tuple[Arrival, ...]) -> Rows:
    """Unlike a late packet, this reopens nothing: every statement was on the map when the calls were made."""
    kept = lifted(rows, statements)
    return {
        key: kept[key].changed(
            positions=row.positions, remarks=_once(row), excluded_by=row.excluded_by, skill=row.skill
        )
        if key in kept
        else row
        for key, row in land(kept, arrivals)[0].items()
    }


def with_old_ids(arrivals: tuple[Arrival, ...], rows: Rows, kept: Rows, fresh: Iterator[str]) -> tuple[Arrival, ...]:
    """A row that is made again keeps the id of the row whose words it holds."""
    worded = {p.statement: key for key, row in rows.items() for p in row.positions if p.link == "own"}

    def named(arrival: Arrival) -> Arrival:
        if arrival.row.id in kept:
            return arrival
        alike = [] if arrival.beside else [p.statement for p in arrival.row.positions if p.side != "against"]
        row_id = next((worded[statement] for statement in alike if statement in worded), None) or next(fresh)
        return Arrival(row=arrival.row.changed(id=row_id), beside=arrival.beside)

    return tuple(map(named, arrivals))


def _is_drafted(row: Row) -> bool:
    return row.kind in ("claim", "question")


def _bears_work(row: Row) -> bool:
    remarked = any(remark.stage != "draft" for remark in row.remarks)
    return bool(remarked or row.history or row.overrule or row.ruling or row.staffing or row.verdict)


def _choices_named(row: Row) -> set[str | None]:
    """A choice in free words is a side of its own, which a ruling or another seat may have taken."""
    taken = {position.side for position in row.positions if position.side != position.statement}
    return {*taken, *(remark.side for remark in row.remarks), row.ruling.side if row.ruling else None}


def _once(row: Row) -> tuple[object, ...]:
    """The clerk may find an objection that it had found before."""
    return tuple(r for number, r in enumerate(row.remarks) if r.stage != "draft" or r not in row.remarks[:number])
